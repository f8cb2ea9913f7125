#include "ingate/source/voids.h"

#include <algorithm>

#include <arrow/array/data.h>
#include <arrow/type.h>

#include "ingate/schema/nesting.h"

namespace ingate::source {

std::shared_ptr<arrow::DataType> WithoutVoid(const std::shared_ptr<arrow::DataType>& type) {
  if (type->id() == arrow::Type::NA) return arrow::utf8();
  arrow::FieldVector children = ChildrenOf(*type);
  for (auto& child : children) child = child->WithType(WithoutVoid(child->type()));
  return WithChildren(type, children);
}

bool HasVoid(const arrow::DataType& type) {
  return type.id() == arrow::Type::NA ||
         std::ranges::any_of(type.fields(), [](const auto& f) { return HasVoid(*f->type()); });
}

std::shared_ptr<arrow::ArrayData> RestoreVoid(const std::shared_ptr<arrow::ArrayData>& data,
                                              const std::shared_ptr<arrow::DataType>& type) {
  if (!HasVoid(*type)) return data;
  if (type->id() == arrow::Type::NA) {
    // A field of a null struct need not be marked as null, so the text decides.
    const auto* offsets = data->GetValues<int32_t>(1);
    if (data->length > 0 && offsets[data->length] != offsets[0]) return nullptr;
    return arrow::ArrayData::Make(type, data->length, {nullptr}, data->length);
  }
  auto copy = data->Copy();
  copy->type = type;
  for (int child = 0; child < type->num_fields(); ++child) {
    copy->child_data[child] = RestoreVoid(data->child_data[child], type->field(child)->type());
    if (!copy->child_data[child]) return nullptr;
  }
  return copy;
}

}  // namespace ingate::source
