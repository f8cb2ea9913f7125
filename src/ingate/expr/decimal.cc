#include "ingate/expr/decimal.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <arrow/util/basic_decimal.h>

#include "ingate/expr/rounding.h"
#include "ingate/value/cast_text.h"

namespace ingate::expr {
namespace {

// For the few values that 128 bits cannot hold on the way.
using Wide = arrow::BasicDecimal256;

Wide Widened(Int128 value, int shift = 0) {
  const arrow::BasicDecimal128 narrow(static_cast<int64_t>(value >> 64),
                                      static_cast<uint64_t>(value));
  return Wide(narrow).IncreaseScaleBy(shift);
}

std::optional<Int128> Narrowed(const Wide& value, int dropped, int precision) {
  const Wide rounded = value.ReduceScaleBy(dropped);
  if (!rounded.FitsInPrecision(precision)) return std::nullopt;
  const auto words = rounded.little_endian_array();
  return static_cast<Int128>((UInt128{words[1]} << 64) | words[0]);
}

bool Shift(Int128 value, int shift, Int128* out) {
  return shift <= 38 && !__builtin_mul_overflow(value, PowerOfTen(shift), out);
}

Int128 Magnitude(Int128 value) { return value < 0 ? -value : value; }

Int128 RoundedQuotient(Int128 a, Int128 b) {
  const bool small = Magnitude(a) <= INT64_MAX && Magnitude(b) <= INT64_MAX;
  const Int128 quotient = small ? static_cast<int64_t>(a) / static_cast<int64_t>(b) : a / b;
  const Int128 rest = Magnitude(a - (quotient * b));
  if (rest < Magnitude(b) - rest) return quotient;
  return quotient + ((a < 0) == (b < 0) ? 1 : -1);
}

}  // namespace

std::optional<Int128> Shifted(Int128 value, int shift) {
  if (shift < 0) return DropDigits(value, -shift, Rounding::kHalfUp);
  return Shift(value, shift, &value) ? value : std::optional<Int128>();
}

std::optional<Int128> DecimalOf(double value, DecimalSize size) {
  // A product this small errs by less than 0.001, so away from a half it rounds the right way.
  const double scaled = value * kPowersOfTen<double, 38>[size.scale];
  const double nearest = std::nearbyint(scaled);
  if (size.scale <= 22 && std::abs(scaled) < 1e12 && std::abs(scaled - nearest) < 0.49) {
    return Rescale(static_cast<int64_t>(nearest), 0, size.precision);
  }
  if (!std::isfinite(value)) return std::nullopt;
  const DecimalNumber number = DecimalNumber::Of(value);
  return Rescale(number.unscaled, size.scale - static_cast<int>(number.scale), size.precision);
}

template <typename T>
T FloatOf(Int128 unscaled, int scale) {
  // Two exact operands round once.
  constexpr int kExactPowers = std::is_same_v<T, float> ? 10 : 22;
  if (Magnitude(unscaled) >> std::numeric_limits<T>::digits == 0 && scale <= kExactPowers) {
    return static_cast<T>(static_cast<int64_t>(unscaled)) / kPowersOfTen<T, kExactPowers>[scale];
  }
  return DecimalNumber{unscaled, scale}.To<T>();
}

template float FloatOf(Int128 unscaled, int scale);
template double FloatOf(Int128 unscaled, int scale);

std::optional<Int128> DecimalOperation::Add(Int128 a, Int128 b) const {
  const int scale = std::max(left_scale, right_scale);
  Int128 x = 0;
  Int128 y = 0;
  if (Shift(a, scale - left_scale, &x) && Shift(b, scale - right_scale, &y) &&
      !__builtin_add_overflow(x, y, &x)) {
    return Rescale(x, result.scale - scale, result.precision);
  }
  return Narrowed(Widened(a, scale - left_scale) + Widened(b, scale - right_scale),
                  scale - result.scale, result.precision);
}

std::optional<Int128> DecimalOperation::Multiply(Int128 a, Int128 b) const {
  const int dropped = left_scale + right_scale - result.scale;
  if (Int128 product = 0; !__builtin_mul_overflow(a, b, &product)) {
    return Rescale(product, -dropped, result.precision);
  }
  return Narrowed(Widened(a) * Widened(b), dropped, result.precision);
}

std::optional<Int128> DecimalOperation::Divide(Int128 a, Int128 b) const {
  if (b == 0) return std::nullopt;
  const int shift = result.scale + right_scale - left_scale;
  if (Int128 x = 0; Shift(a, shift, &x)) return Rescale(RoundedQuotient(x, b), 0, result.precision);
  // Then the quotient would have more than 38 digits.
  if (CountDigits(a) + shift > Wide::kMaxPrecision) return std::nullopt;
  const Wide half = Widened((a < 0 ? -1 : 1) * (Magnitude(b) / 2));
  return Narrowed((Widened(a, shift) + half) / Widened(b), 0, result.precision);
}

std::optional<Int128> DecimalOperation::Remainder(Int128 a, Int128 b) const {
  if (b == 0) return std::nullopt;
  const int scale = std::max(left_scale, right_scale);
  if (Int128 x = 0, y = 0; Shift(a, scale - left_scale, &x) && Shift(b, scale - right_scale, &y)) {
    return Rescale(x % y, result.scale - scale, result.precision);
  }
  Wide quotient;
  Wide rest;
  Widened(a, scale - left_scale).Divide(Widened(b, scale - right_scale), &quotient, &rest);
  return Narrowed(rest, scale - result.scale, result.precision);
}

std::optional<Int128> DecimalOperation::Quotient(Int128 a, Int128 b) const {
  if (b == 0) return std::nullopt;
  return Narrowed(Widened(a, right_scale) / Widened(b, left_scale), 0, result.precision);
}

}  // namespace ingate::expr
