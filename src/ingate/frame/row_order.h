// Sorts rows by their keys (see keys.h), eight bytes at a time, on Highway's vector sort.
#pragma once

#include <cstdint>
#include <vector>

#include "ingate/base/batch_sink.h"
#include "ingate/frame/plan.h"

namespace ingate::frame {

struct Direction {
  bool descending = false;
  bool nulls_first = true;
};

/// The rows' numbers in sorted order; equal rows keep theirs. `keys` has the columns of each batch.
Result<std::vector<int64_t>> SortedRows(const std::vector<std::vector<ArrayPtr>>& keys,
                                        const std::vector<Direction>& directions,
                                        const Runtime& runtime);

/// A row whose first key has a larger prefix than another's comes after it.
uint64_t PrefixOf(const arrow::ArrayData& key, int64_t row, Direction direction);

/// The rows whose prefix is no larger than `cutoff`.
std::vector<int64_t> RowsUpTo(const arrow::ArrayData& key, Direction direction, uint64_t cutoff);

}  // namespace ingate::frame
