// Parquet's encodings of values, other than the dictionary. Each function appends to `out`.
#pragma once

#include <cstdint>
#include <span>

#include "ingate/parquet/values.h"

namespace ingate {

/// Only those that Spark's vectorised reader knows, which rules out BYTE_STREAM_SPLIT.
enum class Encoding : uint8_t { kPlain, kDictionary, kDelta, kDeltaLengths, kDeltaStrings };

template <typename T>
void AppendPlain(std::span<const T> values, Bytes* out) {
  out->Append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}
void AppendPlain(std::span<const bool> values, Bytes* out);
void AppendPlain(StringSpan values, Bytes* out);

/// PLAIN for decimals: the low `width` bytes, most significant first.
void AppendBigEndian(std::span<const WideDecimal> values, int width, Bytes* out);

/// DELTA_BINARY_PACKED.
void AppendDelta(std::span<const int32_t> values, Bytes* out);
void AppendDelta(std::span<const int64_t> values, Bytes* out);

class StringEncoder {
 public:
  // Each appends the lengths and returns the bytes that must follow them, which saves a copy of
  // long text. Those bytes last until the next call.

  /// DELTA_LENGTH_BYTE_ARRAY.
  std::string_view AppendDeltaLengths(StringSpan values, Bytes* out);
  /// DELTA_BYTE_ARRAY: each string leaves out the start that it shares with the one before.
  std::string_view AppendDeltaStrings(StringSpan values, Bytes* out);

 private:
  Scratch<int32_t> shared_lengths_;
  Scratch<int32_t> lengths_;
  Bytes suffixes_;
};

}  // namespace ingate
