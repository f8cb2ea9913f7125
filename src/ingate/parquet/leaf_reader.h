#pragma once

#include <cstdint>
#include <span>

#include "ingate/base/error.h"
#include "ingate/parquet/leaf.h"
#include "ingate/parquet/levels.h"
#include "ingate/parquet/slice.h"

namespace ingate {

/// Reads a leaf's levels and values a page at a time. Pages hold whole rows, and unless one row is
/// huge they stay in the cache while they are encoded. They are measured in values, so only the
/// last can be all null.
class LeafReader {
 public:
  enum class Rows : uint8_t { kAll, kFirstOfEachSlice };

  LeafReader(std::span<const Slice> slices, const Leaf& leaf, LevelFinder* finder,
             Rows rows = Rows::kAll)
      : slices_(slices), leaf_(leaf), finder_(finder), rows_(rows) {}

  bool done() const { return slices_.empty(); }

  /// Returns how many rows it read. `Values` is the container that VisitStorage names.
  template <typename Values>
  Result<int64_t> Next(Levels* levels, Values* values);

 private:
  std::span<const Slice> slices_;
  const Leaf& leaf_;
  LevelFinder* finder_;
  Rows rows_;
  int64_t rows_read_ = 0;  // of the first slice
};

}  // namespace ingate
