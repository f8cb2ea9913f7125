#include "ingate/parquet/leaf.h"

#include <algorithm>
#include <array>

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/util/bit_run_reader.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/bitmap_ops.h>
#include <fmt/format.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

using arrow::ArrayData;
using arrow::bit_util::GetBit;

constexpr size_t kPageValues = 16 * 1024;
constexpr size_t kPageBytes = 256 * 1024;

/// Elements of an array, or its only element over and over.
struct Range {
  const ArrayData& data;
  int64_t start;
  int64_t count;
  bool constant;
};

/// Writes each bit as a 0 or 1 of its own.
template <typename T>
void SpreadBits(const uint8_t* bits, int64_t start, int64_t count, T* out) {
  static constexpr auto kSpread = [] {
    std::array<std::array<T, 8>, 256> table{};
    for (int byte = 0; byte < 256; ++byte) {
      for (int bit = 0; bit < 8; ++bit) table[byte][bit] = (byte >> bit) & 1;
    }
    return table;
  }();
  int64_t i = 0;
  for (; i < count && (start + i) % 8 != 0; ++i) out[i] = GetBit(bits, start + i);
  for (const uint8_t* byte = bits + ((start + i) / 8); i + 8 <= count; i += 8) {
    std::memcpy(out + i, kSpread[*byte++].data(), 8 * sizeof(T));
  }
  for (; i < count; ++i) out[i] = GetBit(bits, start + i);
}

/// Returns how many of the range's values are present.
int64_t AppendLevels(const Range& range, Levels* levels) {
  const uint8_t* validity = ValidityOf(range.data);
  const int64_t first_bit = range.data.offset + range.start;
  int64_t present = range.count;
  if (range.constant) {
    if (IsNullAt(range.data, 0)) present = 0;
  } else if (validity != nullptr) {
    present = arrow::internal::CountSetBits(validity, first_bit, range.count);
  }

  const size_t before = levels->count;
  levels->count += range.count;
  Scratch<uint32_t>& definitions = levels->definitions;
  if (present == range.count && definitions.empty()) return present;

  const size_t filled = definitions.size();
  definitions.Resize(levels->count);
  std::fill(definitions.data() + filled, definitions.data() + before, 1);
  if (present == 0 || present == range.count) {
    std::fill_n(definitions.data() + before, range.count, present == 0 ? 0 : 1);
  } else {
    SpreadBits(validity, first_bit, range.count, definitions.data() + before);
  }
  return present;
}

/// Converts elements that lie `stride` apart: the low part of a decimal is its narrow form.
template <typename From, size_t stride = sizeof(From), typename T>
void Convert(const ArrayData& data, int64_t start, int64_t count, T* out) {
  const uint8_t* from = data.buffers[1]->data() + ((data.offset + start) * stride);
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

/// `present` has a 0 or 1 for each element, or is null if all are present.
template <typename T>
void AppendValues(const Range& range, const uint32_t* present, Scratch<T>* values) {
  T* out = values->Extend(range.count);
  CopyElements(range.data, range.start, range.constant ? 1 : range.count, out);
  if (range.constant) std::fill_n(out + 1, range.count - 1, out[0]);
  int64_t kept = range.count;
  if (present != nullptr) {
    kept = 0;
    for (int64_t i = 0; i < range.count; ++i) {
      out[kept] = out[i];
      kept += present[i];
    }
  }
  values->Resize(values->size() + kept);
}

void AppendValues(const Range& range, const uint32_t* present, Strings* values) {
  const char* bytes = range.data.GetValues<char>(2, 0);
  const int32_t* offsets = range.data.GetValues<int32_t>(1) + range.start;
  if (range.constant) {
    for (int64_t i = 0; i < range.count; ++i) values->Append(bytes, offsets, 1);
  } else if (present == nullptr) {
    values->Append(bytes, offsets, range.count);
  } else {
    arrow::internal::VisitSetBitRunsVoid(
        ValidityOf(range.data), range.data.offset + range.start, range.count,
        [&](int64_t start, int64_t count) { values->Append(bytes, offsets + start, count); });
  }
}

/// How many of the range's strings it takes to fill `room` bytes, or all of them.
int64_t StringsToFill(const Range& range, int64_t room) {
  const int32_t* offsets = range.data.GetValues<int32_t>(1) + range.start;
  if (range.constant) {
    return std::min(range.count, 1 + (room / std::max(offsets[1] - offsets[0], 1)));
  }
  if (offsets[range.count] - offsets[0] <= room) return range.count;
  return std::lower_bound(offsets + 1, offsets + range.count, offsets[0] + room) - offsets;
}

}  // namespace

