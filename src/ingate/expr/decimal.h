// Arithmetic on the unscaled values of DECIMALs. Results are rounded half away from zero, and are
// unset if they do not fit or the divisor is zero.
#pragma once

#include <cstdint>
#include <optional>

#include "ingate/expr/types.h"
#include "ingate/value/digits.h"

namespace ingate::expr {

inline Int128 PowerOfTen(int exponent) { return kPowersOfTen<Int128, 38>[exponent]; }

/// The value times 10^`shift`, if 128 bits hold that.
std::optional<Int128> Shifted(Int128 value, int shift);

/// The same, in at most `precision` digits.
inline std::optional<Int128> Rescale(Int128 value, int shift, int precision) {
  if (shift != 0) {
    const std::optional<Int128> shifted = Shifted(value, shift);
    if (!shifted) return std::nullopt;
    value = *shifted;
  }
  const Int128 limit = PowerOfTen(precision);
  return value < limit && value > -limit ? value : std::optional<Int128>();
}

/// By the shortest digits that stand for the number, as Java has it.
std::optional<Int128> DecimalOf(double value, DecimalSize size);

/// The nearest float or double.
template <typename T>
T FloatOf(Int128 unscaled, int scale);

struct DecimalOperation {
  std::optional<Int128> Add(Int128 a, Int128 b) const;
  std::optional<Int128> Multiply(Int128 a, Int128 b) const;
  std::optional<Int128> Divide(Int128 a, Int128 b) const;
  std::optional<Int128> Remainder(Int128 a, Int128 b) const;
  /// Cut towards zero.
  std::optional<Int128> Quotient(Int128 a, Int128 b) const;

  int left_scale;
  int right_scale;
  DecimalSize result;
};

}  // namespace ingate::expr
