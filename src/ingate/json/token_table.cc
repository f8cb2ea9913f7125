#include "ingate/json/token_table.h"

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/json/lexer.h"

namespace ingate::json {
namespace {

Shape ShapeOf(const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::STRUCT:
      return Shape::kStruct;
    case arrow::Type::LIST:
      return Shape::kArray;
    case arrow::Type::MAP:
      return Shape::kMap;
    default:
      return Shape::kScalar;
  }
}

}  // namespace

TokenTable::TokenTable(std::span<const SchemaNode> schema_nodes) : nodes(schema_nodes), levels(1) {
  for (const SchemaNode& node : nodes) {
    Place place{.shape = ShapeOf(*node.field->type())};
    if (node.parent != SchemaNode::kNoParent) {
      const Place& parent = places[node.parent];
      place.level = parent.shape == Shape::kStruct ? parent.level : parent.inner_level;
    }
    place.slot = levels[place.level].width++;
    if (place.shape == Shape::kArray || place.shape == Shape::kMap) {
      ++levels[place.level].width;
      place.inner_level = levels.size();
      levels.emplace_back();
    }
    places.push_back(place);
  }
}

void TokenTable::Reset(const char* block_text) {
  text = block_text;
  for (Level& level : levels) level.Truncate(0);
  conflicts.clear();
}

size_t TokenTable::RecordOf(int32_t node, size_t row) const {
  for (; nodes[node].parent != SchemaNode::kNoParent; node = nodes[node].parent) {
    if (places[nodes[node].parent].shape != Shape::kStruct) {
      row = levels[places[node].level].parents[row];
    }
  }
  return row;
}

std::string TokenTable::PathOf(int32_t node, size_t row) const {
  const int32_t parent = nodes[node].parent;
  const std::string& name = nodes[node].field->name();
  if (parent == SchemaNode::kNoParent) return name;
  if (places[parent].shape == Shape::kStruct) return PathOf(parent, row) + '.' + name;
  const size_t parent_row = levels[places[node].level].parents[row];
  std::string path = PathOf(parent, parent_row) + '[';
  if (places[parent].shape == Shape::kArray) {
    path += std::to_string(row - SlotOf(parent, parent_row, 1).elements.begin);
  } else {
    std::string buffer;
    const Token key = SlotOf(nodes[parent].first_child, row).token;
    AppendJsonString(json::TextOf(TextOf(key), &buffer), &path);
  }
  return path + ']';
}

}  // namespace ingate::json
