#include "ingate/json/shredder.h"

#include <algorithm>
#include <functional>

#include <arrow/type.h>

#include "ingate/base/text.h"

namespace ingate::json {
namespace {

constexpr int32_t kRecord = SchemaNode::kNoParent;

// Short records under a wide schema take far more room as slots than as text.
constexpr size_t kMostSlots = 2 << 20;

}  // namespace

Shredder::Shredder(const Layout& layout, Lexer* lexer, TokenTable* tokens)
    : layout_(layout),
      lexer_(*lexer),
      tokens_(*tokens),
      map_keys_(tokens->levels.size()),
      most_rows_(kMostSlots / std::max<size_t>(tokens->levels[0].width, 1)) {
  key_tables_.push_back(std::make_unique<KeyTable>(layout.names, 0));
  for (const SchemaNode& node : layout.nodes) {
    auto& keys = key_tables_.emplace_back();
    if (node.field->type()->id() != arrow::Type::STRUCT) continue;
    keys = std::make_unique<KeyTable>(ColumnNames(node.field->type()->fields(), layout.exact_keys),
                                      node.first_child);
  }
}

void Shredder::StartBlock(std::string_view text, ParsedBlock* out) {
  tokens_.Reset(text.begin());
  out_ = out;
  ++block_number_;
}

inline Token Shredder::TokenAt(const char* begin, const char* end, bool escaped) const {
  return {static_cast<uint32_t>(begin - tokens_.text), static_cast<uint32_t>(end - begin), escaped};
}

uint32_t Shredder::LastRowOf(int32_t node) const {
  return tokens_.levels[tokens_.places[node].level].rows - 1;
}

const char* Shredder::Read(const char* at) {
  rescued_.clear();
  rescued_bits_ = 0;
  unknown_keys_.clear();
  return ReadObject(kRecord, tokens_.levels[0].AddRow(0), at, 0);
}

bool Shredder::Keep(RecordSpan record) {
  Level& records = tokens_.levels[0];
  const std::span row = records.slots.span().last(records.width);
  if (layout_.require_known_key &&
      std::ranges::all_of(row, [](Slot slot) { return slot.token.size == 0; })) [[unlikely]] {
    Forget(tokens_.text + record.begin);
    out_->AddFault({.record = record, .cause = Cause::kNoKnownKey});
    return true;
  }
  out_->rows.Append(record);
  if (rescued_.empty()) [[likely]] {
    if (layout_.rescue) out_->rescued.AddNull();
  } else {
    rescued_ += '}';
    if (std::exchange(may_repeat_, false)) rescued_keys_.NumberRepeats(&rescued_);
    out_->rescued.AddText(rescued_);
  }
  for (const auto [parent, key] : unknown_keys_) {
    if (std::exchange(key->reported_in, block_number_) == block_number_) continue;
    out_->unknown_keys.push_back(parent == kRecord ? key->name
                                                   : layout_.nodes[parent].path + '.' + key->name);
  }
  return records.rows < most_rows_;
}

void Shredder::Forget(const char* at) {
  const auto begin = static_cast<uint32_t>(at - tokens_.text);
  tokens_.levels[0].Truncate(out_->rows.size());
  for (const Place& place : tokens_.places) {
    if (place.inner_level == 0) continue;
    // Parents come before their children, so theirs are gone already.
    Level& level = tokens_.levels[place.inner_level];
    size_t rows = level.rows;
    while (rows > 0 && level.parents[rows - 1] >= tokens_.levels[place.level].rows) --rows;
    level.Truncate(rows);
  }
  while (!tokens_.conflicts.empty() && tokens_.conflicts.back().other.begin >= begin) {
    tokens_.conflicts.pop_back();
  }
}

[[gnu::always_inline]] inline const char* Shredder::ReadValue(int32_t node, Slot* row,
                                                              const char* at, int depth) {
  const char first = *at;
  bool escaped = false;
  const char* end = nullptr;
  if (first == '"') {
    end = lexer_.SkipString(at, &escaped);
  } else if (IsDigit(first) || first == '-' || first == 'n' || first == 't' || first == 'f') {
    end = lexer_.SkipWord(at);
  } else {
    return ReadUnusualValue(node, row, at, depth);
  }
  row[tokens_.places[node].slot].token = TokenAt(at, end, escaped);
  return end;
}

const char* Shredder::ReadFirstColumn(const char* at) {
  rescued_.clear();
  unknown_keys_.clear();
  return ReadValue(0, tokens_.levels[0].AddRow(0), at, 0);
}

const char* Shredder::ReadUnusualValue(int32_t node, Slot* row, const char* at, int depth) {
  const Place& place = tokens_.places[node];
  at = lexer_.SkipSpace(at);
  bool escaped = false;
  const char* end = nullptr;
  if (*at == '{' && place.shape == Shape::kStruct) {
    end = ReadObject(node, row, at, depth);
  } else if (*at == '[' && place.shape == Shape::kArray) {
    end = ReadArray(node, row, at, depth);
  } else if (*at == '{' && place.shape == Shape::kMap) {
    end = ReadMap(node, row, at, depth);
  } else {
    end = IsQuote(*at) ? lexer_.SkipString(at, &escaped) : lexer_.SkipValue(at, depth);
  }
  row[place.slot].token = TokenAt(at, end, escaped);
  return end;
}

const char* Shredder::ReadObject(int32_t node, Slot* row, const char* at, int depth) {
  KeyTable& keys = *key_tables_[node + 1];
  const Place* const places = tokens_.places.data();
  at = lexer_.Enter(at, depth++);
  for (Key* key = keys.start(); at != nullptr;) {
    if (key->lead_size != 0 && SameStart(key->lead.data(), at, key->lead_size)) [[likely]] {
      at += key->lead_size;
      key = key->next;
    } else if (*at == '}') {
      return at + 1;
    } else {
      std::string_view token;
      bool escaped = false;
      const char* const lead = at;
      at = lexer_.NextMember(at, key == keys.start(), &token, &escaped);
      if (at == nullptr || token.empty()) return at;
      Key* const before = std::exchange(key, keys.Find(token));
      const auto lead_size = static_cast<size_t>(at - lead);
      // A comment at its end could run on differently.
      const bool reusable =
          lead_size <= Key::kLongestLead && keys.IsLasting(key) && !layout_.syntax.allow.comments;
      std::memcpy(before->lead.data(), lead, Key::kLongestLead);
      before->lead_size = reusable ? lead_size : 0;
      before->next = key;
    }
    if (key->node == Key::kUnknown) [[unlikely]] {
      at = Rescue(node, key, at, depth);
    } else if (row[places[key->node].slot].token.size != 0) [[unlikely]] {
      at = ReadAgain(key->node, LastRowOf(key->node), at, depth);
    } else {
      at = ReadValue(key->node, row, at, depth);
    }
  }
  return nullptr;
}

const char* Shredder::ReadArray(int32_t node, Slot* row, const char* at, int depth) {
  const Place& place = tokens_.places[node];
  const int32_t element = layout_.nodes[node].first_child;
  const uint32_t parent = LastRowOf(node);
  Level& level = tokens_.levels[place.inner_level];
  Elements& elements = row[place.slot + 1].elements;
  elements.begin = level.rows;
  at = lexer_.Enter(at, depth++);
  for (bool first = true, done = false; at != nullptr; first = false) {
    at = lexer_.NextElement(at, first, &done);
    if (at == nullptr || done) break;
    at = ReadValue(element, level.AddRow(parent), at, depth);
  }
  elements.end = level.rows;
  return at;
}

const char* Shredder::ReadMap(int32_t node, Slot* row, const char* at, int depth) {
  const Place& place = tokens_.places[node];
  const int32_t value = layout_.nodes[node].first_child + 1;
  const uint32_t parent = LastRowOf(node);
  Level& level = tokens_.levels[place.inner_level];
  Elements& entries = row[place.slot + 1].elements;
  entries.begin = level.rows;
  at = lexer_.Enter(at, depth++);
  for (bool first = true; at != nullptr; first = false) {
    std::string_view key;
    bool escaped = false;
    at = lexer_.NextMember(at, first, &key, &escaped);
    if (at == nullptr || key.empty()) break;
    if (const auto earlier = FindMapKey(node, entries.begin, key, escaped)) [[unlikely]] {
      at = ReadAgain(value, *earlier, at, depth);
      continue;
    }
    Slot* entry = level.AddRow(parent);
    entry->token = TokenAt(key.begin(), key.end(), escaped);
    at = ReadValue(value, entry, at, depth);
  }
  entries.end = level.rows;
  return at;
}

std::optional<size_t> Shredder::FindMapKey(int32_t node, size_t first, std::string_view key,
                                           bool escaped) {
  const uint32_t inner_level = tokens_.places[node].inner_level;
  const Level& level = tokens_.levels[inner_level];
  std::string unescaped;
  const std::string_view name =
      escaped || !IsQuote(key[0]) ? TextOf(key, &unescaped) : key.substr(1, key.size() - 2);
  const auto name_at = [&](size_t row) {
    return TextOf(tokens_.TextOf(level.slots[row * level.width].token), &buffer_);
  };
  return map_keys_[inner_level].FindEarlier(first, level.rows, name, name_at);
}

// The same value twice loses nothing. Two values leave no right choice.
const char* Shredder::ReadAgain(int32_t node, size_t row, const char* at, int depth) {
  at = lexer_.SkipSpace(at);
  const char* end = lexer_.SkipValue(at, depth);
  if (end == nullptr) return nullptr;
  if (const Place& place = tokens_.places[node];
      layout_.last_value_wins && place.shape == Shape::kScalar) {
    Level& level = tokens_.levels[place.level];
    level.slots[(row * level.width) + place.slot].token = TokenAt(at, end, IsQuote(*at));
    return end;
  }
  std::string other_buffer;
  const std::string_view first = tokens_.TextOf(tokens_.SlotOf(node, row).token);
  if (IsQuote(first[0]) != IsQuote(*at) ||
      TextOf(first, &buffer_) != TextOf({at, end}, &other_buffer)) {
    tokens_.conflicts.push_back({node, static_cast<uint32_t>(row), TokenAt(at, end, true)});
  }
  return end;
}

const char* Shredder::Rescue(int32_t parent, Key* key, const char* at, int depth) {
  if (key->reported_in != block_number_ && key_tables_[parent + 1]->IsLasting(key)) {
    unknown_keys_.push_back({parent, key});
  }
  if (!layout_.rescue) return lexer_.SkipValue(lexer_.SkipSpace(at), depth);
  rescued_ += rescued_.empty() ? '{' : ',';
  const size_t begin = rescued_.size();
  AppendJsonString(
      parent == kRecord ? key->name : tokens_.PathOf(parent, LastRowOf(parent)) + '.' + key->name,
      &rescued_);
  const uint64_t bit = KeyIndex::BitOf({&rescued_[begin + 1], &rescued_.back()});
  at = lexer_.SkipSpace(at);
  may_repeat_ |= (rescued_bits_ & bit) != 0 || *at == '{' || *at == '[';
  rescued_bits_ |= bit;
  rescued_ += ':';
  return lexer_.CopyValue(at, depth, &rescued_);
}

}  // namespace ingate::json
