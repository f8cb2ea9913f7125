#include "ingate/schema/nullable.h"

#include <arrow/array/data.h>
#include <arrow/type.h>

#include "ingate/schema/nesting.h"

namespace ingate {
namespace {

std::shared_ptr<arrow::DataType> Loosened(const std::shared_ptr<arrow::DataType>& type) {
  if (type->id() == arrow::Type::LIST) return arrow::list(Loosened(type->field(0)->type()));
  if (type->id() == arrow::Type::MAP) {
    const auto& map = static_cast<const arrow::MapType&>(*type);
    return arrow::map(Loosened(map.key_type()), Loosened(map.item_type()));
  }
  arrow::FieldVector fields = ChildrenOf(*type);
  for (auto& field : fields) field = AsNullable(*field);
  return WithChildren(type, fields);
}

}  // namespace

std::shared_ptr<arrow::Field> AsNullable(const arrow::Field& field) {
  return arrow::field(field.name(), Loosened(field.type()));
}

std::shared_ptr<arrow::ArrayData> Relabel(const std::shared_ptr<arrow::ArrayData>& data,
                                          const std::shared_ptr<arrow::DataType>& type) {
  if (data->type == type) return data;
  auto copy = data->Copy();
  copy->type = type;
  for (int child = 0; child < type->num_fields(); ++child) {
    copy->child_data[child] = Relabel(data->child_data[child], type->field(child)->type());
  }
  return copy;
}

}  // namespace ingate
