#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/json/framer.h"
#include "ingate/json/key_table.h"
#include "ingate/json/layout.h"
#include "ingate/json/token_table.h"
#include "ingate/record/key_index.h"
#include "ingate/record/rescued_keys.h"

namespace ingate::json {

/// Checks each record's syntax and notes where the schema's values stand. The keys that the schema
/// does not know go to the block's `rescued` column.
class Shredder final : public RecordReader {
 public:
  /// The arguments outlive the shredder.
  Shredder(const Layout& layout, Lexer* lexer, TokenTable* tokens);

  void StartBlock(std::string_view text, ParsedBlock* out);

  const char* Read(const char* at) override;
  /// As Read, of any value, which is that of the first column.
  const char* ReadFirstColumn(const char* at);
  bool Keep(RecordSpan record) override;
  void Forget(const char* at) override;

 private:
  struct UnknownKey {
    int32_t parent;
    Key* key;
  };

  // Each takes where a value starts, and returns where it ends or null. `row` is in the node's
  // level.
  const char* ReadValue(int32_t node, Slot* row, const char* at, int depth);
  const char* ReadUnusualValue(int32_t node, Slot* row, const char* at, int depth);
  const char* ReadObject(int32_t node, Slot* row, const char* at, int depth);
  const char* ReadArray(int32_t node, Slot* row, const char* at, int depth);
  const char* ReadMap(int32_t node, Slot* row, const char* at, int depth);
  const char* ReadAgain(int32_t node, size_t row, const char* at, int depth);
  const char* Rescue(int32_t parent, Key* key, const char* at, int depth);

  /// The row of an earlier entry with this key in the map that starts at row `first`.
  std::optional<size_t> FindMapKey(int32_t node, size_t first, std::string_view key, bool escaped);
  uint32_t LastRowOf(int32_t node) const;
  Token TokenAt(const char* begin, const char* end, bool escaped) const;

  const Layout& layout_;
  Lexer& lexer_;
  TokenTable& tokens_;
  /// For the record, then for each node that is a struct.
  std::vector<std::unique_ptr<KeyTable>> key_tables_;
  /// For each level, the keys of the map being read.
  std::vector<KeyIndex> map_keys_;
  ParsedBlock* out_ = nullptr;
  uint64_t block_number_ = 0;
  size_t most_rows_;

  // The record being read.
  std::string rescued_;
  /// A bit for each rescued key, by its hash. Only if two share one, or a value has keys of its
  /// own, may a key come twice.
  uint64_t rescued_bits_ = 0;
  bool may_repeat_ = false;
  RescuedKeys rescued_keys_{TextOf};
  std::vector<UnknownKey> unknown_keys_;
  std::string buffer_;
};

}  // namespace ingate::json
