// Functions that read arrays, and those that rearrange them.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/characters.h"
#include "ingate/expr/columns.h"
#include "ingate/expr/extraction.h"
#include "ingate/expr/lists.h"
#include "ingate/expr/ordering.h"
#include "ingate/schema/schema.h"

namespace ingate::expr {
namespace {

using MaybeIndex = std::optional<int32_t>;

const arrow::Field& ItemOf(const Call& call) { return *call.type(0)->field(0); }
const ArrayPtr& ItemsOf(const Column& lists) { return lists.data->child_data[0]; }

Status ExpectOrdered(Call& call, std::initializer_list<Parameter> parameters) {
  ARROW_RETURN_NOT_OK(call.Expect(parameters));
  if (IsOrdered(*call.type(0))) return Status::OK();
  return call.Mismatch("INVALID_ORDERING_TYPE", "Maps cannot be compared. Use map_entries first.");
}

// Null if there is none. Neither is cast to or from text.
TypePtr CommonItem(const TypePtr& a, const TypePtr& b, const Settings& settings) {
  if (IsString(*a) != IsString(*b) && !IsVoid(*a) && !IsVoid(*b)) return nullptr;
  return CommonType(a, b, settings);
}

// An array and a value to look for in it.
Status ExpectArrayAndValue(Call& call) {
  ARROW_RETURN_NOT_OK(ExpectOrdered(call, {kArray, kAny}));
  const TypePtr item = ItemOf(call).type();
  const TypePtr common = CommonItem(item, call.type(1), call.settings());
  if (!common) {
    return call.Mismatch("ARRAY_FUNCTION_DIFF_TYPES",
                         fmt::format("The array holds {}, but the value is {}. Cast one of them.",
                                     ToDdl(*item), ToDdl(*call.type(1))));
  }
  ARROW_RETURN_NOT_OK(CastItems(call, 0, common));
  return call.Cast(1, common);
}

// `list.end` if it is not there.
int32_t Find(const List& list, Cell value) {
  int32_t index = list.begin;
  while (index < list.end && Compare(list.At(index), value) != 0) ++index;
  return index;
}

Result<Bound> BindContains(Call& call) {
  if (IsVoid(*call.type(0)) || IsVoid(*call.type(1))) {
    return call.Mismatch("NULL_TYPE", "An argument is NULL, with no type. Cast it.");
  }
  ARROW_RETURN_NOT_OK(ExpectArrayAndValue(call));
  const auto contains = [](List list, Cell value) -> std::optional<bool> {
    if (Find(list, value) != list.end) return true;
    const auto is_null = [&](int32_t index) { return list.items->IsNull(index); };
    return std::ranges::any_of(list.indexes(), is_null) ? std::nullopt : std::optional(false);
  };
  return RowWise(call, arrow::boolean(), contains,
                 ItemOf(call).nullable() || call.args[0].nullable || call.args[1].nullable);
}

Result<Bound> BindPosition(Call& call) {
  ARROW_RETURN_NOT_OK(ExpectArrayAndValue(call));
  return RowWise(call, arrow::int64(), [](List list, Cell value) -> int64_t {
    const int32_t index = Find(list, value);
    return index == list.end ? 0 : index - list.begin + 1;
  });
}

// `choose` is a function of rows that gives an index among the items of the first argument.
template <typename Choose>
Bound ChooseItem(Call& call, Choose choose, Traits traits) {
  const auto compute = [choose](const Input& input) -> Result<ArrayPtr> {
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr indexes, MapIndexes(input, choose));
    return Take(ItemsOf(input.args[0]), indexes);
  };
  return call.Returns(ItemOf(call).type(), compute, traits);
}

// A key of a wider type than the map's widens the map.
Result<Bound> BindMapElement(Call& call) {
  const auto& map = static_cast<const arrow::MapType&>(*call.type(0));
  if (IsNumeric(*map.key_type()) && IsNumeric(*call.type(1))) {
    const TypePtr key = CommonType(map.key_type(), call.type(1), call.settings());
    ARROW_RETURN_NOT_OK(call.Cast(0, arrow::map(key, map.item_field())));
  }
  return BindExtraction(call);
}

Result<Bound> BindElementAt(Call& call, bool fails) {
  if (call.type(0)->id() == arrow::Type::MAP) return BindMapElement(call);
  if (call.type(0)->id() != arrow::Type::LIST) return call.WrongType(0, "an ARRAY or a MAP");
  const arrow::DataType& index = *call.type(1);
  if (!IsVoid(index) && (!IsIntegral(index) || index.bit_width() > 32))
    return call.WrongType(1, "an INT");
  ARROW_RETURN_NOT_OK(call.Expect({kArray, kInt}));
  const auto choose = [fails](List list, int32_t place) -> Result<MaybeIndex> {
    if (place == 0) {
      return Refusal("INVALID_INDEX_OF_ZERO",
                     "element_at has no element 0. The first is 1, and the last is -1.");
    }
    if (place >= -list.size() && place <= list.size()) {
      return MaybeIndex(place > 0 ? list.begin + place - 1 : list.end + place);
    }
    if (!fails) return MaybeIndex();
    return Refusal(
        "INVALID_ARRAY_INDEX_IN_ELEMENT_AT",
        fmt::format("There is no element {} in an array of {}. Use try_element_at to get "
                    "NULL instead.",
                    place, Counted(list.size(), "element")));
  };
  const bool nullable =
      !fails || ItemOf(call).nullable() || call.args[0].nullable || call.args[1].nullable;
  return ChooseItem(call, choose, {.nullable = nullable});
}

Result<Bound> BindGet(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kArray, kInt}));
  const auto choose = [](List list, int32_t index) {
    return index >= 0 && index < list.size() ? MaybeIndex(list.begin + index) : std::nullopt;
  };
  return ChooseItem(call, choose, {.nullable = true, .can_fail = false});
}

