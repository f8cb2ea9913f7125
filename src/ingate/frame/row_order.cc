#include "ingate/frame/row_order.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>

#include <arrow/array/data.h>
#include <arrow/type_traits.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/endian.h>
#include <arrow/util/ubsan.h>
#include <hwy/contrib/sort/vqsort.h>

#include "ingate/base/parallel.h"

namespace ingate::frame {
namespace {

using arrow::Type;

constexpr uint64_t kSignBit = uint64_t{1} << 63;
// A word of text is seven bytes and then how many were left, up to eight.
constexpr int64_t kTextBytes = 7;

// A key is a series of words that compare as it does. A null is all zeros or all ones, which a
// value can be too, so a last word tells them apart.
class Words {
 public:
  Words(const arrow::ArrayData& key, Direction direction)
      : id_(key.type->id()),
        offset_(key.offset),
        validity_(key.GetNullCount() > 0 ? key.buffers[0]->data() : nullptr),
        values_(key.GetValues<uint8_t>(1, 0)),
        text_(arrow::is_binary_like(id_) ? key.GetValues<char>(2, 0) : nullptr),
        flip_(direction.descending ? ~uint64_t{0} : 0),
        null_(direction.nulls_first ? 0 : ~uint64_t{0}) {}

  static constexpr int64_t kNullLevel = -1;

  uint64_t At(int64_t row, int64_t level) const {
    row += offset_;
    if (validity_ != nullptr && !arrow::bit_util::GetBit(validity_, row)) return null_;
    return level == kNullLevel ? 1 : flip_ ^ Value(row, level);
  }

  /// The level that orders the rows which have `word` at `level`, if any does.
  std::optional<int64_t> After(int64_t level, uint64_t word) const {
    if (level == kNullLevel) return std::nullopt;
    const bool goes_on = arrow::is_binary_like(id_) ? ((word ^ flip_) & 0xFF) == kTextBytes + 1
                                                    : id_ == Type::DECIMAL128 && level == 0;
    if (goes_on) return level + 1;
    return word == null_ ? std::optional(kNullLevel) : std::nullopt;
  }

 private:
  template <typename T>
  T Read(int64_t index) const {
    return arrow::util::SafeLoadAs<T>(values_ + index * sizeof(T));
  }

  uint64_t Value(int64_t row, int64_t level) const {
    switch (id_) {
      case Type::BOOL:
        return arrow::bit_util::GetBit(values_, row) ? 2 : 1;
      case Type::INT8:
        return kSignBit + Read<int8_t>(row);
      case Type::INT16:
        return kSignBit + Read<int16_t>(row);
      case Type::INT32:
        return kSignBit + Read<int32_t>(row);
      case Type::INT64:
        return kSignBit + Read<int64_t>(row);
      case Type::DECIMAL128:
        return level == 0 ? kSignBit + Read<int64_t>(2 * row + 1) : Read<uint64_t>(2 * row);
      default:
        break;
    }
    const int64_t begin = Read<int32_t>(row) + level * kTextBytes;
    const int64_t left = Read<int32_t>(row + 1) - begin;
    uint64_t bytes = 0;
    if (left > 0) std::memcpy(&bytes, text_ + begin, std::min(left, kTextBytes));
    return arrow::bit_util::FromBigEndian(bytes) | std::min(left, kTextBytes + 1);
  }

  Type::type id_;
  int64_t offset_;
  const uint8_t* validity_;
  const uint8_t* values_;
  const char* text_;
  uint64_t flip_;
  uint64_t null_;
};

// The high half is a word of the row's keys. The low half is its batch and its row in that.
using Entry = hwy::uint128_t;

// Rows that are equal up to some level of some key.
struct Tie {
  std::span<Entry> entries;
  size_t key;
  int64_t level;
};

class TieBreaker {
 public:
  /// `words` has each batch of each key.
  explicit TieBreaker(const std::vector<std::vector<Words>>& words) : words_(words) {}

  /// Sorts by one word, and adds the ties that are left.
  void Break(const Tie& tie, std::vector<Tie>* left) const {
    const std::vector<Words>& batches = words_[tie.key];
    for (Entry& entry : tie.entries) {
      entry.hi = batches[entry.lo >> 32].At(static_cast<uint32_t>(entry.lo), tie.level);
    }
    if (!std::ranges::is_sorted(tie.entries, {}, &Entry::hi)) {
      sorter_(tie.entries.data(), tie.entries.size(), hwy::SortAscending());
    }
    for (std::span<Entry> rest = tie.entries; !rest.empty();) {
      size_t count = 1;
      while (count < rest.size() && rest[count].hi == rest[0].hi) ++count;
      if (count > 1) {
        const std::optional<int64_t> level = batches[0].After(tie.level, rest[0].hi);
        const Tie next{rest.first(count), tie.key + (level ? 0 : 1), level.value_or(0)};
        if (next.key < words_.size()) left->push_back(next);
      }
      rest = rest.subspan(count);
    }
  }

 private:
  const std::vector<std::vector<Words>>& words_;
  hwy::Sorter sorter_;
};

}  // namespace

Result<std::vector<int64_t>> SortedRows(const std::vector<std::vector<ArrayPtr>>& keys,
                                        const std::vector<Direction>& directions,
                                        const Runtime& runtime) {
  std::vector<std::vector<Words>> words(directions.size());
  std::vector<int64_t> starts = {0};
  for (const std::vector<ArrayPtr>& batch : keys) {
    for (size_t i = 0; i < batch.size(); ++i) words[i].emplace_back(*batch[i], directions[i]);
    starts.push_back(starts.back() + batch[0]->length);
  }
  std::vector<Entry> entries;
  entries.reserve(starts.back());
  for (uint64_t batch = 0; batch < keys.size(); ++batch) {
    for (int64_t row = 0; row < keys[batch][0]->length; ++row)
      entries.push_back({batch << 32 | row, 0});
  }

  std::vector<Tie> ties;
  if (!entries.empty()) ties.push_back({entries, 0, 0});
  while (ties.size() == 1) {
    ARROW_RETURN_NOT_OK(runtime.stop.Check());
    const Tie all = ties[0];
    ties.clear();
    TieBreaker(words).Break(all, &ties);
  }
  const size_t shares = std::min<size_t>(ties.size(), 16 * runtime.threads);
  ARROW_RETURN_NOT_OK(ParallelFor(shares, runtime.threads, [&](size_t share) {
    const auto start = [&](size_t i) {
      return ties.begin() + static_cast<ptrdiff_t>(ties.size() * i / shares);
    };
    std::vector<Tie> own(start(share), start(share + 1));
    for (const TieBreaker breaker(words); !own.empty() && !runtime.stop.requested();) {
      const Tie tie = own.back();
      own.pop_back();
      breaker.Break(tie, &own);
    }
    return runtime.stop.Check();
  }));

  std::vector<int64_t> rows;
  rows.reserve(entries.size());
  for (const Entry& entry : entries) {
    rows.push_back(starts[entry.lo >> 32] + static_cast<uint32_t>(entry.lo));
  }
  return rows;
}

uint64_t PrefixOf(const arrow::ArrayData& key, int64_t row, Direction direction) {
  return Words(key, direction).At(row, 0);
}

std::vector<int64_t> RowsUpTo(const arrow::ArrayData& key, Direction direction, uint64_t cutoff) {
  const Words words(key, direction);
  std::vector<int64_t> rows;
  for (int64_t row = 0; row < key.length; ++row) {
    if (words.At(row, 0) <= cutoff) rows.push_back(row);
  }
  return rows;
}

}  // namespace ingate::frame
