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

/// Eight characters, with each digit turned into its value.
inline uint64_t LoadDigits(const char* text) {
  return LoadUnaligned<uint64_t>(text) ^ ('0' * kEachByte);
}

/// The first `count` digits, from 1 to 8, behind leading zeros.
inline uint64_t KeepDigits(uint64_t digits, size_t count) { return digits << (64 - (8 * count)); }

/// The top bit of the first byte that is not a digit, and maybe of later ones.
inline uint64_t NonDigits(uint64_t digits) {
  return ((digits + (0x76 * kEachByte)) | digits) & (0x80 * kEachByte);
}

inline size_t CountLeadingDigits(uint64_t digits) {
  return static_cast<size_t>(std::countr_zero(NonDigits(digits))) / 8;
}

/// Byte i becomes the number that digits i and i + 1 spell.
inline uint64_t DigitPairs(uint64_t digits) { return (digits * 10) + (digits >> 8); }

/// The number that eight digits spell.
inline uint64_t NumberOf(uint64_t digits) {
  const uint64_t pairs = DigitPairs(digits) & 0x00FF00FF00FF00FF;
  const uint64_t fours = ((pairs * ((100 << 16) + 1)) >> 16) & 0x0000FFFF0000FFFF;
  return (fours * ((uint64_t{10'000} << 32) + 1)) >> 32;
}

/// Reads text that is nothing but 1 to 19 digits.
inline bool ReadDigits(std::string_view text, uint64_t* number) {
  if (text.size() - 1 >= kMaxWordDigits) return false;
  const size_t head = ((text.size() - 1) % 8) + 1;
  uint64_t digits = KeepDigits(LoadDigits(text.data()), head);
  uint64_t faults = NonDigits(digits);
  *number = NumberOf(digits);
  for (size_t at = head; at < text.size(); at += 8) {
    digits = LoadDigits(text.data() + at);
    faults |= NonDigits(digits);
    *number = (*number * 100'000'000) + NumberOf(digits);
  }
  return faults == 0;
}

/// Eight digits, of which one may have been a decimal mark.
struct MarkedDigits {
  /// Takes out the first byte that is not a digit, and moves those before it up into its place.
  MarkedDigits(uint64_t digits, char mark) {
    const uint64_t others = NonDigits(digits);
    const uint64_t place = (others & -others) >> 7;
    marks = others != 0 ? 1 : 0;
    const uint64_t before = place - marks;
    const uint64_t after = ~((place << 8) - marks);
    const uint64_t wrong_mark = (digits & (place * 0xFF)) ^ (place * (mark ^ '0'));
    digits = ((digits & before) << 8) | (digits & after);
    faults = wrong_mark | (others & (others - 1));
    number = NumberOf(digits);
    decimals = 7 - (std::countr_zero(others | (uint64_t{1} << 63)) / 8);
  }

  uint64_t number;
  uint64_t faults;    ///< Not zero if there was anything but digits and one mark.
  uint64_t marks;     ///< 0 or 1.
  uint64_t decimals;  ///< How many digits followed the mark.
};

/// The number `digits` / 10^`decimals`.
struct PlainDecimal {
  uint64_t digits;
  uint64_t decimals;
};

/// Reads text that is nothing but 1 to 19 digits and at most one decimal mark.
inline bool ReadPlainDecimal(std::string_view text, char mark, PlainDecimal* out) {
  if (text.size() - 1 > kMaxWordDigits) return false;
  const size_t head = ((text.size() - 1) % 8) + 1;
  MarkedDigits all(KeepDigits(LoadDigits(text.data()), head), mark);
  for (size_t at = head; at < text.size(); at += 8) {
    const MarkedDigits next(LoadDigits(text.data() + at), mark);
    all.number = (all.number * (100'000'000 - (next.marks * 90'000'000))) + next.number;
    all.faults |= next.faults | (all.marks & next.marks);
    all.decimals += (8 * all.marks) + next.decimals;
    all.marks |= next.marks;
  }
  *out = {.digits = all.number, .decimals = all.decimals};
  return all.faults == 0 && text.size() - all.marks - 1 < kMaxWordDigits;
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
