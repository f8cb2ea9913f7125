#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

namespace ingate {

/// A column, or a part of one: a struct's field, an array's element, a map's key or value.
struct SchemaNode {
  static constexpr int32_t kNoParent = -1;

  std::shared_ptr<arrow::Field> field;
  /// Such as "items[].quantity".
  std::string path;
  int32_t parent = kNoParent;
  /// A node's children are numbered one after another.
  int32_t first_child = 0;
  int32_t children = 0;
};

/// The columns come first, under their own numbers, and every parent before its children.
std::vector<SchemaNode> NodesOf(const arrow::Schema& schema);

/// A field for each node, named by its path.
std::shared_ptr<arrow::Schema> NodeSchema(const arrow::Schema& schema);

}  // namespace ingate
