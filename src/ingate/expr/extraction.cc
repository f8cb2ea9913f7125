#include "ingate/expr/extraction.h"

#include <utility>
#include <vector>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/coercion.h"
#include "ingate/expr/columns.h"
#include "ingate/expr/lists.h"
#include "ingate/expr/ordering.h"
#include "ingate/expr/rows.h"
#include "ingate/expr/syntax.h"
#include "ingate/schema/schema.h"

namespace ingate::expr {
namespace {

Result<int> FindField(const arrow::DataType& type, const std::string& name,
                      const Settings& settings) {
  std::optional<int> found;
  for (int i = 0; i < type.num_fields(); ++i) {
    if (!settings.SameName(type.field(i)->name(), name)) continue;
    if (found) {
      return UsageError("AMBIGUOUS_REFERENCE_TO_FIELDS",
                        fmt::format("The struct has more than one field {}. Cast it to a type "
                                    "with other names.",
                                    Backticked(name)));
    }
    found = i;
  }
  if (found) return *found;
  std::vector<std::string> names;
  for (const auto& field : type.fields()) names.push_back(Backticked(field->name()));
  return UsageError("FIELD_NOT_FOUND", fmt::format("There is no field {} among {}.",
                                                   Backticked(name), Listed(names, 20)));
}

Result<Bound> BindField(Call& call) {
  const Bound& key = call.args[1];
  if (!key.constant || !IsString(*key.type) || key.constant->IsNull(0)) {
    return UsageError("INVALID_EXTRACT_FIELD_TYPE",
                      fmt::format("In {}: A field's name must be a constant STRING.",
                                  Printable(ToSql(call.expr()), 200)));
  }
  ARROW_ASSIGN_OR_RAISE(const auto name, call.ConstantText(1));
  const TypePtr base = call.type(0);
  const bool in_array = base->id() == arrow::Type::LIST;
  const arrow::DataType& fields = in_array ? *base->field(0)->type() : *base;
  ARROW_ASSIGN_OR_RAISE(const int index, FindField(fields, *name, call.settings()));
  const arrow::Field& field = *fields.field(index);
  if (!in_array) {
    return call.Returns(field.type(),
                        [index](const Input& input) { return FieldOf(input.args[0].data, index); },
                        {.nullable = call.args[0].nullable || field.nullable(), .can_fail = false});
  }
  const auto of_each = [index](const Input& input) -> Result<ArrayPtr> {
    ArrayPtr lists = input.args[0].data->Copy();
    ARROW_ASSIGN_OR_RAISE(lists->child_data[0], FieldOf(lists->child_data[0], index));
    return lists;
  };
  const bool has_nulls = base->field(0)->nullable() || field.nullable();
  return call.Returns(ArrayType(field.type(), has_nulls), of_each, {.can_fail = false});
}

Result<Bound> BindElement(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kArray, kIntegral}));
  ARROW_RETURN_NOT_OK(call.Cast(1, arrow::int64()));
  const bool ansi = call.settings().ansi;
  const auto find = [ansi](List list, int64_t index) -> Result<std::optional<int32_t>> {
    if (index >= 0 && index < list.size()) return static_cast<int32_t>(list.begin + index);
    if (!ansi) return std::nullopt;
    return Refusal("INVALID_ARRAY_INDEX",
                   fmt::format("There is no index {} in an array of {}. Use get to have null.",
                               index, Counted(list.size(), "element")));
  };
  const arrow::Field& element = *call.type(0)->field(0);
  const bool nullable =
      !ansi || element.nullable() || call.args[0].nullable || call.args[1].nullable;
  return call.Returns(element.type(),
                      [find](const Input& input) -> Result<ArrayPtr> {
                        ARROW_ASSIGN_OR_RAISE(const ArrayPtr found, MapIndexes(input, find));
                        return Take(input.args[0].data->child_data[0], found);
                      },
                      {.nullable = nullable, .can_fail = ansi});
}

Result<Bound> BindMapValue(Call& call) {
  const auto& map = static_cast<const arrow::MapType&>(*call.type(0));
  if (!IsOrdered(*map.key_type()) ||
      !CastsImplicitly(*call.type(1), *map.key_type(), call.settings())) {
    return call.WrongType(1, ToDdl(*map.key_type()));
  }
  if (!IsSameShape(*call.type(1), *map.key_type()))
    ARROW_RETURN_NOT_OK(call.Cast(1, map.key_type()));
  const auto find = [](List entries, Cell key) -> std::optional<int32_t> {
    const arrow::ArrayData* keys = entries.items->child_data[0].get();
    for (const int32_t at : entries.indexes()) {
      if (Compare({keys, entries.items->offset + at}, key) == 0) return at;
    }
    return std::nullopt;
  };
  const auto look_up = [find](const Input& input) -> Result<ArrayPtr> {
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr values, FieldOf(input.args[0].data->child_data[0], 1));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr found, MapIndexes(input, find));
    return Take(values, found);
  };
  return call.Returns(map.item_type(), look_up, {.nullable = true, .can_fail = false});
}

}  // namespace

bool HasFields(const arrow::DataType& type) {
  const bool is_array = type.id() == arrow::Type::LIST;
  return (is_array ? *type.field(0)->type() : type).id() == arrow::Type::STRUCT;
}

Result<Bound> BindExtraction(Call& call) {
  const arrow::DataType& base = *call.type(0);
  if (IsVoid(base)) return NullOf(arrow::null());
  if (base.id() == arrow::Type::MAP) return BindMapValue(call);
  if (base.id() == arrow::Type::STRUCT || (HasFields(base) && IsString(*call.type(1)))) {
    return BindField(call);
  }
  if (base.id() == arrow::Type::LIST) return BindElement(call);
  return UsageError("INVALID_EXTRACT_BASE_FIELD_TYPE",
                    fmt::format("In {}: Only a STRUCT, an ARRAY or a MAP has parts, not {}.",
                                Printable(ToSql(call.expr()), 200), ToDdl(base)));
}

}  // namespace ingate::expr
