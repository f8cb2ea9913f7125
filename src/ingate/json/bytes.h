// Sixteen bytes at a time. JSON's tokens are short, so the vectors that every x86-64 and Arm CPU
// has are enough, and they need no dispatch. All text here is padded and ends in a NUL.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ingate/base/bytes.h"
#include "ingate/value/digits.h"

namespace ingate::json {

using Bytes16 = uint8_t __attribute__((vector_size(16)));
using Marks16 = int8_t __attribute__((vector_size(16)));

/// The index of the first marked byte, or 16.
[[gnu::always_inline]] inline size_t FirstMarked(Marks16 marks) {
#if defined(__SSE2__)
  using Chars16 = char __attribute__((vector_size(16)));
  return __builtin_ctz(__builtin_ia32_pmovmskb128(std::bit_cast<Chars16>(marks)) | (1 << 16));
#else
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(marks);
  return (low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
#endif
}

template <typename Mark>
[[gnu::always_inline]] inline const char* FindMarked(const char* at, Mark mark) {
  for (;; at += sizeof(Bytes16)) {
    const size_t first = FirstMarked(mark(LoadUnaligned<Bytes16>(at)));
    if (first < sizeof(Bytes16)) return at + first;
  }
}

/// The first quote, backslash or control character.
[[gnu::always_inline]] inline const char* FindInString(const char* at, uint8_t quote = '"') {
  return FindMarked(at, [quote](Bytes16 b) { return (b == quote) | (b == '\\') | (b < ' '); });
}

/// The first LF or CR, or `end`.
inline const char* FindLineEnd(const char* at, const char* end) {
  for (;; ++at) {
    at = FindMarked(at, [](Bytes16 b) { return (b == '\n') | (b == '\r') | (b == 0); });
    if (*at != '\0' || at == end) return at;
  }
}

[[gnu::always_inline]] inline const char* SkipDigits(const char* at) {
  return FindMarked(at, [](Bytes16 b) { return b - '0' > 9; });
}

/// Whether the first `size` bytes, 32 at most, are the same.
[[gnu::always_inline]] inline bool SameStart(const char* a, const char* b, size_t size) {
  const auto same = [&](size_t at) {
    return FirstMarked(LoadUnaligned<Bytes16>(a + at) != LoadUnaligned<Bytes16>(b + at));
  };
  const size_t head = same(0);
  return head >= size || (head == sizeof(Bytes16) && head + same(head) >= size);
}

/// Each LF, CR or CRLF counts once, at its last byte.
inline uint32_t CountLineEnds(const char* at, const char* end) {
  constexpr Bytes16 kPlaces = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  uint32_t count = 0;
  for (; at < end; at += sizeof(Bytes16)) {
    const auto bytes = LoadUnaligned<Bytes16>(at);
    const auto left = static_cast<uint8_t>(std::min<ptrdiff_t>(end - at, sizeof(Bytes16)));
    const Marks16 ends =
        ((bytes == '\n') | ((bytes == '\r') & (LoadUnaligned<Bytes16>(at + 1) != '\n'))) &
        (kPlaces < left) & 1;
    const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(ends);
    count += ((low + high) * kEachByte) >> 56;
  }
  return count;
}

}  // namespace ingate::json
