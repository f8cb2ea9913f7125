#pragma once

#include <cstdint>
#include <memory>

#include "ingate/base/batch.h"

namespace ingate {

/// Consecutive rows of a batch, at least one.
struct Slice {
  std::shared_ptr<const Batch> batch;
  int64_t offset = 0;
  int64_t rows = 0;
  /// About the memory that these rows take.
  int64_t bytes = 0;

  const Column& column(int index) const { return batch->columns[index]; }

  /// Removes the first `count` rows and returns them. None may be left.
  Slice TakeFirst(int64_t count) {
    Slice first{batch, offset, count, bytes * count / rows};
    offset += count;
    rows -= count;
    bytes -= first.bytes;
    return first;
  }
};

/// The memory that these rows of the batch take, and their share of its bookkeeping.
int64_t MeasureRows(const Batch& batch, int64_t offset, int64_t rows);

/// Null unless a value may be missing. Bit `data.offset` stands for the first value.
const uint8_t* ValidityOf(const arrow::ArrayData& data);

bool IsNullAt(const arrow::ArrayData& data, int64_t index);

}  // namespace ingate
