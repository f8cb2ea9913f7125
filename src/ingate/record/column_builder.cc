#include "ingate/record/column_builder.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/bit_util.h>

#include "ingate/base/bits.h"

namespace ingate {
namespace {

size_t WidthOf(const arrow::DataType& type) {
  return type.id() == arrow::Type::BOOL ? sizeof(bool) : std::max(type.byte_width(), 0);
}

template <typename T>
Result<T*> AddBuffer(size_t count, arrow::ArrayData* out) {
  ARROW_ASSIGN_OR_RAISE(auto buffer,
                        arrow::AllocateBuffer(static_cast<int64_t>(count * sizeof(T))));
  return out->buffers.emplace_back(std::move(buffer))->mutable_data_as<T>();
}

}  // namespace

ColumnBuilder::ColumnBuilder(std::shared_ptr<arrow::DataType> type)
    : type_(std::move(type)), width_(WidthOf(*type_)) {
  bytes_.Reserve(0);
  offsets_.Append(0);
}

void ColumnBuilder::Clear() {
  bytes_.Clear();
  offsets_.Resize(1);
  nulls_.Clear();
}

void ColumnBuilder::AddNull() {
  MarkNull(size());
  if (width_ > 0) {
    std::memset(AddValues<char>(width_), 0, width_);
  } else {
    EndText();
  }
}

Result<std::shared_ptr<arrow::ArrayData>> ColumnBuilder::Finish() const {
  const RowRange all{0, static_cast<uint32_t>(size())};
  return Finish({&all, 1});
}

Result<std::shared_ptr<arrow::ArrayData>> ColumnBuilder::Finish(
    std::span<const RowRange> rows) const {
  int64_t length = 0;
  for (const auto [begin, end] : rows) length += end - begin;
  auto out = arrow::ArrayData::Make(type_, length);
  out->buffers.reserve(3);
  ARROW_RETURN_NOT_OK(CopyValidity(rows, out.get()));
  if (type_->id() == arrow::Type::BOOL) {
    ARROW_RETURN_NOT_OK(CopyBooleans(rows, out.get()));
  } else if (arrow::is_nested(type_->id())) {
    ARROW_RETURN_NOT_OK(CopyNested(rows, out.get()));
  } else {
    ARROW_RETURN_NOT_OK(width_ > 0 ? CopyValues(rows, out.get()) : CopyText(rows, out.get()));
  }
  return out;
}

Status ColumnBuilder::CopyValidity(std::span<const RowRange> rows, arrow::ArrayData* out) const {
  uint8_t* bits = nullptr;
  int64_t null_count = 0;
  size_t next = 0;
  uint32_t kept = 0;
  if (!nulls_.empty() || std::ranges::count(rows, kNullRow.begin, &RowRange::begin) > 0) {
    const size_t size = arrow::bit_util::BytesForBits(out->length);
    ARROW_ASSIGN_OR_RAISE(bits, AddBuffer<uint8_t>(size, out));
    std::memset(bits, 0xFF, size);
  }
  for (const auto [begin, end] : rows) {
    if (begin == kNullRow.begin) {
      arrow::bit_util::ClearBit(bits, kept++);
      ++null_count;
      continue;
    }
    for (; next < nulls_.size() && nulls_[next] < end; ++next) {
      if (nulls_[next] < begin) continue;
      arrow::bit_util::ClearBit(bits, kept + nulls_[next] - begin);
      ++null_count;
    }
    kept += end - begin;
  }
  if (null_count == 0) out->buffers = {nullptr};
  out->null_count = null_count;
  return Status::OK();
}

Status ColumnBuilder::CopyBooleans(std::span<const RowRange> rows, arrow::ArrayData* out) const {
  const size_t size = arrow::bit_util::BytesForBits(out->length) + sizeof(uint16_t);
  ARROW_ASSIGN_OR_RAISE(uint8_t* bits, AddBuffer<uint8_t>(size, out));
  std::memset(bits, 0, size);
  size_t at = 0;
  for (const auto [begin, end] : rows) {
    if (begin == kNullRow.begin) {
      ++at;
      continue;
    }
    for (size_t row = begin; row < end; row += 8) {
      const size_t count = std::min<size_t>(8, end - row);
      const uint64_t values = LoadUnaligned<uint64_t>(&bytes_[row]) << (64 - (8 * count));
      const uint64_t packed = uint64_t{PackBooleans(values)} >> (8 - count) << (at % 8);
      bits[at / 8] |= packed;
      bits[(at / 8) + 1] = packed >> 8;
      at += count;
    }
  }
  return Status::OK();
}

Status ColumnBuilder::CopyValues(std::span<const RowRange> rows, arrow::ArrayData* out) const {
  ARROW_ASSIGN_OR_RAISE(char* to, AddBuffer<char>(out->length * width_, out));
  for (const auto [begin, end] : rows) {
    to = begin == kNullRow.begin ? std::fill_n(to, width_, 0)
                                 : std::copy_n(&bytes_[begin * width_], (end - begin) * width_, to);
  }
  return Status::OK();
}

Status ColumnBuilder::CopyOffsets(std::span<const RowRange> rows, arrow::ArrayData* out) const {
  ARROW_ASSIGN_OR_RAISE(int32_t* offsets, AddBuffer<int32_t>(out->length + 1, out));
  *offsets = 0;
  for (const auto [begin, end] : rows) {
    if (begin == kNullRow.begin) {
      offsets[1] = offsets[0];
      ++offsets;
      continue;
    }
    const int32_t shift = offsets_[begin] - *offsets;
    std::transform(&offsets_[begin + 1], &offsets_[end + 1], offsets + 1,
                   [shift](int32_t offset) { return offset - shift; });
    offsets += end - begin;
  }
  return Status::OK();
}

Status ColumnBuilder::CopyText(std::span<const RowRange> rows, arrow::ArrayData* out) const {
  ARROW_RETURN_NOT_OK(CopyOffsets(rows, out));
  ARROW_ASSIGN_OR_RAISE(char* to, AddBuffer<char>(out->GetValues<int32_t>(1)[out->length], out));
  for (const auto [begin, end] : rows) {
    if (begin == kNullRow.begin) continue;
    to = std::copy(&bytes_[offsets_[begin]], &bytes_[offsets_[end]], to);
  }
  return Status::OK();
}

Status ColumnBuilder::CopyNested(std::span<const RowRange> rows, arrow::ArrayData* out) const {
  std::vector<RowRange> elements;
  if (type_->id() != arrow::Type::STRUCT) {
    ARROW_RETURN_NOT_OK(CopyOffsets(rows, out));
    for (const auto [begin, end] : rows) {
      if (begin == kNullRow.begin) continue;
      elements.push_back(
          {static_cast<uint32_t>(offsets_[begin]), static_cast<uint32_t>(offsets_[end])});
    }
    rows = elements;
  }
  if (type_->id() == arrow::Type::MAP) {
    const int64_t entries = out->GetValues<int32_t>(1)[out->length];
    out = out->child_data
              .emplace_back(arrow::ArrayData::Make(type_->field(0)->type(), entries, {nullptr}, 0))
              .get();
  }
  for (const ColumnBuilder& child : std::span(children_, out->type->num_fields())) {
    ARROW_ASSIGN_OR_RAISE(out->child_data.emplace_back(), child.Finish(rows));
  }
  return Status::OK();
}

size_t ColumnBuilder::RowOfChild(size_t index) const {
  if (type_->id() == arrow::Type::STRUCT) return index;
  const std::span<const int32_t> ends = offsets_.span().subspan(1);
  return std::ranges::upper_bound(ends, static_cast<int32_t>(index)) - ends.begin();
}

}  // namespace ingate
