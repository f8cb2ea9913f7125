#include "ingate/columnar/merge_schema.h"

#include <unordered_map>
#include <utility>

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/schema/schema.h"

namespace ingate::columnar {
namespace {

using arrow::Type;
using TypePointer = std::shared_ptr<arrow::DataType>;

Result<TypePointer> Merge(const TypePointer& known, const TypePointer& next,
                          const std::string& name, const std::string& path);

Result<arrow::FieldVector> MergeFields(arrow::FieldVector known, const arrow::FieldVector& next,
                                       const std::string& prefix, const std::string& path) {
  std::unordered_map<std::string, size_t> places;
  for (size_t i = 0; i < known.size(); ++i) places.emplace(FoldCase(known[i]->name()), i);
  for (const auto& field : next) {
    const auto [place, is_new] = places.emplace(FoldCase(field->name()), known.size());
    if (is_new) known.push_back(field);
    std::shared_ptr<arrow::Field>& merged = known[place->second];
    ARROW_ASSIGN_OR_RAISE(auto type,
                          Merge(merged->type(), field->type(), prefix + merged->name(), path));
    merged = arrow::field(merged->name(), std::move(type));
  }
  return known;
}

Result<TypePointer> Merge(const TypePointer& known, const TypePointer& next,
                          const std::string& name, const std::string& path) {
  if (next->id() == Type::NA) return known;
  if (known->id() == Type::NA) return Merge(next, next, name, path);
  const Type::type both = known->id() == next->id() ? known->id() : Type::NA;
  if (both == Type::STRUCT) {
    ARROW_ASSIGN_OR_RAISE(const auto fields,
                          MergeFields(known->fields(), next->fields(), name + '.', path));
    return arrow::struct_(fields);
  }
  if (both == Type::LIST) {
    ARROW_ASSIGN_OR_RAISE(
        auto element, Merge(known->field(0)->type(), next->field(0)->type(), name + "[]", path));
    return arrow::list(std::move(element));
  }
  if (both == Type::MAP) {
    const auto& left = static_cast<const arrow::MapType&>(*known);
    const auto& right = static_cast<const arrow::MapType&>(*next);
    ARROW_ASSIGN_OR_RAISE(auto key, Merge(left.key_type(), right.key_type(), name + "[]", path));
    ARROW_ASSIGN_OR_RAISE(auto item, Merge(left.item_type(), right.item_type(), name + "[]", path));
    return arrow::map(std::move(key), std::move(item));
  }
  if (arrow::is_decimal(both)) {
    const auto& left = static_cast<const arrow::DecimalType&>(*known);
    const auto& right = static_cast<const arrow::DecimalType&>(*next);
    if (left.scale() == right.scale()) return left.precision() < right.precision() ? next : known;
  }
  if (known->Equals(next)) return known;
  return Refusal("CANNOT_MERGE_SCHEMAS",
                 fmt::format("{}: {} is {}, but {} in the files before it. Give a schema that "
                             "both fit.",
                             Printable(path), Printable(name), Printable(ToDdl(*next), 80),
                             Printable(ToDdl(*known), 80)));
}

}  // namespace

Result<std::shared_ptr<arrow::Schema>> MergeSchemas(std::span<const FileSchema> files) {
  arrow::FieldVector fields;
  for (const auto& [path, schema] : files) {
    ARROW_ASSIGN_OR_RAISE(fields, MergeFields(std::move(fields), schema->fields(), "", path));
  }
  return arrow::schema(std::move(fields));
}

}  // namespace ingate::columnar
