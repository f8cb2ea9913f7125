#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/util/bit_util.h>

#include "ingate/base/bytes.h"

namespace ingate {

/// Consecutive elements of an array.
struct Elements {
  const arrow::ArrayData* data = nullptr;
  int64_t start = 0;
  int64_t count = 0;

  const arrow::DataType& type() const { return *data->type; }

  bool IsNull(int64_t i) const {
    if (data->buffers[0] == nullptr) return type().id() == arrow::Type::NA;
    return !arrow::bit_util::GetBit(data->buffers[0]->data(), data->offset + start + i);
  }

  /// Of a struct.
  Elements Field(int field) const {
    return {data->child_data[field].get(), data->offset + start, count};
  }

  std::vector<Elements> Fields() const {
    std::vector<Elements> fields(data->child_data.size());
    for (int i = 0; i < std::ssize(fields); ++i) fields[i] = Field(i);
    return fields;
  }

  /// Of text, lists or maps, if `count` is not 0.
  const int32_t* offsets() const {
    return data->buffers[1]->data_as<int32_t>() + data->offset + start;
  }

  /// Of lists or maps: what they all hold.
  Elements Items() const {
    if (count == 0) return {data->child_data[0].get(), 0, 0};
    return {data->child_data[0].get(), offsets()[0], offsets()[count] - offsets()[0]};
  }
};

/// A text for each of some rows, all in one buffer.
class Texts {
 public:
  size_t size() const { return spans_.size(); }
  std::string_view operator[](size_t row) const {
    return {bytes_.data() + spans_[row].begin, spans_[row].size};
  }

  /// The texts end to end, unless one was replaced.
  std::string_view joined() const { return bytes_; }

  void Clear() {
    bytes_.clear();
    spans_.Clear();
    ended_ = 0;
  }

  /// The next text is appended to this, and then ended.
  std::string* buffer() { return &bytes_; }
  void End() { EndAt(bytes_.size()); }
  void EndAt(size_t end) {
    spans_.Append({ended_, end - ended_});
    ended_ = end;
  }

  /// Only after the last End. `text` lies elsewhere.
  void Replace(size_t row, std::string_view text) {
    spans_[row] = {bytes_.size(), text.size()};
    bytes_ += text;
  }

  /// Makes the texts padded (see kPadding) until the next change.
  void Pad() { bytes_.reserve(bytes_.size() + kPadding); }

  /// Adds `rows` texts of at most `bytes` in all. `write(row, out)` returns the end of the row's
  /// text, and `out` is padded.
  template <typename Write>
  void Fill(int64_t rows, size_t bytes, const Write& write) {
    bytes_.resize(ended_ + bytes + kPadding);
    char* const begin = bytes_.data();
    char* out = begin + ended_;
    for (int64_t row = 0; row < rows; ++row) {
      out = write(row, out);
      EndAt(out - begin);
    }
    bytes_.resize(ended_);
  }

 private:
  struct Span {
    size_t begin;
    size_t size;
  };

  std::string bytes_;
  Scratch<Span> spans_;
  size_t ended_ = 0;
};

/// Text that goes between values, kept padded.
class Glue {
 public:
  explicit Glue(std::string_view text) { bytes_.Append(text.data(), text.size()); }
  size_t size() const { return bytes_.size(); }
  char* CopyTo(char* out) const { return CopyPadded({bytes_.data(), bytes_.size()}, out); }

 private:
  Scratch<char> bytes_;
};

}  // namespace ingate