template <int kSign>
Result<Bound> BindExtreme(Call& call) {
  ARROW_RETURN_NOT_OK(ExpectOrdered(call, {kArray}));
  const auto choose = [](List list) {
    MaybeIndex best;
    for (const int32_t index : list.indexes()) {
      if (list.items->IsNull(index)) continue;
      if (!best || Compare(list.At(index), list.At(*best)) == kSign) best = index;
    }
    return best;
  };
  return ChooseItem(call, choose, {.nullable = true, .can_fail = false});
}

Status AppendJoined(const List& list, std::string_view delimiter,
                    std::optional<std::string_view> for_null, std::string* out) {
  std::string_view before;
  for (const int32_t index : list.indexes()) {
    const bool is_null = list.items->IsNull(index);
    if (is_null && !for_null) continue;
    out->append(before).append(is_null ? *for_null : TextAt(*list.items, index));
    ARROW_RETURN_NOT_OK(CheckTextSize(std::ssize(*out)));
    before = delimiter;
  }
  return Status::OK();
}

Result<Bound> BindJoin(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kArray, kString}));
  ARROW_RETURN_NOT_OK(CastItemsToText(call, 0));
  if (call.size() == 2) {
    return RowWise(call, arrow::utf8(),
                   [](List list, std::string_view delimiter, std::string* out) {
                     return AppendJoined(list, delimiter, std::nullopt, out);
                   });
  }
  return RowWise(call, arrow::utf8(),
                 [](List list, std::string_view delimiter, std::string_view for_null,
                    std::string* out) { return AppendJoined(list, delimiter, for_null, out); });
}

// `pick` gets the picks so far and then a row's `Args`, adds that row's, and returns a Status.
template <typename... Args, typename Pick>
Bound Rearrange(Call& call, TypePtr type, Pick pick) {
  return call.Returns(std::move(type), [pick](const Input& input) -> Result<ArrayPtr> {
    Picks picks;
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr ends,
                          MapIndexes(input, [&](Args... args) -> Result<int32_t> {
                            ARROW_RETURN_NOT_OK(pick(picks, args...));
                            return static_cast<int32_t>(picks.size());
                          }));
    ARROW_ASSIGN_OR_RAISE(ArrayPtr items, TakeItems(ItemsOf(input.args[0]), std::move(picks)));
    return MakeLists(input.type, *ends, std::move(items));
  });
}

