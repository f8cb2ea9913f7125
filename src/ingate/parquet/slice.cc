#include "ingate/parquet/slice.h"

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/bit_util.h>

namespace ingate {

int64_t MeasureRows(const Batch& batch, int64_t offset, int64_t rows) {
  // An ArrayData and its buffers, which are all that a batch of a few rows weighs.
  constexpr int64_t kColumnOverhead = 384;
  int64_t bytes = kColumnOverhead * std::ssize(batch.columns) * rows / batch.rows;
  for (const Column& column : batch.columns) {
    if (column.constant) continue;
    const arrow::ArrayData& data = *column.data;
    if (arrow::is_binary_like(data.type->id())) {
      const int32_t* offsets = data.GetValues<int32_t>(1) + offset;
      bytes += (rows * int64_t{sizeof(int32_t)}) + offsets[rows] - offsets[0];
    } else {
      bytes += rows * data.type->bit_width() / 8;
    }
  }
  return bytes;
}

const uint8_t* ValidityOf(const arrow::ArrayData& data) {
  return data.MayHaveNulls() ? data.buffers[0]->data() : nullptr;
}

bool IsNullAt(const arrow::ArrayData& data, int64_t index) {
  const uint8_t* validity = ValidityOf(data);
  return validity != nullptr && !arrow::bit_util::GetBit(validity, data.offset + index);
}

}  // namespace ingate
