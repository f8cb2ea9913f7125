// Eight characters at a time in a 64-bit word, so that a value's length costs no branch. The first
// character is the lowest byte. All text here is padded.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ingate/base/bytes.h"

namespace ingate {

static_assert(std::endian::native == std::endian::little);

using Int128 = __int128_t;
using UInt128 = __uint128_t;

inline constexpr uint64_t kEachByte = 0x0101010101010101;

/// The most digits that always fit in 64 bits.
inline constexpr size_t kMaxWordDigits = 19;

template <typename T, size_t kLastExponent>
inline constexpr auto kPowersOfTen = [] {
  std::array<T, kLastExponent + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }

/// Up to eight characters as a word.
constexpr uint64_t WordOf(std::string_view text) {
  uint64_t word = 0;
  for (size_t i = 0; i < std::min<size_t>(text.size(), 8); ++i) {
    word |= uint64_t{static_cast<uint8_t>(text[i])} << (8 * i);
  }
  return word;
}

/// The eight characters from `at` on, with each digit turned into its value.
inline uint64_t LoadDigits(std::string_view text, size_t at = 0) {
  return LoadUnaligned<uint64_t>(text.data() + at) ^ ('0' * kEachByte);
}

/// The first `count` digits, from 1 to 8, behind leading zeros.
inline uint64_t KeepDigits(uint64_t digits, size_t count) { return digits << (64 - (8 * count)); }

/// The top bit of the first byte that is not a digit, and maybe of later ones.
inline uint64_t NonDigits(uint64_t digits) {
  return ((digits + (0x76 * kEachByte)) | digits) & (0x80 * kEachByte);
}

inline size_t CountLeadingDigits(uint64_t digits) {
  return static_cast<uint32_t>(std::countr_zero(NonDigits(digits))) / 8;
}

/// Byte i becomes the number that digits i and i + 1 spell.
inline uint64_t DigitPairs(uint64_t digits) { return (digits * 10) + (digits >> 8); }

/// The number that eight digits spell.
inline uint64_t NumberOf(uint64_t digits) {
  const uint64_t pairs = DigitPairs(digits) & 0x00FF00FF00FF00FF;
  const uint64_t fours = ((pairs * ((100 << 16) + 1)) >> 16) & 0x0000FFFF0000FFFF;
  return (fours * ((uint64_t{10'000} << 32) + 1)) >> 32;
}

/// Appends text that is nothing but 1 to 16 digits to `number`.
[[gnu::always_inline]] inline bool AppendDigits(std::string_view text, uint64_t* number) {
  uint64_t faults = 0;
  if (text.size() > 8) {
    const uint64_t digits = LoadDigits(text);
    faults = NonDigits(digits);
    *number = (*number * 100'000'000) + NumberOf(digits);
    text.remove_prefix(8);
  }
  const uint64_t digits = KeepDigits(LoadDigits(text), text.size());
  *number = (*number * kPowersOfTen<uint64_t, 8>[text.size()]) + NumberOf(digits);
  return (faults | NonDigits(digits)) == 0;
}

/// Reads `count` digits, if that is 1 to 19. The first eight are in `head` and the rest at `tail`.
[[gnu::always_inline]] inline bool ReadDigits(uint64_t head, const char* tail, size_t count,
                                              uint64_t* number) {
  if (count - 1 < 8) [[likely]] {
    head = KeepDigits(head, count);
    *number = NumberOf(head);
    return NonDigits(head) == 0;
  }
  *number = NumberOf(head);
  return count - 1 < kMaxWordDigits && NonDigits(head) == 0 &&
         AppendDigits({tail, count - 8}, number);
}

/// Reads text that is nothing but 1 to 19 digits.
[[gnu::always_inline]] inline bool ReadDigits(std::string_view text, uint64_t* number) {
  return ReadDigits(LoadDigits(text), text.data() + 8, text.size(), number);
}

/// The number `digits` / 10^`decimals`.
struct PlainDecimal {
  uint64_t digits = 0;
  uint64_t decimals = 0;
};

/// ReadPlainDecimal for text with more than eight digits before the mark.
inline bool ReadLargeDecimal(std::string_view text, char mark, PlainDecimal* out) {
  const size_t point = std::min(8 + CountLeadingDigits(LoadDigits(text, 8)), text.size());
  if (point == text.size() || text[point] != mark) {
    out->decimals = 0;
    return ReadDigits(text, &out->digits);
  }
  out->decimals = text.size() - point - 1;
  return out->decimals > 0 && text.size() - 1 <= kMaxWordDigits &&
         ReadDigits(text.substr(0, point), &out->digits) &&
         AppendDigits(text.substr(point + 1), &out->digits);
}

/// Reads text that is nothing but 1 to 19 digits and at most one decimal mark. May decline some.
[[gnu::always_inline]] inline bool ReadPlainDecimal(std::string_view text, char mark,
                                                    PlainDecimal* out) {
  const char* const data = text.data();
  const uint64_t digits = LoadDigits(text);
  const size_t point = std::min(CountLeadingDigits(digits), text.size());
  const auto marks = static_cast<size_t>(point < text.size());
  if (static_cast<size_t>(data[point] == mark) < marks) [[unlikely]] {
    PlainDecimal large;  // Lets `out` stay in registers.
    if (point < 8 || !ReadLargeDecimal(text, mark, &large)) return false;
    *out = large;
    return true;
  }
  // From the mark on, the digits are taken from one byte further.
  const uint64_t others = NonDigits(digits);
  const uint64_t before = ((others & -others) >> 7) - 1;
  const uint64_t head = (digits & before) | (LoadDigits(text, 1) & ~before);
  const size_t count = text.size() - marks;
  out->decimals = count - point;
  return ReadDigits(head, data + 9, count, &out->digits);
}

/// Removes a minus sign from the front of text that is not empty. Returns 1 if there was one.
inline uint64_t TakeMinus(std::string_view* text) {
  const auto minus = static_cast<uint64_t>(text->front() == '-');
  text->remove_prefix(minus);
  return minus;
}

/// Negates if `minus` is 1, without a branch.
template <typename T>
T WithSign(T magnitude, uint64_t minus) {
  return (magnitude ^ -static_cast<T>(minus)) + static_cast<T>(minus);
}

}  // namespace ingate
