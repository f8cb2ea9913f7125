// Reading and making columns of arrays. A function works out which items go where, and Arrow then
// moves them, whatever their type.
#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/expr/rows.h"

namespace ingate::expr {

/// One array, or the entries of one map.
struct List {
  int32_t size() const { return end - begin; }
  auto indexes() const { return std::views::iota(begin, end); }
  Cell At(int32_t index) const { return {items, index}; }

  const arrow::ArrayData* items;
  int32_t begin;
  int32_t end;
};

inline List ListAt(const arrow::ArrayData& lists, int64_t index) {
  const int32_t* ends = lists.GetValues<int32_t>(1) + index;
  return {lists.child_data[0].get(), ends[0], ends[1]};
}

inline std::string_view TextAt(const arrow::ArrayData& texts, int64_t index) {
  const int32_t* ends = texts.GetValues<int32_t>(1) + index;
  return {texts.GetValues<char>(2, ends[0]), static_cast<size_t>(ends[1] - ends[0])};
}

template <>
class Reader<List> {
 public:
  explicit Reader(const Column& column) : cells_(column) {}
  List operator[](int64_t row) const { return ListAt(*cells_[row].data, cells_[row].index); }

 private:
  Reader<Cell> cells_;
};

TypePtr ArrayType(TypePtr item, bool has_nulls);

/// Casts an argument that is an array to one with other items.
Status CastItems(Call& call, size_t index, const TypePtr& item);
Status CastItemsToText(Call& call, size_t index);

/// MapRows for a function that gives an index or a count.
template <typename Row>
Result<ArrayPtr> MapIndexes(const Input& input, const Row& function) {
  return MapRows({input.rows, input.args, arrow::int32(), input.moment}, function);
}

/// `ends` has for each row the number of items up to its end, or null for a row that is null.
Result<ArrayPtr> MakeLists(const TypePtr& type, const arrow::ArrayData& ends, ArrayPtr items);

/// Indexes of items.
using Picks = std::vector<int32_t>;

Result<ArrayPtr> TakeItems(const ArrayPtr& items, Picks picks);

/// Arrays of one type, end to end.
struct Pool {
  static Result<Pool> Of(std::span<const ArrayPtr> parts);

  ArrayPtr items;
  std::vector<int32_t> starts;
};

/// Items of text, added one by one.
class Texts {
 public:
  void Add(std::string_view text) {
    bytes_ += text;
    ends_.push_back(static_cast<int32_t>(bytes_.size()));
  }
  int32_t size() const { return static_cast<int32_t>(ends_.size() - 1); }
  Result<ArrayPtr> Finish();

 private:
  std::string bytes_;
  std::vector<int32_t> ends_ = {0};
};

/// The cases for arrays of `reverse` and `concat`.
Result<Bound> BindReverseArray(Call& call);
Result<Bound> BindConcatArrays(Call& call);

}  // namespace ingate::expr
