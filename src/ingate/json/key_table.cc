#include "ingate/json/key_table.h"

#include <optional>

#include "ingate/json/lexer.h"

namespace ingate::json {

Key* KeyTable::Add(std::string_view token) {
  // Data that uses ids as keys must not fill the memory.
  constexpr size_t kMostUnknownKeys = 4096;
  constexpr size_t kMostKeys = 1 << 16;
  constexpr size_t kSlotsPerKey = 8;
  std::string buffer;
  const std::string_view name = TextOf(token, &buffer);
  const std::optional<int32_t> field = names_.Find(name);
  const bool lasting = keys_.size() < kMostKeys && (field || ++unknown_keys_ <= kMostUnknownKeys);
  Key* key = lasting ? &keys_.emplace_back() : &passing_;
  key->node = field ? first_node_ + *field : Key::kUnknown;
  key->name = name;
  if (!lasting) return key;

  key->token.reserve(token.size() + Key::kLongestLead);  // For loads of whole vectors.
  key->token = token;
  if (keys_.size() * kSlotsPerKey <= slots_.size()) {
    Insert(key);
  } else {
    slots_.assign(slots_.size() * 4, nullptr);
    for (Key& known : keys_) Insert(&known);
  }
  return key;
}

void KeyTable::Insert(Key* key) {
  size_t slot = Hash(key->token);
  while (slots_[slot & (slots_.size() - 1)] != nullptr) ++slot;
  slots_[slot & (slots_.size() - 1)] = key;
}

}  // namespace ingate::json