Result<Leaf> LeafOf(const arrow::Field& field, int column) {
  const auto stored_as = [&](Storage storage, int decimal_width = 0) {
    return Leaf{.name = field.name(),
                .column = column,
                .storage = storage,
                .max_definition = field.nullable() ? 1U : 0U,
                .decimal_width = decimal_width,
                .is_text = field.type()->id() == arrow::Type::STRING};
  };
  const arrow::DataType& type = *field.type();
  switch (type.id()) {
    case arrow::Type::BOOL:
      return stored_as(Storage::kBoolean);
    case arrow::Type::INT8:
    case arrow::Type::INT16:
    case arrow::Type::INT32:
    case arrow::Type::DATE32:
      return stored_as(Storage::kInt32);
    case arrow::Type::INT64:
      return stored_as(Storage::kInt64);
    case arrow::Type::TIMESTAMP:
      if (static_cast<const arrow::TimestampType&>(type).unit() != arrow::TimeUnit::MICRO) break;
      return stored_as(Storage::kInt64);
    case arrow::Type::FLOAT:
      return stored_as(Storage::kFloat);
    case arrow::Type::DOUBLE:
      return stored_as(Storage::kDouble);
    case arrow::Type::DECIMAL128: {
      const int precision = static_cast<const arrow::DecimalType&>(type).precision();
      if (precision <= 9) return stored_as(Storage::kInt32);
      if (precision <= 18) return stored_as(Storage::kInt64);
      return stored_as(Storage::kWideDecimal, arrow::DecimalType::DecimalSize(precision));
    }
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      return stored_as(Storage::kStrings);
    default:
      break;
  }
  return UsageError("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
                    fmt::format("Column {} has the type {}, which cannot be written as Parquet. "
                                "Declare it as STRING, or leave it out.",
                                Quoted(field.name()), Printable(type.ToString(), 80)));
}

template <typename Values>
void LeafReader::Next(Levels* levels, Values* values) {
  levels->count = 0;
  levels->definitions.Clear();
  values->Clear();
  // Nulls leave a page short of its mark; topping it up exactly would take ever smaller steps.
  while (!done() && values->size() < kPageValues - (kPageValues / 8) &&
         values->span().size_bytes() < kPageBytes) {
    const Slice& slice = slices_.front();
    const Column& column = slice.column(column_);
    const int64_t rows = rows_ == Rows::kAll ? slice.rows : 1;
    Range range{.data = *column.data,
                .start = column.constant ? 0 : slice.offset + rows_read_,
                .count = std::min<int64_t>(rows - rows_read_, kPageValues - values->size()),
                .constant = column.constant};
    if constexpr (std::is_same_v<Values, Strings>) {
      range.count = StringsToFill(range, kPageBytes - values->span().size_bytes());
    }

    const int64_t present = AppendLevels(range, levels);
    if (present == range.count) {
      AppendValues(range, nullptr, values);
    } else if (present > 0) {
      AppendValues(range, &levels->definitions[levels->count - range.count], values);
    }

    rows_read_ += range.count;
    if (rows_read_ == rows) {
      slices_ = slices_.subspan(1);
      rows_read_ = 0;
    }
  }
}

template void LeafReader::Next(Levels*, Scratch<bool>*);
template void LeafReader::Next(Levels*, Scratch<int32_t>*);
template void LeafReader::Next(Levels*, Scratch<int64_t>*);
template void LeafReader::Next(Levels*, Scratch<float>*);
template void LeafReader::Next(Levels*, Scratch<double>*);
template void LeafReader::Next(Levels*, Scratch<WideDecimal>*);
template void LeafReader::Next(Levels*, Strings*);

}  // namespace ingate
