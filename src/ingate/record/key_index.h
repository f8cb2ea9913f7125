#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace ingate {

/// Finds the keys that come twice in a map. It serves one map after another.
class KeyIndex {
 public:
  /// One of 64 bits, the same for equal keys.
  static uint64_t BitOf(std::string_view key) {
    size_t hash = key.size();
    if (!key.empty()) hash += (key[0] * 7) + (key[key.size() / 2] * 3) + (key.back() * 13);
    return uint64_t{1} << (hash % 64);
  }

  /// The first of the entries from `first` to before `entry` that has this key. Each entry of a map
  /// is asked about in turn; `key_at` gives the key of an earlier one.
  template <typename KeyAt>
  std::optional<size_t> FindEarlier(size_t first, size_t entry, std::string_view key,
                                    const KeyAt& key_at) {
    const size_t count = entry - first;
    if (count == 0) hash_bits_ = 0;
    if (count < kSmallMap) {
      const uint64_t bit = BitOf(key);
      if ((std::exchange(hash_bits_, hash_bits_ | bit) & bit) == 0) return std::nullopt;
      for (size_t earlier = first; earlier < entry; ++earlier) {
        if (key_at(earlier) == key) return earlier;
      }
      return std::nullopt;
    }
    if (count == kSmallMap) {
      entries_ = Entries();
      for (size_t earlier = first; earlier < entry; ++earlier) {
        entries_.emplace(key_at(earlier), earlier);
      }
    }
    const auto [known, is_new] = entries_.emplace(key, entry);
    return is_new ? std::nullopt : std::optional(known->second);
  }

 private:
  using Entries = std::unordered_map<std::string, size_t>;

  // Up to here a word of hash bits clears most keys, and the others are compared with each entry.
  static constexpr size_t kSmallMap = 24;

  uint64_t hash_bits_ = 0;
  Entries entries_;
};

}  // namespace ingate
