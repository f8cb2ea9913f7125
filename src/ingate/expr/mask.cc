#include "ingate/expr/mask.h"

#include <algorithm>

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/bitmap_ops.h>

namespace ingate::expr {

Mask::Mask(int64_t rows, bool all) : rows_(rows), words_((rows + 63) / 64, all ? ~uint64_t{0} : 0) {
  if (rows % 64 != 0) words_.back() >>= 64 - (rows % 64);
}

Mask::Mask(int64_t rows, const uint8_t* bits, int64_t offset) : Mask(rows, false) {
  arrow::internal::CopyBitmap(bits, offset, rows, reinterpret_cast<uint8_t*>(words_.data()), 0);
}

Mask Mask::Valid(const Column& column, int64_t rows) {
  const arrow::ArrayData& data = *column.data;
  if (IsVoid(*data.type)) return {rows, false};
  if (column.constant || !data.MayHaveNulls()) return {rows, !column.constant || data.IsValid(0)};
  return {rows, data.buffers[0]->data(), data.offset};
}

Mask Mask::Where(const Column& column, int64_t rows, bool value) {
  const arrow::ArrayData& data = *column.data;
  const auto* bits = data.GetValues<uint8_t>(1, 0);
  const Mask set = column.constant ? Mask(rows, arrow::bit_util::GetBit(bits, data.offset))
                                   : Mask(rows, bits, data.offset);
  Mask found = Valid(column, rows);
  return value ? found &= set : found -= set;
}

Mask& Mask::operator&=(const Mask& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_and());
  return *this;
}

Mask& Mask::operator|=(const Mask& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or());
  return *this;
}

Mask& Mask::operator-=(const Mask& other) {
  std::ranges::transform(words_, other.words_, words_.begin(),
                         [](uint64_t mine, uint64_t theirs) { return mine & ~theirs; });
  return *this;
}

Mask Mask::operator~() const { return Mask(rows_, true) -= *this; }

int64_t Mask::Count() const { return arrow::internal::CountSetBits(bits(), 0, rows_); }

bool Mask::IsEmpty() const {
  return std::ranges::all_of(words_, [](uint64_t word) { return word == 0; });
}

std::shared_ptr<arrow::Buffer> Mask::ToBuffer() const { return arrow::Buffer::FromVector(words_); }

ArrayPtr Mask::ToArray(const Mask* nulls) const {
  const int64_t null_count = nulls != nullptr ? nulls->Count() : 0;
  return arrow::ArrayData::Make(arrow::boolean(), rows_,
                                {null_count > 0 ? (~*nulls).ToBuffer() : nullptr, ToBuffer()},
                                null_count);
}

}  // namespace ingate::expr
