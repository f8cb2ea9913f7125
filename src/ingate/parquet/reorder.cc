#include "ingate/parquet/reorder.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/type.h>
#include <arrow/util/bit_run_reader.h>

#include "ingate/parquet/values.h"

namespace ingate {
namespace {

using arrow::ArrayData;

Result<std::shared_ptr<ArrayData>> Take(const std::shared_ptr<ArrayData>& values,
                                        std::span<const uint32_t> rows) {
  const auto indices = ArrayData::Make(arrow::uint32(), std::ssize(rows),
                                       {nullptr, arrow::Buffer::Wrap(rows.data(), rows.size())}, 0);
  ARROW_ASSIGN_OR_RAISE(
      const arrow::Datum taken,
      arrow::compute::Take(values, indices, arrow::compute::TakeOptions::NoBoundsCheck()));
  return taken.array();
}

/// A slice's part of one column.
struct Part {
  const ArrayData& data;
  /// Of its first row, or of the constant.
  int64_t index;
  bool constant;
  std::span<const uint32_t> places;
};

}  // namespace

Result<std::shared_ptr<ArrayData>> Repeat(const std::shared_ptr<ArrayData>& constant,
                                          int64_t rows) {
  return Take(constant, std::vector<uint32_t>(rows));
}

Reorderer::Reorderer(std::span<const Slice> slices, std::span<const uint32_t> places)
    : slices_(slices), places_(places) {
  origins_.Resize(places.size());
  for (uint32_t row = 0; row < places.size(); ++row) origins_[places[row]] = row;
}

template <typename Visitor>
void Reorderer::VisitSlices(int column, Visitor visit) const {
  std::span<const uint32_t> places = places_;
  for (const Slice& slice : slices_) {
    const auto& [data, constant] = slice.column(column);
    visit(Part{*data, constant ? 0 : slice.offset, constant, places.first(slice.rows)});
    places = places.subspan(slice.rows);
  }
}

// Only the clear bits are moved, as nulls are mostly few. An absent bitmap is all set.
Result<Reorderer::BufferPtr> Reorderer::CopyBits(int column, int buffer) const {
  ARROW_ASSIGN_OR_RAISE(BufferPtr bitmap, arrow::AllocateBitmap(std::ssize(places_)));
  uint8_t* out = bitmap->mutable_data();
  std::fill_n(out, bitmap->size(), UINT8_MAX);
  VisitSlices(column, [&](const Part& part) {
    if (part.data.buffers[buffer] == nullptr) return;
    arrow::internal::BitRunReader runs(part.data.buffers[buffer]->data(),
                                       part.data.offset + part.index,
                                       part.constant ? 1 : std::ssize(part.places));
    for (std::span<const uint32_t> left = part.places; !left.empty();) {
      const arrow::internal::BitRun run = runs.NextRun();
      const size_t length = part.constant ? left.size() : run.length;
      if (!run.set) {
        for (const uint32_t place : left.first(length)) arrow::bit_util::ClearBit(out, place);
      }
      left = left.subspan(length);
    }
  });
  return bitmap;
}

// Joining is a plain copy that leaves the values in the cache. Reading them from there in any order
// is quicker than writing to hundreds of places in fresh memory.
template <typename T>
Result<Reorderer::BufferPtr> Reorderer::CopyNumbers(int column) {
  joined_.Clear();
  VisitSlices(column, [&](const Part& part) {
    const char* from = part.data.GetValues<char>(1, (part.data.offset + part.index) * sizeof(T));
    const size_t copies = part.constant ? part.places.size() : 1;
    for (size_t i = 0; i < copies; ++i) {
      joined_.Append(from, part.places.size() / copies * sizeof(T));
    }
  });
  ARROW_ASSIGN_OR_RAISE(BufferPtr values, arrow::AllocateBuffer(std::ssize(joined_)));
  const char* from = joined_.data();
  T* out = values->mutable_data_as<T>();
  for (const size_t row : origins()) *out++ = LoadUnaligned<T>(from + (row * sizeof(T)));
  return values;
}

Status Reorderer::CopyStrings(int column, ArrayData* out) {
  strings_.Clear();
  VisitSlices(column, [&](const Part& part) {
    const int32_t* offsets = part.data.GetValues<int32_t>(1) + part.index;
    const size_t copies = part.constant ? part.places.size() : 1;
    for (size_t i = 0; i < copies; ++i) {
      strings_.Append(part.data.GetValues<char>(2, 0), offsets, part.places.size() / copies);
    }
  });
  const StringSpan joined = strings_.span();
  ARROW_ASSIGN_OR_RAISE(BufferPtr offsets,
                        arrow::AllocateBuffer((joined.size() + 1) * sizeof(int32_t)));
  ARROW_ASSIGN_OR_RAISE(BufferPtr bytes, arrow::AllocateBuffer(joined.size_bytes() + kPadding));
  char* const begin = bytes->mutable_data_as<char>();
  char* end = begin;
  auto* offset = offsets->mutable_data_as<int32_t>();
  *offset = 0;
  for (const uint32_t row : origins()) {
    end = CopyPadded(joined[row], end);
    *++offset = static_cast<int32_t>(end - begin);
  }
  out->buffers.insert(out->buffers.end(), {std::move(offsets), std::move(bytes)});
  return Status::OK();
}

Result<std::shared_ptr<ArrayData>> Reorderer::CopyWithArrow(int column) const {
  arrow::ArrayVector parts;
  for (const Slice& slice : slices_) {
    const auto& [data, constant] = slice.column(column);
    ARROW_ASSIGN_OR_RAISE(const auto part, constant ? Repeat(data, slice.rows)
                                                    : data->Slice(slice.offset, slice.rows));
    parts.push_back(arrow::MakeArray(part));
  }
  ARROW_ASSIGN_OR_RAISE(const auto joined, arrow::Concatenate(parts));
  return Take(joined->data(), origins());
}

Result<std::shared_ptr<ArrayData>> Reorderer::Copy(int column) {
  const auto& type = slices_[0].column(column).data->type;
  const bool is_string = type->id() == arrow::Type::STRING || type->id() == arrow::Type::BINARY;
  const int bits = type->bit_width();
  if (!is_string && bits != 1 && bits != 32 && bits != 64 && bits != 128) {
    return CopyWithArrow(column);
  }
  auto out = ArrayData::Make(type, std::ssize(places_), {nullptr}, 0);
  if (std::ranges::any_of(slices_, [&](const Slice& slice) {
        return ValidityOf(*slice.column(column).data) != nullptr;
      })) {
    ARROW_ASSIGN_OR_RAISE(out->buffers[0], CopyBits(column, 0));
    out->null_count = arrow::kUnknownNullCount;
  }
  if (is_string) {
    ARROW_RETURN_NOT_OK(CopyStrings(column, out.get()));
    return out;
  }
  ARROW_ASSIGN_OR_RAISE(out->buffers.emplace_back(), bits == 1    ? CopyBits(column, 1)
                                                     : bits == 32 ? CopyNumbers<int32_t>(column)
                                                     : bits == 64
                                                         ? CopyNumbers<int64_t>(column)
                                                         : CopyNumbers<WideDecimal>(column));
  return out;
}

}  // namespace ingate