// Gives the new ones.
std::span<int32_t> PickAll(Picks& picks, const List& list) {
  for (const int32_t index : list.indexes()) picks.push_back(index);
  return std::span(picks).last(list.size());
}

// Equal items keep their order. Nulls are lowest.
std::span<int32_t> PickSorted(Picks& picks, const List& list, bool ascending) {
  const std::span<int32_t> added = PickAll(picks, list);
  std::ranges::sort(added, [&](int32_t a, int32_t b) {
    const int order = Compare(list.At(a), list.At(b));
    return order == 0 ? a < b : (order < 0) == ascending;
  });
  return added;
}

Result<Bound> BindSort(Call& call) {
  ARROW_RETURN_NOT_OK(ExpectOrdered(call, {kArray, kBoolean}));
  return Rearrange<List, bool>(call, call.type(0), [](Picks& picks, List list, bool ascending) {
    PickSorted(picks, list, ascending);
    return Status::OK();
  });
}

Result<Bound> BindDistinct(Call& call) {
  ARROW_RETURN_NOT_OK(ExpectOrdered(call, {kArray}));
  return Rearrange<List>(call, call.type(0), [](Picks& picks, List list) {
    const std::span<int32_t> added = PickSorted(picks, list, true);
    const auto repeats = std::ranges::unique(
        added, [&](int32_t a, int32_t b) { return Compare(list.At(a), list.At(b)) == 0; });
    std::sort(added.begin(), repeats.begin());
    picks.resize(picks.size() - repeats.size());
    return Status::OK();
  });
}

// Casts two arrays to one type of item.
Status ExpectLikeArrays(Call& call) {
  ARROW_RETURN_NOT_OK(ExpectOrdered(call, {kArray}));
  const TypePtr left = ItemOf(call).type();
  const TypePtr right = call.type(1)->field(0)->type();
  const TypePtr common = CommonItem(left, right, call.settings());
  if (!common) {
    return call.Mismatch("BINARY_ARRAY_DIFF_TYPES",
                         fmt::format("One array holds {}, and the other {}. Cast one of them.",
                                     ToDdl(*left), ToDdl(*right)));
  }
  ARROW_RETURN_NOT_OK(CastItems(call, 0, common));
  return CastItems(call, 1, common);
}

Result<Bound> BindUnion(Call& call) {
  ARROW_RETURN_NOT_OK(ExpectLikeArrays(call));
  ARROW_ASSIGN_OR_RAISE(Bound both, BindConcatArrays(call));
  return call.Invoke("array_distinct", {std::move(both)});
}

// The distinct items of the first array that the second has, or that it lacks.
template <bool kShared>
Result<Bound> BindSieve(Call& call) {
  ARROW_RETURN_NOT_OK(ExpectLikeArrays(call));
  const bool has_nulls =
      ItemOf(call).nullable() && (!kShared || call.type(1)->field(0)->nullable());
  Bound kept = Rearrange<List, List>(
      call, ArrayType(ItemOf(call).type(), has_nulls), [](Picks& picks, List list, List other) {
        // The other's order is borrowed from the picks, and given back.
        const auto start = std::ssize(picks);
        PickSorted(picks, other, true);
        for (const int32_t index : list.indexes()) {
          const bool found = std::ranges::binary_search(
              std::span(picks).subspan(start, other.size()), list.At(index),
              [](Cell a, Cell b) { return Compare(a, b) < 0; },
              [&](int32_t each) { return other.At(each); });
          if (found == kShared) picks.push_back(index);
        }
        picks.erase(picks.begin() + start, picks.begin() + start + other.size());
        return Status::OK();
      });
  return call.Invoke("array_distinct", {std::move(kept)});
}

Result<Bound> BindRemove(Call& call) {
  ARROW_RETURN_NOT_OK(ExpectArrayAndValue(call));
  return Rearrange<List, Cell>(call, call.type(0), [](Picks& picks, List list, Cell value) {
    for (const int32_t index : list.indexes()) {
      if (Compare(list.At(index), value) != 0) picks.push_back(index);
    }
    return Status::OK();
  });
}

