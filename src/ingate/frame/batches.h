// Picking rows and columns out of batches.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ingate/base/batch.h"
#include "ingate/expr/columns.h"
#include "ingate/frame/plan.h"

namespace ingate::frame {

int64_t BytesOf(const Batch& batch);

/// With the other columns emptied.
Batch Only(Batch batch, const std::vector<bool>& wanted);

/// With just these columns, in this order.
Batch Pick(const Batch& batch, std::span<const int> columns);

Batch Slice(Batch batch, int64_t offset, int64_t rows);

/// Row numbers as Arrow takes them. A negative one stands for a row of nulls.
Result<ArrayPtr> ToIndices(std::vector<int64_t> rows);

using expr::Take;
Result<Batch> Take(const Batch& batch, const ArrayPtr& indices);

/// `first`, `first + step`, and so on.
ArrayPtr Sequence(int64_t first, int64_t step, int64_t count);

/// The values of each expression, one for each row.
Result<std::vector<ArrayPtr>> EvaluateAll(std::span<const expr::Bound> bounds, const Batch& batch,
                                          const expr::Moment& moment);

/// Rows held in memory, to be read in any order.
class RowStore {
 public:
  void Append(Batch batch);
  int64_t rows() const { return rows_; }

  /// Call it between Append and Gather.
  Status Seal(int threads = 1);

  /// The store has rows. Without `wanted`, it gives all columns. Any thread may call it.
  Result<Batch> Gather(std::vector<int64_t> rows,
                       const std::optional<std::vector<bool>>& wanted = {}) const;

 private:
  std::vector<Batch> pending_;
  /// One, unless it would overflow Arrow's 32-bit offsets.
  std::vector<Batch> pieces_;
  std::vector<int64_t> starts_;
  int64_t rows_ = 0;
};

}  // namespace ingate::frame
