// Integers in as few bits as they need. Every function may scribble on the padding of its output.
#pragma once

#include <cstdint>
#include <span>

#include "ingate/parquet/values.h"

namespace ingate {

inline constexpr size_t kMaxVarintSize = 10;

/// Returns the end of what it wrote.
inline char* PutVarint(uint64_t value, char* out) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

/// Packs `groups` times eight values of at most `width` bits, and returns the end of what it wrote.
char* PackBits(const uint32_t* values, size_t groups, int width, char* out);
char* PackBits(const uint64_t* values, size_t groups, int width, char* out);

/// Parquet's hybrid of runs and bit packing, for levels and dictionary indices.
void AppendHybrid(std::span<const uint16_t> values, int width, Bytes* out);
void AppendHybrid(std::span<const uint32_t> values, int width, Bytes* out);

/// One run of that hybrid.
void AppendRun(uint32_t value, size_t count, int width, Bytes* out);

}  // namespace ingate
