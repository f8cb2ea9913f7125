#include "ingate/expr/rounding.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

#include <fmt/format.h>

#include "ingate/expr/decimal.h"
#include "ingate/value/cast_text.h"

namespace ingate::expr {
namespace {

constexpr int kMaxDigits = 38;

template <typename T>
T Divide(T value, T divisor, Rounding rounding) {
  const T quotient = value / divisor;
  const T rest = value < 0 ? -(value % divisor) : value % divisor;
  bool away = false;
  switch (rounding) {
    case Rounding::kHalfUp:
      away = rest >= divisor - rest;
      break;
    case Rounding::kHalfEven:
      away = rest > divisor - rest || (rest == divisor - rest && quotient % 2 != 0);
      break;
    default:
      away = rest != 0 && (value < 0) == (rounding == Rounding::kFloor);
  }
  return away ? quotient + (value < 0 ? -1 : 1) : quotient;
}

}  // namespace

Int128 DropDigits(Int128 value, int64_t digits, Rounding rounding) {
  if (digits <= 18 && value == static_cast<int64_t>(value)) [[likely]] {
    return Divide(static_cast<int64_t>(value), kPowersOfTen<int64_t, 18>[digits], rounding);
  }
  // Every value is then less than half the divisor.
  if (digits > kMaxDigits) return Divide<int>(value < 0 ? -1 : (value > 0 ? 1 : 0), 10, rounding);
  return Divide(value, PowerOfTen(digits), rounding);
}

DecimalNumber DecimalNumber::Of(double value) {
  std::array<char, 32> buffer{};
  const char* end =
      std::to_chars(buffer.begin(), buffer.end(), std::abs(value), std::chars_format::scientific)
          .ptr;
  int64_t digits = 0;
  int64_t count = 0;
  const char* at = buffer.data();
  for (; *at != 'e'; ++at) {
    if (*at == '.') continue;
    digits = (digits * 10) + (*at - '0');
    ++count;
  }
  int exponent = 0;
  std::from_chars(at + (at[1] == '+' ? 2 : 1), end, exponent);
  return {.unscaled = value < 0 ? -digits : digits, .scale = count - 1 - exponent};
}

DecimalNumber DecimalNumber::Rounded(int64_t decimals, Rounding rounding) const {
  if (decimals >= scale) return *this;
  return {.unscaled = DropDigits(unscaled, scale - decimals, rounding), .scale = decimals};
}

template <typename T>
T DecimalNumber::To() const {
  std::array<char, 64> text{};
  return *CastToFloat<T>({text.data(), fmt::format_to(text.data(), "{}e{}", unscaled, -scale)});
}

template float DecimalNumber::To<float>() const;
template double DecimalNumber::To<double>() const;

void DecimalNumber::AppendMagnitude(int64_t decimals, bool commas, std::string* out) const {
  std::array<char, kMaxDigits + 2> buffer{};
  const std::string_view digits(
      buffer.data(), fmt::format_to(buffer.data(), "{}", unscaled < 0 ? -unscaled : unscaled));
  // The ones are at place 0, and the tenths at -1.
  const int64_t first = std::ssize(digits) - 1 - scale;
  for (int64_t place = unscaled == 0 ? 0 : std::max<int64_t>(first, 0); place >= -decimals;
       --place) {
    if (place == -1) *out += '.';
    *out += place <= first && place >= -scale ? digits[first - place] : '0';
    if (commas && place > 0 && place % 3 == 0) *out += ',';
  }
}

}  // namespace ingate::expr
