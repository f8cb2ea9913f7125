// Text to BOOLEAN, the integers, FLOAT, DOUBLE and DECIMAL. See fit.h for what the parsers share.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "ingate/base/bytes.h"
#include "ingate/value/digits.h"
#include "ingate/value/fit.h"

namespace ingate {

/// Thousands marks count only in strict groups, so that "12,50" is never 1250: one to three digits
/// with no leading zero, then threes, with one kind of mark. Commas may also group as in 12,34,567.
struct NumberFormat {
  char decimal_mark = '.';  ///< A point or a comma.
  bool grouped = false;     ///< The other of the two may mark thousands.
  bool spaced = false;      ///< So may a space, U+00A0, U+202F, an apostrophe or U+2019.
  std::string nan = "NaN";
  std::string positive_infinity = "Inf";
  std::string negative_infinity = "-Inf";
};

/// "true" and "false", in any letter case.
class BooleanParser {
 public:
  using Value = bool;

  static bool ParseCommon(std::string_view padded_text, bool* out) {
    const uint64_t lower = LoadUnaligned<uint64_t>(padded_text.data()) | (0x20 * kEachByte);
    const uint64_t is_false = padded_text.size() - 4;
    if (is_false > 1) return false;
    constexpr uint64_t kTrue = WordOf("true") << 32;
    constexpr uint64_t kFalse = WordOf("false") << 24;
    *out = is_false == 0;
    return lower << (32 - (8 * is_false)) == kTrue + (is_false * (kFalse - kTrue));
  }

  static Fit Parse(std::string_view text, bool* out);
};

/// For int8_t, int16_t, int32_t and int64_t. A sign and digits; "1.0" is not an integer.
template <typename T>
class IntegerParser {
 public:
  using Value = T;

  explicit IntegerParser(NumberFormat format = {}) : format_(std::move(format)) {}

  [[gnu::always_inline]] bool ParseCommon(std::string_view padded_text, T* out) const {
    const uint64_t minus = TakeMinus(&padded_text);
    uint64_t magnitude = 0;
    if (!ReadDigits(padded_text, &magnitude)) return false;
    *out = static_cast<T>(WithSign(magnitude, minus));
    return magnitude <= kLargest + minus;
  }

  Fit Parse(std::string_view text, T* out) const;

 private:
  static constexpr uint64_t kLargest = std::numeric_limits<T>::max();

  NumberFormat format_;
};

/// For float and double, correctly rounded. As in Java, spaces around the number are ignored, and
/// "NaN" and "Infinity" are read whatever the format's own words are.
template <typename T>
class FloatParser {
 public:
  using Value = T;

  explicit FloatParser(NumberFormat format = {});

  [[gnu::always_inline]] bool ParseCommon(std::string_view padded_text, T* out) const {
    const uint64_t minus = TakeMinus(&padded_text);
    PlainDecimal number;
    if (!ReadPlainDecimal(padded_text, format_.decimal_mark, &number)) return false;
    using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
    const auto sign = static_cast<Bits>(minus << ((8 * sizeof(T)) - 1));
    *out = std::bit_cast<T>(std::bit_cast<Bits>(Nearest(number)) | sign);
    return !has_numeric_word_;
  }

  Fit Parse(std::string_view text, T* out) const;

 private:
  static T Nearest(PlainDecimal number) {
    if (number.digits > uint64_t{1} << 53) return NearestByLongDivision(number);
    // Both operands are exact, so the division rounds once.
    const double quotient = static_cast<double>(static_cast<int64_t>(number.digits)) /
                            kPowersOfTen<double, kMaxWordDigits>[number.decimals];
    if constexpr (std::is_same_v<T, float>) {
      // Rounding a second time errs only from halfway between two floats.
      const bool halfway = (std::bit_cast<uint64_t>(quotient) & 0x1FFFFFFF) == 0x10000000;
      if (halfway) return NearestByLongDivision(number);
    }
    return static_cast<T>(quotient);
  }

  static T NearestByLongDivision(PlainDecimal number);

  NumberFormat format_;
  bool has_numeric_word_ = false;  // Such as -999 for NaN.
};

/// Gives the unscaled value. Never rounds.
class DecimalParser {
 public:
  using Value = Int128;

  static constexpr int kMaxPrecision = 38;

  /// Needs 0 <= scale <= precision <= 38.
  DecimalParser(int precision, int scale, NumberFormat format = {});

  [[gnu::always_inline]] bool ParseCommon(std::string_view padded_text, Int128* out) const {
    const uint64_t minus = TakeMinus(&padded_text);
    PlainDecimal number;
    if (!ReadPlainDecimal(padded_text, format_.decimal_mark, &number)) return false;
    if (number.digits >= limits_[number.decimals]) return false;
    *out = Int128{WithSign(static_cast<int64_t>(number.digits), minus)} *
           kPowersOfTen<int64_t, kMaxShift>[scale_ - number.decimals];
    return true;
  }

  Fit Parse(std::string_view text, Int128* out) const;

 private:
  static constexpr int kMaxShift = 18;

  int precision_;
  int scale_;
  NumberFormat format_;
  // For each count of decimals, the digits below which the fast path applies.
  std::array<uint64_t, kMaxWordDigits + 1> limits_{};
};

}  // namespace ingate
