// Where each value of a block stands in its text. The shredder fills it a record at a time, and the
// converter reads it a column at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/bytes.h"
#include "ingate/schema/nodes.h"

namespace ingate::json {

/// A value's text, with its quotes or brackets. All zero if its key is absent.
struct Token {
  uint32_t begin;
  uint32_t size : 31;
  /// Whether a string holds a backslash.
  uint32_t escaped : 1;
};

/// An array's or a map's elements, in the slot after its token.
struct Elements {
  uint32_t begin;
  uint32_t end;
};

union Slot {
  Token token;
  Elements elements;
};

/// A row for each record, or for each element of one array or map of the schema. A row has a slot
/// for every node down to the next array or map. An element's own token, or its key, comes first.
struct Level {
  size_t width = 0;
  size_t rows = 0;
  Scratch<Slot> slots;
  /// For each element, the row that holds its array.
  Scratch<uint32_t> parents;

  Slot* AddRow(uint32_t parent) {
    Slot* row = slots.Extend(width);
    // Most elements are narrow, and two stores into the padding beat a call.
    constexpr size_t kNarrow = 4;
    if (width <= kNarrow) {
      std::memset(row, 0, kNarrow * sizeof(Slot));
    } else {
      std::memset(row, 0, width * sizeof(Slot));
    }
    slots.Resize(++rows * width);
    parents.Append(parent);
    return row;
  }

  void Truncate(size_t count) {
    rows = count;
    slots.Resize(count * width);
    parents.Resize(count);
  }
};

enum class Shape : uint8_t { kScalar, kStruct, kArray, kMap };

/// Where a node's tokens are.
struct Place {
  Shape shape = Shape::kScalar;
  uint32_t level = 0;
  uint32_t slot = 0;
  /// For an array or a map.
  uint32_t inner_level = 0;
};

/// A key that came again with another value.
struct Conflict {
  int32_t node;
  uint32_t row;
  Token other;
};

class TokenTable {
 public:
  /// `nodes` outlive the table.
  explicit TokenTable(std::span<const SchemaNode> nodes);

  void Reset(const char* block_text);

  const Slot& SlotOf(int32_t node, size_t row, size_t after = 0) const {
    const Place& place = places[node];
    return levels[place.level].slots[(row * levels[place.level].width) + place.slot + after];
  }

  std::string_view TextOf(Token token) const { return {text + token.begin, token.size}; }

  /// The record that holds this row of the node's level.
  size_t RecordOf(int32_t node, size_t row) const;

  /// Such as items[2].quantity or prices["EUR"].
  std::string PathOf(int32_t node, size_t row) const;

  std::span<const SchemaNode> nodes;
  std::vector<Place> places;
  /// The records' level comes first.
  std::vector<Level> levels;
  /// In the order of the text.
  std::vector<Conflict> conflicts;
  const char* text = nullptr;
};

}  // namespace ingate::json
