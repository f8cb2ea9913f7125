#include "ingate/parquet/leaf_reader.h"

#include <algorithm>

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/util/bit_run_reader.h>

namespace ingate {
namespace {

using arrow::ArrayData;

constexpr int64_t kPageValues = 16 * 1024;
constexpr int64_t kPageBytes = 256 * 1024;

/// Converts elements that lie `stride` apart: the low part of a decimal is its narrow form.
template <typename From, size_t stride = sizeof(From), typename T>
void Convert(const ArrayData& data, int64_t start, int64_t count, T* out) {
  const uint8_t* from = data.buffers[1]->data() + ((data.offset + start) * stride);
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): a TINYINT is a signed number.
  for (int64_t i = 0; i < count; ++i) out[i] = LoadUnaligned<From>(from + (i * stride));
}

template <typename T>
void CopyElements(const ArrayData& data, int64_t start, int64_t count, T* out) {
  if constexpr (std::is_same_v<T, bool>) {
    SpreadBits(data.buffers[1]->data(), data.offset + start, count, out);
  } else {
    switch (data.type->id()) {
      case arrow::Type::INT8:
        return Convert<int8_t>(data, start, count, out);
      case arrow::Type::INT16:
        return Convert<int16_t>(data, start, count, out);
      case arrow::Type::DECIMAL128:
        return Convert<T, sizeof(WideDecimal)>(data, start, count, out);
      default:
        std::memcpy(out, data.GetValues<T>(1) + start, count * sizeof(T));
    }
  }
}

template <typename T>
void AppendValues(const Selection& selection, Scratch<T>* values) {
  const Range range = selection.range;
  T* out = values->Extend(range.count);
  CopyElements(*range.data, range.start, range.constant ? 1 : range.count, out);
  if (range.constant) std::fill_n(out + 1, range.count - 1, out[0]);
  if (const Level* mask = selection.mask) {
    for (int64_t i = 0, kept = 0; i < range.count; ++i) {
      out[kept] = out[i];
      kept += mask[i];
    }
  }
  values->Resize(values->size() + selection.count);
}

void AppendValues(const Selection& selection, Strings* values) {
  const Range range = selection.range;
  const char* bytes = range.data->GetValues<char>(2, 0);
  const int32_t* offsets = range.data->GetValues<int32_t>(1) + range.start;
  if (range.constant) {
    for (int64_t i = 0; i < range.count; ++i) values->Append(bytes, offsets, 1);
  } else if (selection.mask == nullptr) {
    values->Append(bytes, offsets, range.count);
  } else if (selection.count == CountValid(range)) {
    arrow::internal::VisitSetBitRunsVoid(
        ValidityOf(*range.data), range.data->offset + range.start, range.count,
        [&](int64_t start, int64_t count) { values->Append(bytes, offsets + start, count); });
  } else {
    for (int64_t i = 0; i < range.count; ++i) {
      if (selection.mask[i] != 0) values->Append(bytes, offsets + i, 1);
    }
  }
}

/// What a page still has space for.
struct Room {
  int64_t values;
  int64_t bytes;
};

bool Fills(const Range& rows, const Leaf& leaf, Room room) {
  const Range range = ElementsUnder(rows, leaf);
  if (range.count >= room.values) return true;
  if (range.count == 0 || leaf.storage != Storage::kStrings) return false;
  const int32_t* offsets = range.data->GetValues<int32_t>(1) + range.start;
  if (range.constant) return range.count * (offsets[1] - offsets[0]) >= room.bytes;
  return offsets[range.count] - offsets[0] >= room.bytes;
}

/// The first rows that fill the room, or all of them.
Range RowsToFill(Range rows, const Leaf& leaf, Room room) {
  if (!Fills(rows, leaf, room)) return rows;
  for (int64_t too_few = 0; too_few + 1 < rows.count;) {
    Range fewer = rows;
    fewer.count = (too_few + rows.count) / 2;
    (Fills(fewer, leaf, room) ? rows.count : too_few) = fewer.count;
  }
  return rows;
}

}  // namespace

template <typename Values>
Result<int64_t> LeafReader::Next(Levels* levels, Values* values) {
  levels->count = 0;
  levels->definitions.Clear();
  levels->repetitions.Clear();
  values->Clear();
  int64_t page_rows = 0;
  while (!done()) {
    const Room room{kPageValues - static_cast<int64_t>(values->size()),
                    kPageBytes - static_cast<int64_t>(values->span().size_bytes())};
    // Nulls leave a page short of its mark; topping it up exactly would take ever smaller steps.
    if (room.values <= kPageValues / 8 || room.bytes <= 0) break;

    const Slice& slice = slices_.front();
    const Column& column = slice.column(leaf_.column);
    const int64_t slice_rows = rows_ == Rows::kAll ? slice.rows : 1;
    const Range rows = RowsToFill({.data = column.data.get(),
                                   .start = column.constant ? 0 : slice.offset + rows_read_,
                                   .count = std::min(slice_rows - rows_read_, kPageValues),
                                   .constant = column.constant},
                                  leaf_, room);
    ARROW_ASSIGN_OR_RAISE(const Selection selection, finder_->Append(rows, leaf_, levels));
    if (selection.count > 0) AppendValues(selection, values);

    page_rows += rows.count;
    rows_read_ += rows.count;
    if (rows_read_ == slice_rows) {
      slices_ = slices_.subspan(1);
      rows_read_ = 0;
    }
  }
  return page_rows;
}

template Result<int64_t> LeafReader::Next(Levels*, Scratch<bool>*);
template Result<int64_t> LeafReader::Next(Levels*, Scratch<int32_t>*);
template Result<int64_t> LeafReader::Next(Levels*, Scratch<int64_t>*);
template Result<int64_t> LeafReader::Next(Levels*, Scratch<float>*);
template Result<int64_t> LeafReader::Next(Levels*, Scratch<double>*);
template Result<int64_t> LeafReader::Next(Levels*, Scratch<WideDecimal>*);
template Result<int64_t> LeafReader::Next(Levels*, Strings*);

}  // namespace ingate