Result<Bound> BindCompact(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kArray}));
  return Rearrange<List>(call, ArrayType(ItemOf(call).type(), false), [](Picks& picks, List list) {
    for (const int32_t index : list.indexes()) {
      if (list.items->IsValid(index)) picks.push_back(index);
    }
    return Status::OK();
  });
}

Result<Bound> BindSlice(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kArray, kInt}));
  return Rearrange<List, int32_t, int32_t>(
      call, call.type(0), [](Picks& picks, List list, int32_t start, int32_t length) {
        if (start == 0 || length < 0) {
          return Refusal(
              start == 0 ? "INVALID_PARAMETER_VALUE.START" : "INVALID_PARAMETER_VALUE.LENGTH",
              fmt::format("slice cannot take {} elements from {}. The first is 1, the "
                          "last is -1, and a length is 0 or more.",
                          length, start));
        }
        if (start < -list.size() || start > list.size()) return Status::OK();
        list.begin = start > 0 ? list.begin + start - 1 : list.end + start;
        list.end = list.begin + std::min(length, list.size());
        PickAll(picks, list);
        return Status::OK();
      });
}

// An array that holds a null in place of an array gives null.
Result<ArrayPtr> Flatten(const Input& input) {
  Picks picks;
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr ends, MapIndexes(input, [&](List outer) -> MaybeIndex {
                          const auto is_null = [&](int32_t index) {
                            return outer.items->IsNull(index);
                          };
                          if (std::ranges::any_of(outer.indexes(), is_null)) return std::nullopt;
                          for (const int32_t index : outer.indexes())
                            PickAll(picks, ListAt(*outer.items, index));
                          return static_cast<int32_t>(picks.size());
                        }));
  ARROW_ASSIGN_OR_RAISE(ArrayPtr items,
                        TakeItems(ItemsOf(input.args[0])->child_data[0], std::move(picks)));
  return MakeLists(input.type, *ends, std::move(items));
}

Result<Bound> BindFlatten(Call& call) {
  if (call.type(0)->id() != arrow::Type::LIST || ItemOf(call).type()->id() != arrow::Type::LIST) {
    return call.WrongType(0, "an ARRAY of ARRAYs");
  }
  return call.Returns(
      ItemOf(call).type(), Flatten,
      {.nullable = call.args[0].nullable || ItemOf(call).nullable(), .can_fail = false});
}

constexpr Function kFunctions[] = {
    {"array_contains(col, $value)", BindContains},
    {"array_position(col, $value)", BindPosition},
    {"element_at(col, $extraction)",
     [](Call& call) { return BindElementAt(call, call.settings().ansi); }},
    {"try_element_at(col, extraction)", [](Call& call) { return BindElementAt(call, false); }},
    {"get(col, index)", BindGet},
    {"array_min(col)", BindExtreme<-1>},
    {"array_max(col)", BindExtreme<1>},
    {"array_join(col, $delimiter, $null_replacement?)", BindJoin},
    {"sort_array(col, asc=True)", BindSort},
    {"array_distinct(col)", BindDistinct},
    {"array_union(col1, col2)", BindUnion},
    {"array_intersect(col1, col2)", BindSieve<true>},
    {"array_except(col1, col2)", BindSieve<false>},
    {"array_remove(col, $element)", BindRemove},
    {"array_compact(col)", BindCompact},
    {"slice(x, start, length)", BindSlice},
    {"flatten(col)", BindFlatten},
};

}  // namespace

Family ArrayFunctions() { return kFunctions; }

Status CastItemsToText(Call& call, size_t index) {
  if (IsNested(*call.type(index)->field(0)->type()))
    return call.WrongType(index, "an ARRAY of STRINGs");
  return CastItems(call, index, arrow::utf8());
}

Result<Bound> BindReverseArray(Call& call) {
  return Rearrange<List>(call, call.type(0), [](Picks& picks, List list) {
    std::ranges::reverse(PickAll(picks, list));
    return Status::OK();
  });
}

Result<Bound> BindConcatArrays(Call& call) {
  ARROW_ASSIGN_OR_RAISE(Bound arrays, call.Invoke("array", std::move(call.args)));
  return call.Invoke("flatten", {std::move(arrays)});
}

}  // namespace ingate::expr
