#include "ingate/frame/batches.h"

#include <algorithm>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/compute/exec.h>
#include <arrow/datum.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/byte_size.h>

#include "ingate/base/parallel.h"

namespace ingate::frame {
namespace {

constexpr int64_t kPieceBytes = int64_t{1} << 30;

int64_t BytesOf(const arrow::ArrayData& data) {
  return arrow::util::ReferencedBufferSize(data).ValueOr(0);
}

int64_t ExpandedBytesOf(const Batch& batch) {
  int64_t bytes = 0;
  for (const Column& column : batch.columns) {
    if (column.data) bytes += BytesOf(*column.data) * (column.constant ? batch.rows : 1);
  }
  return bytes;
}

// Frees each column of the batches as it goes.
Result<Batch> Concatenate(std::span<Batch> batches, int threads = 1) {
  Batch whole{.columns = std::vector<Column>(batches.front().columns.size())};
  for (const Batch& batch : batches) whole.rows += batch.rows;
  ARROW_RETURN_NOT_OK(ParallelFor(whole.columns.size(), threads, [&](size_t i) {
    if (!batches.front().columns[i].data) return Status::OK();
    arrow::ArrayVector parts;
    for (Batch& batch : batches) {
      ARROW_ASSIGN_OR_RAISE(const ArrayPtr data,
                            expr::Expand(std::exchange(batch.columns[i], {}), batch.rows));
      parts.push_back(arrow::MakeArray(data));
    }
    ARROW_ASSIGN_OR_RAISE(const auto array, arrow::Concatenate(parts));
    whole.columns[i].data = array->data();
    return Status::OK();
  }));
  return whole;
}

ArrayPtr Int64s(std::vector<int64_t> values) {
  const auto count = std::ssize(values);
  return arrow::ArrayData::Make(arrow::int64(), count,
                                {nullptr, arrow::Buffer::FromVector(std::move(values))}, 0);
}

}  // namespace

int64_t BytesOf(const Batch& batch) {
  int64_t bytes = 0;
  for (const Column& column : batch.columns) bytes += column.data ? BytesOf(*column.data) : 0;
  return bytes;
}

Batch Only(Batch batch, const std::vector<bool>& wanted) {
  batch.columns.resize(wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (!wanted[i]) batch.columns[i] = {};
  }
  return batch;
}

Batch Pick(const Batch& batch, std::span<const int> columns) {
  Batch picked{.rows = batch.rows};
  picked.columns.reserve(columns.size());
  for (const int column : columns) picked.columns.push_back(batch.columns[column]);
  return picked;
}

Batch Slice(Batch batch, int64_t offset, int64_t rows) {
  if (rows == batch.rows) return batch;
  batch.rows = rows;
  for (Column& column : batch.columns) {
    if (column.data && !column.constant) column.data = column.data->Slice(offset, rows);
  }
  return batch;
}

Result<ArrayPtr> ToIndices(std::vector<int64_t> rows) {
  const auto nulls = std::ranges::count_if(rows, [](int64_t row) { return row < 0; });
  std::shared_ptr<arrow::Buffer> validity;
  if (nulls > 0) {
    ARROW_ASSIGN_OR_RAISE(validity, arrow::AllocateEmptyBitmap(std::ssize(rows)));
    for (int64_t i = 0; i < std::ssize(rows); ++i) {
      arrow::bit_util::SetBitTo(validity->mutable_data(), i, rows[i] >= 0);
    }
  }
  ArrayPtr indices = Int64s(std::move(rows));
  indices->buffers[0] = std::move(validity);
  indices->null_count = nulls;
  return indices;
}

Result<Batch> Take(const Batch& batch, const ArrayPtr& indices) {
  Batch taken{indices->length, batch.columns};
  for (Column& column : taken.columns) {
    if (!column.data || column.constant) continue;
    ARROW_ASSIGN_OR_RAISE(column.data, Take(column.data, indices));
  }
  return taken;
}

ArrayPtr Sequence(int64_t first, int64_t step, int64_t count) {
  std::vector<int64_t> values(count);
  for (int64_t i = 0; i < count; ++i) {
    values[i] = static_cast<int64_t>(first + static_cast<uint64_t>(i) * step);
  }
  return Int64s(std::move(values));
}

Result<std::vector<ArrayPtr>> EvaluateAll(std::span<const expr::Bound> bounds, const Batch& batch,
                                          const expr::Moment& moment) {
  std::vector<ArrayPtr> values;
  for (const expr::Bound& bound : bounds) {
    ARROW_ASSIGN_OR_RAISE(const Column column, expr::Evaluate(bound, batch, moment));
    ARROW_ASSIGN_OR_RAISE(values.emplace_back(), expr::Expand(column, batch.rows));
  }
  return values;
}

void RowStore::Append(Batch batch) {
  rows_ += batch.rows;
  pending_.push_back(std::move(batch));
}

Status RowStore::Seal(int threads) {
  for (std::span<Batch> rest = pending_; !rest.empty();) {
    size_t count = 1;
    for (int64_t bytes = ExpandedBytesOf(rest[0]); count < rest.size(); ++count) {
      bytes += ExpandedBytesOf(rest[count]);
      if (bytes > kPieceBytes) break;
    }
    starts_.push_back(pieces_.empty() ? 0 : starts_.back() + pieces_.back().rows);
    ARROW_ASSIGN_OR_RAISE(pieces_.emplace_back(), Concatenate(rest.first(count), threads));
    rest = rest.subspan(count);
  }
  pending_.clear();
  return Status::OK();
}

Result<Batch> RowStore::Gather(std::vector<int64_t> rows,
                               const std::optional<std::vector<bool>>& wanted) const {
  const auto columns = [&](size_t i) { return wanted ? Only(pieces_[i], *wanted) : pieces_[i]; };
  if (pieces_.size() == 1) {
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr indices, ToIndices(std::move(rows)));
    return Take(columns(0), indices);
  }
  // Takes each piece's share, and then puts the shares' rows in the order asked for.
  std::vector<Batch> shares;
  std::vector<int64_t> order(rows.size(), -1);
  int64_t taken = 0;
  for (size_t piece = 0; piece < pieces_.size(); ++piece) {
    std::vector<int64_t> own;
    for (size_t i = 0; i < rows.size(); ++i) {
      const int64_t row = rows[i] - starts_[piece];
      if (row < 0 || row >= pieces_[piece].rows) continue;
      own.push_back(row);
      order[i] = taken++;
    }
    ARROW_ASSIGN_OR_RAISE(shares.emplace_back(), Take(columns(piece), Int64s(std::move(own))));
  }
  ARROW_ASSIGN_OR_RAISE(const Batch whole, Concatenate(shares));
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr indices, ToIndices(std::move(order)));
  return Take(whole, indices);
}

}  // namespace ingate::frame
