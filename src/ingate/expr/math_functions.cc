#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <fmt/format.h>

#include "ingate/expr/decimal.h"
#include "ingate/expr/rounding.h"
#include "ingate/expr/rows.h"
#include "ingate/schema/schema.h"
#include "ingate/value/format.h"

namespace ingate::expr {
namespace {

using Names = std::span<const std::string>;

template <typename Number>
Status Overflow(std::string_view function, Number value, const arrow::DataType& type) {
  return Refusal("ARITHMETIC_OVERFLOW",
                 fmt::format("{} of {} does not fit in a {}. Cast it to a DECIMAL first.", function,
                             value, ToDdl(type)));
}

// Spark says so of every rounded number.
Bound Nullable(Bound bound) {
  bound.nullable = true;
  return bound;
}

// `exact` gives an Int128, which outside ANSI mode wraps around.
template <typename Exact>
Bound BindInteger(Call& call, Exact exact) {
  const TypePtr type = call.type(0);
  return VisitInteger(*type, [&]<typename T>(T) {
    return RowWise(call, type,
                   [=, ansi = call.settings().ansi, name = call.name()](T value) -> Result<T> {
                     const Int128 result = exact(value);
                     if (ansi && result != static_cast<T>(result))
                       return Overflow(name, int64_t{value}, *type);
                     return static_cast<T>(result);
                   });
  });
}

Result<Bound> BindAbs(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kNumeric}));
  const auto magnitude = [](Int128 value) { return value < 0 ? -value : value; };
  if (IsIntegral(*call.type(0))) return BindInteger(call, magnitude);
  return IsDecimal(*call.type(0)) ? RowWise(call, call.type(0), magnitude)
                                  : call.Arrow(call.type(0), "abs");
}

// There is always room for a carry, as from 9.9 to 10.
Bound BindRoundDecimal(Call& call, int64_t decimals, Rounding rounding) {
  const DecimalSize size = DecimalSizeOf(*call.type(0));
  const int kept = static_cast<int>(std::clamp<int64_t>(decimals, -39, size.scale));
  const int whole = std::max(size.precision - size.scale, -kept) + 1;
  const TypePtr type = BoundedDecimal(whole + std::max(kept, 0), std::max(kept, 0));
  const int dropped = size.scale - kept;
  if (kept >= 0) {
    return RowWise(call, type, [=](Int128 value) { return DropDigits(value, dropped, rounding); });
  }
  return RowWise(call, type, [=](Int128 value) -> Result<Int128> {
    const Int128 rounded = DropDigits(value, dropped, rounding);
    if (rounded == 0) return rounded;
    if (kept > -38 && std::max(rounded, -rounded) < PowerOfTen(38 + kept)) {
      return rounded * PowerOfTen(-kept);
    }
    std::string text;
    AppendDecimal(value, size.scale, &text);
    return Refusal(
        "NUMERIC_VALUE_OUT_OF_RANGE",
        fmt::format("Rounded, {} has more than 38 digits. Cast it to a DOUBLE first.", text));
  });
}

template <typename T>
T RoundFloating(T value, int64_t decimals, Rounding rounding) {
  // Well away from a tie, neither the shortest digits nor the error of scaling can matter.
  if (std::is_same_v<T, double> && decimals >= 0 && decimals <= 15) {
    const double unit = kPowersOfTen<double, 15>[decimals];
    const double scaled = value * unit;
    constexpr double kDropsFraction = 0x1.8p52;
    const double nearest = (scaled + kDropsFraction) - kDropsFraction;
    if (std::abs(scaled) < 0x1p36 && std::abs(scaled - nearest) < 0.4999) [[likely]] {
      return static_cast<T>(nearest / unit);
    }
  }
  if (!std::isfinite(value)) return value;
  const DecimalNumber number = DecimalNumber::Of(value).Rounded(decimals, rounding);
  if (number.scale >= 0) return FloatOf<T>(number.unscaled, static_cast<int>(number.scale));
  return number.To<T>();
}

