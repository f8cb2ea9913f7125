#include "ingate/parquet/slice.h"

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/bit_util.h>

namespace ingate {
namespace {

// An ArrayData and its buffers, which are all that a batch of a few rows weighs.
constexpr int64_t kArrayOverhead = 384;

/// Also counts the arrays below this one.
int64_t MeasureElements(const arrow::ArrayData& data, int64_t start, int64_t count,
                        int64_t* arrays) {
  const arrow::Type::type type = data.type->id();
  int64_t bytes = 0;
  if (type == arrow::Type::STRUCT || type == arrow::Type::NA) {
    start += data.offset;
    bytes = count / 8;
  } else if (arrow::is_fixed_width(type)) {
    return count * data.type->bit_width() / 8;
  } else if (count > 0) {
    const int32_t* offsets = data.GetValues<int32_t>(1) + start;
    bytes = count * int64_t{sizeof(int32_t)};
    start = offsets[0];
    count = offsets[count] - offsets[0];
    if (arrow::is_binary_like(type)) return bytes + count;
  }
  *arrays += std::ssize(data.child_data);
  for (const auto& child : data.child_data) bytes += MeasureElements(*child, start, count, arrays);
  return bytes;
}

}  // namespace

int64_t MeasureRows(const Batch& batch, int64_t offset, int64_t rows) {
  int64_t arrays = std::ssize(batch.columns);
  int64_t bytes = 0;
  for (const Column& column : batch.columns) {
    if (!column.constant) bytes += MeasureElements(*column.data, offset, rows, &arrays);
  }
  return bytes + (kArrayOverhead * arrays * rows / batch.rows);
}

const uint8_t* ValidityOf(const arrow::ArrayData& data) {
  return data.MayHaveNulls() ? data.buffers[0]->data() : nullptr;
}

bool IsNullAt(const arrow::ArrayData& data, int64_t index) {
  const uint8_t* validity = ValidityOf(data);
  return validity != nullptr && !arrow::bit_util::GetBit(validity, data.offset + index);
}

}  // namespace ingate
