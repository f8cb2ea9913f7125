// Functions that make arrays, structs and maps, measure them, and take maps apart.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <arrow/scalar.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/columns.h"
#include "ingate/expr/lists.h"
#include "ingate/expr/ordering.h"
#include "ingate/value/format.h"

namespace ingate::expr {
namespace {

Result<Bound> BindSize(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kArray | kMap}));
  if (call.settings().ansi || !call.settings().Flag("spark.sql.legacy.sizeOfNull")) {
    return RowWise(call, arrow::int32(), [](List list) { return list.size(); });
  }
  return RowWise(
      call, arrow::int32(), [](std::optional<List> list) { return list ? list->size() : -1; },
      false);
}

Result<Bound> BindArraySize(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kArray}));
  return RowWise(call, arrow::int32(), [](List list) { return list.size(); });
}

// Every `step`th argument from `first` on.
struct Arguments {
  Result<std::shared_ptr<arrow::Field>> Unify(Call& call, std::string name) const {
    std::vector<size_t> indexes;
    bool nullable = false;
    for (size_t i = first; i < call.size(); i += step) indexes.push_back(i);
    if (indexes.empty()) return arrow::field(std::move(name), arrow::null());
    ARROW_ASSIGN_OR_RAISE(TypePtr type, call.Unify(indexes));
    for (const size_t index : indexes) nullable = nullable || call.args[index].nullable;
    return arrow::field(std::move(name), std::move(type), nullable);
  }

  Result<Pool> Pooled(const Input& input) const {
    std::vector<ArrayPtr> parts;
    for (size_t i = first; i < input.args.size(); i += step) parts.push_back(input.args[i].data);
    return Pool::Of(parts);
  }

  // Where in the pool the row's value of the `nth` of them lies.
  int32_t Find(const Input& input, const Pool& pool, size_t nth, int64_t row) const {
    return pool.starts[nth] +
           (input.args[first + (nth * step)].constant ? 0 : static_cast<int32_t>(row));
  }

  size_t first = 0;
  size_t step = 1;
};

constexpr Arguments kItems;
constexpr Arguments kKeys = {.first = 0, .step = 2};
constexpr Arguments kValues = {.first = 1, .step = 2};

// `pick` adds to `picks` for each row, null arguments or not, and returns a Status.
template <typename Pick>
Result<ArrayPtr> EndsOfEveryRow(const Input& input, const Picks& picks, Pick pick) {
  int64_t row = 0;
  return MapIndexes({input.rows, {}, input.type, input.moment}, [&]() -> Result<int32_t> {
    ARROW_RETURN_NOT_OK(pick(row++));
    return static_cast<int32_t>(picks.size());
  });
}

Result<ArrayPtr> MakeArrays(const Input& input) {
  ARROW_ASSIGN_OR_RAISE(const Pool pool, kItems.Pooled(input));
  Picks picks;
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr ends, EndsOfEveryRow(input, picks, [&](int64_t row) {
                          for (size_t i = 0; i < input.args.size(); ++i)
                            picks.push_back(kItems.Find(input, pool, i, row));
                          return Status::OK();
                        }));
  ARROW_ASSIGN_OR_RAISE(ArrayPtr items, TakeItems(pool.items, std::move(picks)));
  return MakeLists(input.type, *ends, std::move(items));
}

Result<Bound> BindArray(Call& call) {
  ARROW_ASSIGN_OR_RAISE(auto item, kItems.Unify(call, "item"));
  return call.Returns(arrow::list(std::move(item)), MakeArrays,
                      {.nullable = false, .can_fail = false});
}

Result<ArrayPtr> MakeMaps(const Input& input, bool last_wins) {
  ARROW_ASSIGN_OR_RAISE(const Pool keys, kKeys.Pooled(input));
  ARROW_ASSIGN_OR_RAISE(const Pool values, kValues.Pooled(input));
  Picks key_picks;
  Picks value_picks;
  const auto pick = [&](int64_t row) {
    const size_t start = key_picks.size();
    for (size_t i = 0; i < keys.starts.size(); ++i) {
      const Cell key = {keys.items.get(), kKeys.Find(input, keys, i, row)};
      if (key.data->IsNull(key.index)) {
        return Refusal("NULL_MAP_KEY", "A map's key is NULL. Give it a value with coalesce.");
      }
      size_t at = start;
      while (at < key_picks.size() && Compare({key.data, key_picks[at]}, key) != 0) ++at;
      if (at == key_picks.size()) {
        key_picks.push_back(static_cast<int32_t>(key.index));
        value_picks.emplace_back();
      } else if (!last_wins) {
        return Refusal("DUPLICATED_MAP_KEY",
                       fmt::format("A map has the key {} twice. To keep the last value, set "
                                   "spark.sql.mapKeyDedupPolicy to LAST_WIN.",
                                   Quoted(FormatValue(*key.data, key.index))));
      }
      value_picks[at] = kValues.Find(input, values, i, row);
    }
    return Status::OK();
  };
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr ends, EndsOfEveryRow(input, key_picks, pick));
  const ArrayPtr entries =
      arrow::ArrayData::Make(input.type->field(0)->type(), std::ssize(key_picks), {nullptr}, 0);
  ARROW_ASSIGN_OR_RAISE(entries->child_data.emplace_back(),
                        TakeItems(keys.items, std::move(key_picks)));
  ARROW_ASSIGN_OR_RAISE(entries->child_data.emplace_back(),
                        TakeItems(values.items, std::move(value_picks)));
  return MakeLists(input.type, *ends, entries);
}

