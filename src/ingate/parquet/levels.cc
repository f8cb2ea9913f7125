#include "ingate/parquet/levels.h"

#include <algorithm>
#include <array>
#include <utility>

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/bitmap_ops.h>
#include <fmt/format.h>

#include "ingate/base/text.h"
#include "ingate/parquet/slice.h"

namespace ingate {
namespace {

using arrow::bit_util::GetBit;

Status UnexpectedNull(const Leaf& leaf, const Step& step) {
  return CouldNotRun("NOT_NULL_ASSERT_VIOLATION",
                     fmt::format("Column {} is NOT NULL but was given a null to write.",
                                 Quoted(leaf.name.substr(0, step.name_size))));
}

/// The range is not empty: an array without elements need not have offsets.
Range StepDown(const Range& range, const Step& step) {
  if (step.child < 0) return range;
  const arrow::ArrayData* child = range.data->child_data[step.child].get();
  if (!step.is_list) return {child, range.data->offset + range.start, range.count};
  const int32_t* offsets = range.data->GetValues<int32_t>(1) + range.start;
  return {child, offsets[0], offsets[range.count] - offsets[0]};
}

void SpreadValidity(const Range& range, Level* out) {
  if (range.data->type->id() == arrow::Type::NA) {
    std::fill_n(out, range.count, 0);
    return;
  }
  SpreadBits(ValidityOf(*range.data), range.data->offset + range.start, range.count, out);
}

void Fill(Scratch<Level>* levels, size_t count, Level level) {
  levels->Resize(count);
  std::fill_n(levels->data(), count, level);
}

/// The levels of a flat column are its validity, and are spelled out only once there is a null.
Selection AppendFlat(const Range& range, Levels* levels) {
  const int64_t present = CountValid(range);
  const size_t before = levels->count;
  levels->count += range.count;
  Scratch<Level>& definitions = levels->definitions;
  if (present == range.count && definitions.empty()) return {range, present};

  const size_t filled = definitions.size();
  definitions.Resize(levels->count);
  std::fill(definitions.data() + filled, definitions.data() + before, 1);
  Level* added = definitions.data() + before;
  if (present == 0 || present == range.count) {
    std::fill_n(added, range.count, present == 0 ? 0 : 1);
    return {range, present};
  }
  SpreadValidity(range, added);
  return {range, present, added};
}

}  // namespace

int64_t CountValid(const Range& range) {
  const uint8_t* validity = ValidityOf(*range.data);
  if (validity == nullptr) return range.data->type->id() == arrow::Type::NA ? 0 : range.count;
  if (range.constant) return IsNullAt(*range.data, 0) ? 0 : range.count;
  return arrow::internal::CountSetBits(validity, range.data->offset + range.start, range.count);
}

Range ElementsUnder(Range rows, const Leaf& leaf) {
  for (const Step& step : leaf.path) {
    if (rows.count == 0) break;
    rows = StepDown(rows, step);
  }
  return rows;
}

template <typename T>
void SpreadBits(const uint8_t* bits, int64_t start, int64_t count, T* out) {
  static constexpr auto kSpread = [] {
    std::array<std::array<T, 8>, 256> table{};
    for (int byte = 0; byte < 256; ++byte) {
      for (int bit = 0; bit < 8; ++bit) table[byte][bit] = (byte >> bit) & 1;
    }
    return table;
  }();
  int64_t i = 0;
  for (; i < count && (start + i) % 8 != 0; ++i) out[i] = GetBit(bits, start + i);
  for (const uint8_t* byte = bits + ((start + i) / 8); i + 8 <= count; i += 8) {
    std::memcpy(out + i, kSpread[*byte++].data(), 8 * sizeof(T));
  }
  for (; i < count; ++i) out[i] = GetBit(bits, start + i);
}

template void SpreadBits(const uint8_t*, int64_t, int64_t, bool*);
template void SpreadBits(const uint8_t*, int64_t, int64_t, Level*);

/// Calls `visit` with each entry's definition and the index of its element. An entry without an
/// element gets that of the next one, which may lie just past the range.
template <typename Visitor>
void LevelFinder::VisitEntries(const Range& range, Visitor visit) {
  Level* definitions = definitions_.data();
  const size_t entries = definitions_.size();
  if (std::cmp_equal(entries, range.count)) {
    // The compiler can turn this one into vector instructions.
    for (size_t i = 0; i < entries; ++i) visit(definitions[i], i);
    return;
  }
  const Level element_level = element_level_;
  for (size_t i = 0, element = 0; i < entries; ++i) {
    const bool has_element = definitions[i] >= element_level;
    visit(definitions[i], element);
    element += static_cast<size_t>(has_element);
  }
}

Result<Selection> LevelFinder::Append(const Range& rows, const Leaf& leaf, Levels* levels) {
  if (leaf.nested()) return AppendNested(rows, leaf, levels);
  const Selection selection = AppendFlat(rows, levels);
  if (selection.count < rows.count && leaf.max_definition == 0) {
    return UnexpectedNull(leaf, leaf.path.front());
  }
  return selection;
}

Result<Selection> LevelFinder::AppendNested(Range range, const Leaf& leaf, Levels* levels) {
  present_ = leaf.max_definition;
  element_level_ = 0;
  has_hidden_ = has_absent_ = false;
  Fill(&definitions_, range.count, present_);
  Fill(&repetitions_, leaf.max_repetition > 0 ? range.count : 0, 0);

  Level definition = 0;
  Level repetition = 0;
  for (const Step& step : leaf.path) {
    if (range.count == 0) break;
    if (MarkNulls(range, definition) && !step.nullable) return UnexpectedNull(leaf, step);
    if (step.nullable) ++definition;
    if (step.is_list) ExpandLists(range, definition++, ++repetition);
    range = StepDown(range, step);
  }

  const Selection selection = Select(range);
  if (has_hidden_) DropHidden();
  levels->count += definitions_.size();
  levels->definitions.Append(definitions_.data(), definitions_.size());
  levels->repetitions.Append(repetitions_.data(), repetitions_.size());
  return selection;
}

/// Gives `level` to the nulls that are under no other null, and tells whether there were any.
bool LevelFinder::MarkNulls(const Range& range, Level level) {
  if (CountValid(range) == range.count) return false;
  mask_.Resize(range.count + 1);
  SpreadValidity(range, mask_.data());
  mask_[range.count] = 1;
  Level found = 0;
  VisitEntries(range, [&found, valid = mask_.data(), present = present_,
                       drop = static_cast<Level>(present_ - level)](Level& definition, size_t at) {
    const auto is_null = static_cast<Level>(static_cast<Level>(definition == present) & ~valid[at]);
    definition -= static_cast<Level>(is_null * drop);
    found |= is_null;
  });
  has_absent_ = has_absent_ || found != 0;
  return found != 0;
}

/// Replaces each list's entry by one for each of its elements. The first keeps its repetition.
void LevelFinder::ExpandLists(const Range& range, Level empty_level, Level repetition) {
  const int32_t* offsets = range.data->GetValues<int32_t>(1) + range.start;
  const size_t entries = definitions_.size();
  const size_t most = entries + (offsets[range.count] - offsets[0]);
  Fill(&next_definitions_, most, present_);
  Fill(&next_repetitions_, most, repetition);
  Level* definitions = next_definitions_.data();
  Level* repetitions = next_repetitions_.data();
  const Level* old_definitions = definitions_.data();
  const Level* old_repetitions = repetitions_.data();
  const Level present = present_;
  const Level element_level = element_level_;

  // Lengths and nulls come in no order, so the usual path has no branch.
  size_t at = 0;
  for (size_t i = 0; i < entries; ++i) {
    const Level definition = old_definitions[i];
    const int32_t begin = *offsets;
    offsets += static_cast<size_t>(definition >= element_level);
    const auto length = static_cast<uint32_t>(*offsets - begin);
    const auto is_empty = static_cast<uint32_t>(length == 0);
    // Nulls are at or below the level of an empty list, so they keep theirs.
    const Level ceiling = present - (is_empty * (present - empty_level));
    definitions[at] = std::min(definition, ceiling);
    repetitions[at] = old_repetitions[i];
    const bool hides = (static_cast<uint32_t>(definition != present) * length) > 0;
    if (hides || definition > present) [[unlikely]] {
      if (definition < present) ++at;
      std::fill_n(definitions + at, length, present + 1);
      has_hidden_ = true;
      at += length;
    } else {
      at += length + is_empty;
    }
  }
  next_definitions_.Resize(at);
  next_repetitions_.Resize(at);
  std::swap(definitions_, next_definitions_);
  std::swap(repetitions_, next_repetitions_);
  element_level_ = empty_level + 1;
  has_absent_ = false;
}

Selection LevelFinder::Select(const Range& range) {
  if (range.count == 0 || !(has_absent_ || has_hidden_)) return {range, range.count};
  mask_.Resize(range.count + 1);
  uint32_t count = 0;
  VisitEntries(range,
               [&count, mask = mask_.data(), present = present_](Level definition, size_t at) {
                 const auto is_present = static_cast<Level>(definition == present);
                 mask[at] = is_present;
                 count += is_present;
               });
  return {range, count, count > 0 && count < range.count ? mask_.data() : nullptr};
}

void LevelFinder::DropHidden() {
  size_t kept = 0;
  for (size_t i = 0; i < definitions_.size(); ++i) {
    definitions_[kept] = definitions_[i];
    repetitions_[kept] = repetitions_[i];
    kept += static_cast<size_t>(definitions_[i] <= present_);
  }
  definitions_.Resize(kept);
  repetitions_.Resize(kept);
}

}  // namespace ingate
