// Rounding in decimal digits.
#pragma once

#include <cstdint>
#include <string>

#include "ingate/value/digits.h"

namespace ingate::expr {

enum class Rounding : uint8_t { kHalfUp, kHalfEven, kFloor, kCeiling };

/// `value` divided by ten to the power of `digits`, which is not negative.
Int128 DropDigits(Int128 value, int64_t digits, Rounding rounding);

/// A number as `unscaled` divided by ten to the power of `scale`. Java rounds and prints a double
/// by way of the shortest such number that reads back as it, so 2.675 rounds up.
struct DecimalNumber {
  /// Of a finite value.
  static DecimalNumber Of(double value);

  /// With at most `decimals` of them.
  DecimalNumber Rounded(int64_t decimals, Rounding rounding) const;

  /// The nearest float or double.
  template <typename T>
  T To() const;

  /// Appends the magnitude with exactly `decimals`, which are no fewer than `scale`.
  void AppendMagnitude(int64_t decimals, bool commas, std::string* out) const;

  Int128 unscaled = 0;
  int64_t scale = 0;
};

}  // namespace ingate::expr
