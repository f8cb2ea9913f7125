#include "ingate/schema/nesting.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>

namespace ingate {

arrow::FieldVector ChildrenOf(const arrow::DataType& type) {
  return type.id() == arrow::Type::MAP ? type.field(0)->type()->fields() : type.fields();
}

std::shared_ptr<arrow::DataType> WithChildren(const std::shared_ptr<arrow::DataType>& type,
                                              const arrow::FieldVector& children) {
  const arrow::Type::type id = type->id();
  if (id == arrow::Type::STRUCT) return arrow::struct_(children);
  if (id == arrow::Type::MAP) return std::make_shared<arrow::MapType>(children[0], children[1]);
  return arrow::is_list(id) || arrow::is_list_view(id) ? arrow::list(children[0]) : type;
}

}  // namespace ingate
