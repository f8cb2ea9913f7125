#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include <arrow/type_fwd.h>

#include "ingate/base/bytes.h"
#include "ingate/base/error.h"

namespace ingate {

struct RowRange {
  uint32_t begin;
  uint32_t end;
};

/// Among the rows to copy out, one of nulls that no builder holds.
inline constexpr RowRange kNullRow{UINT32_MAX - 1, UINT32_MAX};

/// One column of one block. Its memory is reused from block to block, so it stays in the core's
/// cache; only the rows that are kept are copied out.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(std::shared_ptr<arrow::DataType> type);

  const std::shared_ptr<arrow::DataType>& type() const { return type_; }
  size_t size() const { return width_ > 0 ? bytes_.size() / width_ : offsets_.size() - 1; }
  void Clear();

  /// A struct's fields, an array's elements, or a map's keys and values. They outlive the builder.
  void set_children(std::span<const ColumnBuilder> children) { children_ = children.data(); }
  size_t RowOfChild(size_t index) const;

  /// Adds `count` unset rows to a fixed-width column. A BOOLEAN takes a bool.
  template <typename T>
  T* AddValues(size_t count) {
    T* values = reinterpret_cast<T*>(bytes_.Extend(count * sizeof(T)));
    bytes_.Resize(bytes_.size() + (count * sizeof(T)));
    return values;
  }

  /// Null rows hold zero.
  template <typename T>
  std::span<const T> values() const {
    return {reinterpret_cast<const T*>(bytes_.data()), bytes_.size() / sizeof(T)};
  }

  /// A text column is written in place: add to text(), then end the row.
  Scratch<char>& text() { return bytes_; }
  void EndText() { offsets_.Append(static_cast<int32_t>(bytes_.size())); }

  /// Adds `count` rows to a text or nested column. The caller sets where each one ends, in text()
  /// or among an array's or a map's elements. A struct's fields have a value for each of its rows.
  int32_t* AddTextEnds(size_t count) {
    offsets_.Resize(offsets_.size() + count);
    return offsets_.data() + offsets_.size() - count;
  }

  void AddText(std::string_view text) {
    bytes_.Append(text.data(), text.size());
    EndText();
  }

  std::string_view TextAt(size_t row) const {
    return {bytes_.data() + offsets_[row], bytes_.data() + offsets_[row + 1]};
  }

  /// A row of a column that is not nested.
  std::string_view BytesAt(size_t row) const {
    return width_ > 0 ? std::string_view(bytes_.data() + (row * width_), width_) : TextAt(row);
  }

  /// Rows are marked in ascending order.
  void MarkNull(size_t row) { nulls_.Append(static_cast<uint32_t>(row)); }
  std::span<const uint32_t> nulls() const { return nulls_.span(); }

  void AddNull();

  /// Copies out these rows, which are in ascending order but for kNullRow.
  Result<std::shared_ptr<arrow::ArrayData>> Finish(std::span<const RowRange> rows) const;

  /// Copies out every row.
  Result<std::shared_ptr<arrow::ArrayData>> Finish() const;

 private:
  Status CopyValidity(std::span<const RowRange> rows, arrow::ArrayData* out) const;
  Status CopyBooleans(std::span<const RowRange> rows, arrow::ArrayData* out) const;
  Status CopyValues(std::span<const RowRange> rows, arrow::ArrayData* out) const;
  Status CopyText(std::span<const RowRange> rows, arrow::ArrayData* out) const;
  Status CopyNested(std::span<const RowRange> rows, arrow::ArrayData* out) const;
  Status CopyOffsets(std::span<const RowRange> rows, arrow::ArrayData* out) const;

  std::shared_ptr<arrow::DataType> type_;
  const ColumnBuilder* children_ = nullptr;
  size_t width_;  // 0 for text and nested types
  Scratch<char> bytes_;
  Scratch<int32_t> offsets_;
  Scratch<uint32_t> nulls_;
};

}  // namespace ingate