Result<Bound> BindRounding(Call& call, int64_t decimals, Rounding rounding) {
  call.args.resize(1);
  if (IsDecimal(*call.type(0))) return BindRoundDecimal(call, decimals, rounding);
  if (IsFloating(*call.type(0))) {
    return VisitFloating(*call.type(0), [&]<typename T>(T) {
      return RowWise(call, call.type(0),
                     [=](T value) { return RoundFloating(value, decimals, rounding); });
    });
  }
  return BindInteger(call, [rounding, zeros = std::clamp<int64_t>(-decimals, 0, 20)](Int128 value) {
    return DropDigits(value, zeros, rounding) * PowerOfTen(zeros);
  });
}

template <Rounding kRounding>
Result<Bound> BindRound(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kNumeric, kInt}));
  ARROW_ASSIGN_OR_RAISE(const std::optional<int64_t> decimals, call.ConstantInteger(1));
  ARROW_ASSIGN_OR_RAISE(Bound rounded, BindRounding(call, decimals.value_or(0), kRounding));
  return decimals ? Nullable(std::move(rounded)) : NullOf(rounded.type);
}

// With a scale, any number is taken as a DECIMAL.
template <Rounding kRounding>
Result<Bound> BindFloorOrCeiling(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kNumeric, kInt}));
  const TypePtr type = call.type(0);
  if (call.size() == 2) {
    ARROW_ASSIGN_OR_RAISE(const std::optional<int64_t> decimals, call.ConstantInteger(1));
    if (!decimals)
      return UsageError("NON_FOLDABLE_ARGUMENT", "The scale cannot be NULL. Give a number.");
    const DecimalSize size = DecimalSizeOf(*type);
    ARROW_RETURN_NOT_OK(call.Cast(0, BoundedDecimal(size.precision, size.scale)));
    return BindRound<kRounding>(call);
  }
  if (IsDecimal(*type) && DecimalSizeOf(*type).scale > 0) {
    return Nullable(BindRoundDecimal(call, 0, kRounding));
  }
  if (IsIntegral(*type)) ARROW_RETURN_NOT_OK(call.Cast(0, arrow::int64()));
  if (!IsFloating(*type)) return Nullable(std::move(call.args[0]));
  ARROW_RETURN_NOT_OK(call.Expect({kDouble}));
  const auto whole = [ansi = call.settings().ansi,
                      name = call.name()](double value) -> Result<int64_t> {
    const double rounded = kRounding == Rounding::kFloor ? std::floor(value) : std::ceil(value);
    if (rounded >= -0x1p63 && rounded < 0x1p63) return static_cast<int64_t>(rounded);
    if (std::isnan(value)) return 0;
    if (ansi) return Overflow(name, value, *arrow::int64());
    return value < 0 ? INT64_MIN : INT64_MAX;
  };
  return RowWise(call, arrow::int64(), whole, true);
}

std::string ShowBy(Names args, std::string_view alone, std::string_view with_two) {
  return fmt::format("{}({})", args.size() == 1 ? alone : with_two, fmt::join(args, ", "));
}

template <typename Row>
Result<Bound> BindDoubles(Call& call, Row row, std::optional<bool> nullable = true) {
  ARROW_RETURN_NOT_OK(call.Expect({kDouble}));
  return RowWise(call, arrow::float64(), row, nullable);
}

Result<Bound> BindSqrt(Call& call) {
  return BindDoubles(call, [](double x) { return std::sqrt(x); });
}

Result<Bound> BindExp(Call& call) {
  return BindDoubles(call, [](double x) { return std::exp(x); });
}

Result<Bound> BindSign(Call& call) {
  return BindDoubles(call, [](double x) { return x > 0 ? 1 : (x < 0 ? -1 : x); });
}

// Unlike C, Java has no value for 1 to the power of NaN or infinity.
Result<Bound> BindPow(Call& call) {
  const auto power = [](double base, double exponent) {
    const bool undefined = std::abs(base) == 1 && !std::isfinite(exponent);
    return undefined ? std::numeric_limits<double>::quiet_NaN() : std::pow(base, exponent);
  };
  return BindDoubles(call, power, std::nullopt);
}

