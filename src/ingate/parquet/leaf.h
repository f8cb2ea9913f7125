// From Arrow columns to what Parquet stores: for each leaf of the schema, levels and values.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/parquet/slice.h"
#include "ingate/parquet/values.h"

namespace ingate {

enum class Storage : uint8_t { kBoolean, kInt32, kInt64, kFloat, kDouble, kWideDecimal, kStrings };

struct Leaf {
  std::string name;
  /// Its place in a batch.
  int column = 0;
  Storage storage = Storage::kStrings;
  /// The level of a value that is present.
  uint32_t max_definition = 0;
  /// The bytes that a kWideDecimal takes in the file.
  int decimal_width = 0;
  bool is_text = false;
};

/// A usage error if the field's type cannot be written.
Result<Leaf> LeafOf(const arrow::Field& field, int column);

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

struct Levels {
  /// Values and nulls.
  size_t count = 0;
  /// One for each of `count`, or empty if every value is present.
  Scratch<uint32_t> definitions;
};

/// Reads a leaf a page at a time. Pages are small enough to stay in the cache while they are
/// encoded. They are measured in values, so only the last can be all null.
class LeafReader {
 public:
  enum class Rows : uint8_t { kAll, kFirstOfEachSlice };

  LeafReader(std::span<const Slice> slices, const Leaf& leaf, Rows rows = Rows::kAll)
      : slices_(slices), column_(leaf.column), rows_(rows) {}

  bool done() const { return slices_.empty(); }

  /// `Values` is the container that VisitStorage names.
  template <typename Values>
  void Next(Levels* levels, Values* values);

 private:
  std::span<const Slice> slices_;
  int column_;
  Rows rows_;
  int64_t rows_read_ = 0;  // of the first slice
};

}  // namespace ingate
