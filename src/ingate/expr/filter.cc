// Keeps some of a batch's rows. Mostly nearly all are kept, so they are copied in runs.

#include <cstring>
#include <utility>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/util/bit_run_reader.h>
#include <arrow/util/bitmap_ops.h>

#include "ingate/expr/columns.h"

namespace ingate::expr {
namespace {

using BufferPtr = std::shared_ptr<arrow::Buffer>;

// With fewer rows than this in the average run, Arrow's loop over single rows is quicker.
constexpr int64_t kShortestRun = 12;

class RowKeeper {
 public:
  RowKeeper(const Mask& kept, int64_t count) : count_(count), mask_(kept.ToArray()) {
    arrow::internal::SetBitRunReader reader(kept.bits(), 0, kept.rows());
    for (auto run = reader.NextRun(); !run.AtEnd() && HasLongRuns(); run = reader.NextRun()) {
      runs_.push_back(run);
    }
  }

  Result<ArrayPtr> Keep(const ArrayPtr& data) const {
    const arrow::DataType& type = *data->type;
    if (!HasLongRuns() || IsNested(type) || IsVoid(type)) {
      return CallArrow("array_filter", {{{data}, {mask_}}}, data->length);
    }
    arrow::BufferVector buffers(data->buffers.size());
    if (data->MayHaveNulls()) {
      ARROW_ASSIGN_OR_RAISE(buffers[0], KeepBits(*data->buffers[0], data->offset));
    }
    if (type.id() == arrow::Type::BOOL) {
      ARROW_ASSIGN_OR_RAISE(buffers[1], KeepBits(*data->buffers[1], data->offset));
    } else if (type.byte_width() > 0) {
      ARROW_ASSIGN_OR_RAISE(buffers[1], KeepValues(*data, type.byte_width()));
    } else {
      ARROW_RETURN_NOT_OK(KeepTexts(*data, &buffers[1], &buffers[2]));
    }
    return arrow::ArrayData::Make(data->type, count_, std::move(buffers));
  }

 private:
  bool HasLongRuns() const { return std::ssize(runs_) * kShortestRun <= count_; }

  Result<BufferPtr> KeepBits(const arrow::Buffer& bits, int64_t offset) const {
    ARROW_ASSIGN_OR_RAISE(BufferPtr out, arrow::AllocateEmptyBitmap(count_));
    int64_t at = 0;
    for (const auto& [first, length] : runs_) {
      arrow::internal::CopyBitmap(bits.data(), offset + first, length, out->mutable_data(), at);
      at += length;
    }
    return out;
  }

  Result<BufferPtr> KeepValues(const arrow::ArrayData& data, int64_t width) const {
    ARROW_ASSIGN_OR_RAISE(BufferPtr out, arrow::AllocateBuffer(count_ * width));
    const auto* from = data.GetValues<uint8_t>(1, data.offset * width);
    uint8_t* to = out->mutable_data();
    for (const auto& [first, length] : runs_) {
      to = std::copy_n(from + (first * width), length * width, to);
    }
    return out;
  }

  Status KeepTexts(const arrow::ArrayData& data, BufferPtr* offsets, BufferPtr* bytes) const {
    const auto* from = data.GetValues<int32_t>(1);
    int64_t size = 0;
    for (const auto& [first, length] : runs_) size += from[first + length] - from[first];
    ARROW_ASSIGN_OR_RAISE(*offsets, arrow::AllocateBuffer((count_ + 1) * int64_t{sizeof(int32_t)}));
    ARROW_ASSIGN_OR_RAISE(*bytes, arrow::AllocateBuffer(size));
    auto* to = (*offsets)->mutable_data_as<int32_t>();
    *to = 0;
    for (const auto& [first, length] : runs_) {
      std::copy_n(data.GetValues<uint8_t>(2, from[first]), from[first + length] - from[first],
                  (*bytes)->mutable_data() + *to);
      const int32_t shift = from[first] - *to;
      std::transform(from + first + 1, from + first + 1 + length, to + 1,
                     [shift](int32_t end) { return end - shift; });
      to += length;
    }
    return Status::OK();
  }

  int64_t count_;
  ArrayPtr mask_;
  std::vector<arrow::internal::SetBitRun> runs_;
};

// As in Spark, a part of an AND sees only the rows for which those before it are true.
Status Narrow(const Bound& condition, const Batch& batch, const Moment& moment, Mask* kept) {
  if (condition.function == "and" && condition.kernel) {
    for (const Bound& part : condition.args) ARROW_RETURN_NOT_OK(Narrow(part, batch, moment, kept));
  } else if (!kept->IsEmpty()) {
    ARROW_ASSIGN_OR_RAISE(const Column value,
                          EvaluateWhere(condition, batch, kept->bits(), moment));
    *kept &= Mask::Where(value, batch.rows, true);
  }
  return Status::OK();
}

}  // namespace

Result<Batch> KeepRows(const Batch& batch, const Mask& kept, const std::vector<bool>& wanted) {
  Batch out{.rows = kept.Count(), .columns = std::vector<Column>(batch.columns.size())};
  const RowKeeper keeper(kept, out.rows);
  for (size_t i = 0; i < batch.columns.size(); ++i) {
    if (i >= wanted.size() || !wanted[i]) continue;
    Column& column = out.columns[i] = batch.columns[i];
    if (!column.data || column.constant || out.rows == batch.rows) continue;
    ARROW_ASSIGN_OR_RAISE(column.data, keeper.Keep(column.data));
  }
  return out;
}

Result<Batch> Filter(const Bound& condition, const Batch& batch, const std::vector<bool>& wanted,
                     const Moment& moment) {
  Mask kept(batch.rows, true);
  ARROW_RETURN_NOT_OK(Narrow(condition, batch, moment, &kept));
  return KeepRows(batch, kept, wanted);
}

}  // namespace ingate::expr