double Ln(double x) { return std::log(x); }
double Log10(double x) { return std::log10(x); }
double Log2(double x) { return std::log(x) / std::numbers::ln2; }  // As Spark rounds.

template <double (*kLog)(double)>
Result<Bound> BindLogarithm(Call& call) {
  return BindDoubles(call, [](double x) { return x <= 0 ? std::nullopt : std::optional(kLog(x)); });
}

Result<Bound> BindLog(Call& call) {
  if (call.size() == 1) return BindLogarithm<Ln>(call);
  return BindDoubles(call, [](double base, double x) {
    return base <= 0 || x <= 0 ? std::nullopt : std::optional(Ln(x) / Ln(base));
  });
}

// The operator gives the type, the nulls and the errors. Only a negative remainder is then moved.
Result<Bound> BindPmod(Call& call) {
  ARROW_ASSIGN_OR_RAISE(Bound remainder, call.Invoke("%", call.args));
  const TypePtr type = remainder.type;
  if (!IsNumeric(*type)) return remainder;
  call.args[0] = std::move(remainder);
  if (!IsDecimal(*type)) {
    ARROW_RETURN_NOT_OK(call.Cast(1, type));
    return VisitNumber(*type, [&]<typename T>(T) {
      return RowWise(call, type, [](T rest, T divisor) -> T {
        if constexpr (std::is_integral_v<T>) {
          return rest < 0 && divisor > 0 ? rest + divisor : rest;
        } else {
          return rest < 0 ? std::fmod(rest + divisor, divisor) : rest;
        }
      });
    });
  }
  const DecimalSize size = DecimalSizeOf(*type);
  ARROW_RETURN_NOT_OK(call.Cast(1, BoundedDecimal(38, size.scale)));
  const auto move = [type, size, ansi = call.settings().ansi](
                        Int128 rest, Int128 divisor) -> Result<std::optional<Int128>> {
    if (rest < 0 && divisor > 0) rest += divisor;
    if (rest < PowerOfTen(size.precision)) return std::optional(rest);
    if (!ansi) return std::optional<Int128>();
    return Refusal(
        "NUMERIC_VALUE_OUT_OF_RANGE",
        fmt::format("The result of pmod does not fit in a {}. Cast its first argument to "
                    "a wider DECIMAL.",
                    ToDdl(*type)));
  };
  return RowWise(call, type, move);
}

constexpr Function kFunctions[] = {
    {"abs(col)", BindAbs},
    {"round(col, scale=0)", BindRound<Rounding::kHalfUp>},
    {"bround(col, scale=0)", BindRound<Rounding::kHalfEven>},
    {.signature = "floor(col, scale?)",
     .bind = BindFloorOrCeiling<Rounding::kFloor>,
     .show = [](Names args) { return ShowBy(args, "FLOOR", "floor"); }},
    {.signature = "ceil(col, scale?)",
     .bind = BindFloorOrCeiling<Rounding::kCeiling>,
     .show = [](Names args) { return ShowBy(args, "CEIL", "ceil"); }},
    {"ceiling(col, scale?)", BindFloorOrCeiling<Rounding::kCeiling>},
    {"sqrt(col)", BindSqrt, "SQRT"},
    {"exp(col)", BindExp, "EXP"},
    {"pow(col1, col2)", BindPow, "POWER"},
    {"power(col1, col2)", BindPow, "POWER"},
    {"ln(col)", BindLogarithm<Ln>},
    {.signature = "log(arg1, arg2?)",
     .bind = BindLog,
     .show = [](Names args) { return ShowBy(args, "ln", "LOG"); }},
    {"log10(col)", BindLogarithm<Log10>, "LOG10"},
    {"log2(col)", BindLogarithm<Log2>, "LOG2"},
    {"sign(col)", BindSign},
    {"signum(col)", BindSign, "SIGNUM"},
    {"pmod(dividend, divisor)", BindPmod},
};

}  // namespace

Family MathFunctions() { return kFunctions; }

}  // namespace ingate::expr