Result<Bound> BindMap(Call& call) {
  if (call.size() % 2 != 0) return call.WrongCount("a key and a value for each entry");
  ARROW_ASSIGN_OR_RAISE(const auto key, kKeys.Unify(call, "key"));
  ARROW_ASSIGN_OR_RAISE(auto value, kValues.Unify(call, "value"));
  if (!IsOrdered(*key->type())) {
    return call.Mismatch("INVALID_MAP_KEY_TYPE", "A key cannot hold a map. Use map_entries first.");
  }
  const bool last_wins =
      AsciiEqualsIgnoreCase(call.settings().Text("spark.sql.mapKeyDedupPolicy"), "LAST_WIN");
  return call.Returns(arrow::map(key->type(), std::move(value)),
                      [last_wins](const Input& input) { return MakeMaps(input, last_wins); },
                      {.nullable = false});
}

Bound BindFields(Call& call, const std::vector<std::string>& names) {
  arrow::FieldVector fields;
  for (size_t i = 0; i < call.size(); ++i) {
    fields.push_back(arrow::field(names[i], call.type(i), call.args[i].nullable));
  }
  const auto compute = [](const Input& input) -> Result<ArrayPtr> {
    ArrayPtr structs = arrow::ArrayData::Make(input.type, input.rows, {nullptr}, 0);
    for (const Column& field : input.args) {
      ARROW_ASSIGN_OR_RAISE(structs->child_data.emplace_back(), Expand(field, input.rows));
    }
    return structs;
  };
  return call.Returns(arrow::struct_(fields), compute, {.nullable = false, .can_fail = false});
}

// A column, an alias and a field keep their names.
std::string FieldName(const Expr& value, size_t index) {
  using enum Expr::Kind;
  if (value->kind == kName || value->kind == kAlias || value->kind == kAttribute) {
    return ColumnName(value);
  }
  const bool extracts = value->kind == kCall && (value->name == "[]" || value->name == ".");
  if (extracts && value->args[1]->kind == kLiteral && IsString(*value->args[1]->value->type)) {
    return ColumnName(value->args[1]);
  }
  return fmt::format("col{}", index + 1);
}

Result<Bound> BindStruct(Call& call) {
  std::vector<std::string> names;
  for (const Expr& value : call.expr()->args) names.push_back(FieldName(value, names.size()));
  return BindFields(call, names);
}

Result<Bound> BindNamedStruct(Call& call) {
  if (call.size() % 2 != 0) return call.WrongCount("a name and a value for each field");
  std::vector<std::string> names;
  std::vector<Bound> values;
  for (size_t i = 0; i < call.size(); i += 2) {
    ARROW_ASSIGN_OR_RAISE(std::optional<std::string> name, call.ConstantText(i));
    if (!name) return call.Mismatch("UNEXPECTED_NULL", "A field's name cannot be NULL.");
    names.push_back(*std::move(name));
    values.push_back(std::move(call.args[i + 1]));
  }
  call.args = std::move(values);
  return BindFields(call, names);
}

// A map is already an array of entries, so nothing moves. With no `field`, the entries are whole.
Result<Bound> BindMapPart(Call& call, std::optional<int> field) {
  ARROW_RETURN_NOT_OK(call.Expect({kMap}));
  const auto& entry = call.type(0)->field(0);
  const auto& item = field ? entry->type()->field(*field) : entry;
  const auto compute = [field](const Input& input) -> Result<ArrayPtr> {
    ArrayPtr lists = input.args[0].data->Copy();
    lists->type = input.type;
    if (field) {
      ARROW_ASSIGN_OR_RAISE(lists->child_data[0], FieldOf(lists->child_data[0], *field));
    }
    return lists;
  };
  return call.Returns(ArrayType(item->type(), field.has_value()), compute, {.can_fail = false});
}

Result<Bound> BindMapContainsKey(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kMap, kAny}));
  ARROW_ASSIGN_OR_RAISE(call.args[0], call.Invoke("map_keys", {std::move(call.args[0])}));
  return call.Invoke("array_contains", std::move(call.args));
}

constexpr Function kFunctions[] = {
    {"size(col)", BindSize},
    {"cardinality(col)", BindSize},
    {"array_size(col)", BindArraySize},
    {"array(*cols)", BindArray},
    {"struct(*cols)", BindStruct},
    {"named_struct(*cols)", BindNamedStruct},
    {"create_map(*cols)", BindMap, "map"},
    {.signature = "map(*cols)", .bind = BindMap, .sql_only = true},
    {"map_keys(col)", [](Call& call) { return BindMapPart(call, 0); }},
    {"map_values(col)", [](Call& call) { return BindMapPart(call, 1); }},
    {"map_entries(col)", [](Call& call) { return BindMapPart(call, std::nullopt); }},
    {"map_contains_key(col, $value)", BindMapContainsKey},
};

}  // namespace

Family CollectionFunctions() { return kFunctions; }

}  // namespace ingate::expr
