#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "ingate/parquet/values.h"

namespace ingate {

/// A hash of a string that is too long to be its own key.
uint64_t HashLongString(std::string_view text);

/// Numbers distinct values in order of first appearance. `Values` is a Scratch or Strings.
/// Floats are told apart by their bits.
template <typename Values>
class Dictionary {
 public:
  using Span = decltype(std::declval<Values>().span());

  /// Empties the dictionary, for about this many look-ups.
  void Reset(size_t lookups) {
    entries_.Clear();
    keys_.Clear();
    Rehash(std::bit_ceil(std::clamp<size_t>(lookups * kSlotsPerEntry, 16, 4096)));
  }

  size_t size() const { return entries_.size(); }
  Span entries() const { return entries_.span(); }

  /// Writes the number of each value to `indices`, adding the values that are new.
  void Index(Span values, uint32_t* indices) {
    for (size_t at = IndexKnown(values, 0, indices); at < values.size();
         at = IndexKnown(values, at + 1, indices)) {
      indices[at] = Add(values[at]);
    }
  }

 private:
  static constexpr bool kStrings = std::is_same_v<Values, Strings>;
  static constexpr uint32_t kVacant = UINT32_MAX;
  // A collision costs a mispredicted branch, which is dearer than a sparse table.
  static constexpr size_t kSlotsPerEntry = 4;

  using Value = std::remove_cvref_t<decltype(std::declval<Span>()[0])>;
  /// The value itself. A string of up to 15 bytes is followed by its length; a longer one is
  /// replaced by its hash.
  using Key = std::conditional_t<(sizeof(Value) > 8), unsigned __int128, uint64_t>;

  static bool IsLong(Value value) {
    if constexpr (kStrings) return value.size() >= sizeof(Key);
    return false;
  }

  static Key KeyOf(Value value) {
    if constexpr (kStrings) {
      if (IsLong(value)) return (Key{UINT64_MAX} << 64) | HashLongString(value);
      const Head head = Head::Of(value);
      return (Key{head.high | (value.size() << 56)} << 64) | head.low;
    } else {
      Key key = 0;
      std::memcpy(&key, &value, sizeof(value));
      return key;
    }
  }

  static size_t Hash(Key key) {
    const auto mix = [](uint64_t word) {
      const auto product = static_cast<unsigned __int128>(word) * 0x9E37'79B9'7F4A'7C15;
      return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
    };
    auto word = static_cast<uint64_t>(key);
    if constexpr (sizeof(Key) > 8) word += static_cast<uint64_t>(key >> 64) * 0xD6E8'FEB8'6659'FD93;
    return mix(word) >> 32;
  }

  /// Stops at the first new value. Nothing grows here, so the table stays in registers.
  size_t IndexKnown(Span values, size_t at, uint32_t* indices) const {
    const uint32_t* slots = slots_.data();
    const Key* keys = keys_.data();
    const size_t mask = slots_.size() - 1;
    for (; at < values.size(); ++at) {
      const Value value = values[at];
      const Key key = KeyOf(value);
      for (size_t slot = Hash(key);; ++slot) {
        const uint32_t index = slots[slot & mask];
        if (index == kVacant) [[unlikely]] {
          return at;
        }
        if (keys[index] == key && (!IsLong(value) || entries()[index] == value)) [[likely]] {
          indices[at] = index;
          break;
        }
      }
    }
    return at;
  }

  uint32_t Add(Value value) {
    const auto index = static_cast<uint32_t>(size());
    entries_.Append(value);
    keys_.Append(KeyOf(value));
    Place(index);
    if (size() * kSlotsPerEntry > slots_.size()) Rehash(slots_.size() * 4);
    return index;
  }

  void Place(uint32_t index) {
    const size_t mask = slots_.size() - 1;
    size_t slot = Hash(keys_[index]);
    while (slots_[slot & mask] != kVacant) ++slot;
    slots_[slot & mask] = index;
  }

  void Rehash(size_t slots) {
    slots_.Clear();
    slots_.Resize(slots);
    std::fill_n(slots_.data(), slots, kVacant);
    for (uint32_t index = 0; index < size(); ++index) Place(index);
  }

  Values entries_;
  Scratch<Key> keys_;
  Scratch<uint32_t> slots_;
};

/// What a page showed of a column's values.
struct DictionaryTrial {
  /// The page's dictionary indices.
  std::span<const uint32_t> indices;
  /// The dictionary's size after the first half of the page, and after all of it.
  size_t entries_halfway = 0;
  size_t entries = 0;
  /// Whether this is the chunk's first page, so that nothing is spent yet.
  bool first_page = false;
  /// About how many values follow the page.
  double values_left = 0;
};

/// Whether the rest of the chunk is likely to be smaller with the dictionary than at
/// `direct_bytes` a value without it.
bool DictionaryPays(const DictionaryTrial& trial, double direct_bytes);

}  // namespace ingate
