// Parquet stores a column for each leaf of the schema.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/parquet/values.h"

namespace ingate {

enum class Storage : uint8_t { kBoolean, kInt32, kInt64, kFloat, kDouble, kWideDecimal, kStrings };

/// A definition or repetition level. Each layer of nesting adds at most two.
using Level = uint16_t;

/// An array on the way from a column to a leaf. A map is a list of structs that are never null.
struct Step {
  /// The child that the way goes on to, or -1 at the leaf.
  int child = -1;
  bool is_list = false;
  bool nullable = false;
  /// How much of the leaf's name leads here.
  size_t name_size = 0;
};

struct Leaf {
  /// Such as "items[].price".
  std::string name;
  /// The place in a batch of the column that it belongs to.
  int column = 0;
  /// From that column to the leaf, both included.
  std::vector<Step> path;
  Storage storage = Storage::kStrings;
  /// The level of a value that is present.
  Level max_definition = 0;
  /// The number of lists around it.
  Level max_repetition = 0;
  /// The bytes that a kWideDecimal takes in the file.
  int decimal_width = 0;
  bool is_text = false;

  bool nested() const { return path.size() > 1; }
};

/// Appends the field's leaves in the order of the file. A usage error if a type cannot be written.
Status AppendLeaves(const arrow::Field& field, int column, std::vector<Leaf>* leaves);

/// Calls `visit` with the std::type_identity of the container for such values.
template <typename Visitor>
auto VisitStorage(Storage storage, Visitor visit) {
  switch (storage) {
    case Storage::kBoolean:
      return visit(std::type_identity<Scratch<bool>>());
    case Storage::kInt32:
      return visit(std::type_identity<Scratch<int32_t>>());
    case Storage::kInt64:
      return visit(std::type_identity<Scratch<int64_t>>());
    case Storage::kFloat:
      return visit(std::type_identity<Scratch<float>>());
    case Storage::kDouble:
      return visit(std::type_identity<Scratch<double>>());
    case Storage::kWideDecimal:
      return visit(std::type_identity<Scratch<WideDecimal>>());
    case Storage::kStrings:
      break;
  }
  return visit(std::type_identity<Strings>());
}

}  // namespace ingate
