#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ingate/json/bytes.h"
#include "ingate/schema/column_names.h"

namespace ingate::json {

/// A key as the file spells it, and what followed its value last time.
struct Key {
  static constexpr int32_t kUnknown = -1;
  static constexpr size_t kLongestLead = 32;

  /// The bytes from the end of this key's value to the start of the next one's, such as `,"qty":`.
  /// Where they come again, they need no parsing.
  std::array<char, kLongestLead> lead{};
  /// 0 if nothing is expected.
  size_t lead_size = 0;
  Key* next = nullptr;

  int32_t node = kUnknown;
  /// The last block in which an unknown key was reported.
  uint64_t reported_in = 0;
  std::string token;
  std::string name;
};

/// The keys that have been met in the objects of one struct.
class KeyTable {
 public:
  /// The struct's fields are the nodes from `first_node` on.
  KeyTable(ColumnNames names, int32_t first_node)
      : names_(std::move(names)), first_node_(first_node), slots_(kFewestSlots) {}

  /// Stands before an object's first key.
  Key* start() { return &start_; }

  /// `token` is padded. Past a limit, new keys share one entry, which lasts until the next call.
  Key* Find(std::string_view token) {
    for (size_t slot = Hash(token);; ++slot) {
      Key* key = slots_[slot & (slots_.size() - 1)];
      if (key == nullptr) return Add(token);
      if (key->token.size() == token.size() &&
          (token.size() <= Key::kLongestLead
               ? SameStart(key->token.data(), token.data(), token.size())
               : key->token == token)) {
        return key;
      }
    }
  }

  bool IsLasting(const Key* key) const { return key != &passing_; }

 private:
  static constexpr size_t kFewestSlots = 64;

  static size_t Hash(std::string_view token) {
    const size_t head_size = std::min<size_t>(token.size(), 8);
    uint64_t hash = LoadUnaligned<uint64_t>(token.data()) << (64 - (8 * head_size));
    for (size_t end = token.size(); end > 8; end -= 8) {
      hash = (std::rotl(hash, 29) * kOdd) ^ LoadUnaligned<uint64_t>(token.data() + end - 8);
    }
    const auto product = static_cast<unsigned __int128>(hash) * kOdd;
    return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }

  Key* Add(std::string_view token);
  void Insert(Key* key);

  static constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;

  ColumnNames names_;
  int32_t first_node_;
  Key start_;
  Key passing_;
  size_t unknown_keys_ = 0;
  std::deque<Key> keys_;
  std::vector<Key*> slots_;
};

}  // namespace ingate::json
