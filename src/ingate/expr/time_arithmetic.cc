// The operators on dates, timestamps and intervals.

#include <cmath>
#include <utility>

#include "ingate/expr/arithmetic.h"
#include "ingate/expr/coercion.h"
#include "ingate/expr/decimal.h"
#include "ingate/expr/rows.h"
#include "ingate/value/cast_text.h"
#include "ingate/value/civil.h"

namespace ingate::expr {
namespace {

using arrow::Type;

constexpr IntervalFields kDays{IntervalField::kDay, IntervalField::kDay};
constexpr IntervalFields kDayToSecond{IntervalField::kDay, IntervalField::kSecond};
constexpr IntervalFields kYearToMonth{IntervalField::kYear, IntervalField::kMonth};

// Clocks in the new day keep their offset if they can, as in an hour that is repeated.
std::optional<int64_t> OnDay(int64_t micros, int64_t days, const TimeZone& zone) {
  const int64_t offset = zone.ToLocal(micros) - micros;
  const std::optional<int64_t> moved = Fitted<int64_t>(
      (Int128{days} * kMicrosPerDay) + FloorMod(micros + offset, kMicrosPerDay) - offset);
  if (!moved || zone.ToLocal(*moved) - *moved == offset) return moved;
  return zone.ToInstant(*moved + offset);
}

class TimeBinder {
 public:
  TimeBinder(Call& call, Operator op, CastMode mode)
      : call_(call),
        op_(op),
        mode_(mode == CastMode::kTry ? mode : CastMode::kAnsi),
        cast_mode_(mode) {}

  Result<Bound> Bind() {
    const bool commutes = op_ == Operator::kAdd || op_ == Operator::kMultiply;
    const bool swaps = op_ == Operator::kMultiply
                           ? IsInterval(right())
                           : (IsInterval(left()) && !IsInterval(right())) ||
                                 (IsDatetime(right()) && !IsDatetime(left()));
    if (commutes && swaps) std::swap(call_.args[0], call_.args[1]);
    if (IsDatetime(left()) && IsVoid(right())) {
      ARROW_RETURN_NOT_OK(Cast(1, op_ == Operator::kAdd ? Interval(kDayToSecond) : call_.type(0)));
    }

    if (op_ == Operator::kMultiply || op_ == Operator::kDivide) {
      return IsInterval(left()) ? Scale() : WrongOperands(call_);
    }
    if (op_ == Operator::kRemainder) return WrongOperands(call_);
    if (op_ == Operator::kQuotient || IsInterval(left()) ||
        (IsVoid(left()) && IsInterval(right()))) {
      return OfIntervals();
    }
    if (IsInterval(right())) return Move();
    if (left().id() == Type::DATE32 && !IsDatetime(right()) && !IsString(right())) return AddDays();
    return op_ == Operator::kSubtract ? Difference() : WrongOperands(call_);
  }

 private:
  const arrow::DataType& left() const { return *call_.type(0); }
  const arrow::DataType& right() const { return *call_.type(1); }
  int sign() const { return op_ == Operator::kSubtract ? -1 : 1; }

  Status Cast(size_t index, const TypePtr& type) {
    Bound& arg = call_.args[index];
    return BindCast(std::move(arg), type, call_.settings(), cast_mode_).Value(&arg);
  }

  TimeZone ZoneOfLeft() const { return IsZoned(left()) ? call_.settings().time_zone : TimeZone(); }

  Bound Returns(TypePtr type, Compute compute, std::string_view overflow = "DATETIME_OVERFLOW") {
    return Arithmetic(call_, op_, mode_, std::move(type), std::move(compute), overflow);
  }

  Result<Bound> OfIntervals() {
    const TypePtr type = OperandType(call_.type(0), call_.type(1), call_.settings());
    if (!type || !IsInterval(*type)) return WrongOperands(call_);
    ARROW_RETURN_NOT_OK(Cast(0, type));
    ARROW_RETURN_NOT_OK(Cast(1, type));
    if (op_ == Operator::kQuotient) mode_ = cast_mode_;
    return Returns(op_ == Operator::kQuotient ? arrow::int64() : type,
                   IntegerArithmetic(op_, false), "INTERVAL_ARITHMETIC_OVERFLOW");
  }

  Result<Bound> AddDays() {
    if (!IsIntegral(right()) || right().bit_width() > 32) {
      return call_.WrongType(1, "an INT or an INTERVAL");
    }
    ARROW_RETURN_NOT_OK(Cast(1, arrow::int32()));
    return Returns(arrow::date32(), ByRow([sign = sign()](int32_t days, int32_t more) {
                     return Fitted<int32_t>(days + (int64_t{more} * sign));
                   }));
  }

  // Between the times that clocks show, so that a day with a change of clocks is still a day.
  Result<Bound> Difference() {
    TypePtr type = OperandType(call_.type(0), call_.type(1), call_.settings());
    if (!type)
      return call_.WrongType(IsDatetime(left()) ? 1 : 0, "a DATE, a TIMESTAMP or an INTERVAL");
    const bool of_dates = type->id() == Type::DATE32;
    for (size_t i = 0; i < 2; ++i) {
      ARROW_RETURN_NOT_OK(Cast(i, type));
      const bool nullable = call_.args[i].nullable;
      ARROW_RETURN_NOT_OK(Cast(i, TimestampNtz()));
      call_.args[i].nullable = nullable;
    }
    return Returns(Interval(of_dates ? kDays : kDayToSecond),
                   ByRow([](int64_t a, int64_t b) { return Fitted<int64_t>(Int128{a} - b); }));
  }

  Result<Bound> Move() {
    const bool months = right().id() == Type::INTERVAL_MONTHS;
    if (left().id() == Type::DATE32 && (months || FieldsOf(right()) == kDays))
      return MoveDate(months);
    const bool as_text = IsString(left()) && !months;
    if (!IsDatetime(left()) && !as_text) return WrongOperands(call_);
    if (left().id() != Type::TIMESTAMP) ARROW_RETURN_NOT_OK(Cast(0, Timestamp()));
    const TimeZone zone = ZoneOfLeft();
    const auto day_of = [zone](int64_t micros) {
      return FloorDiv(zone.ToLocal(micros), kMicrosPerDay);
    };
    if (months) {
      return Returns(call_.type(0),
                     ByRow([zone, day_of, sign = sign()](int64_t micros, int32_t more) {
                       return OnDay(micros, AddMonths(day_of(micros), int64_t{more} * sign), zone);
                     }));
    }
    // Whole days move the calendar, and only the rest is time that passes.
    Bound moved =
        Returns(call_.type(0), ByRow([zone, day_of, sign = sign()](int64_t micros, int64_t more) {
                  const std::optional<int64_t> day =
                      OnDay(micros, day_of(micros) + (more / kMicrosPerDay * sign), zone);
                  return day ? Fitted<int64_t>(Int128{*day} + (more % kMicrosPerDay * sign)) : day;
                }));
    return as_text ? BindCast(std::move(moved), arrow::utf8(), call_.settings()) : std::move(moved);
  }

  Bound MoveDate(bool months) {
    if (months) {
      return Returns(arrow::date32(), ByRow([sign = sign()](int32_t days, int32_t more) {
                       return Fitted<int32_t>(AddMonths(days, int64_t{more} * sign));
                     }));
    }
    return Returns(arrow::date32(), ByRow([sign = sign()](int32_t days, int64_t more) {
                     return Fitted<int32_t>(days + (more / kMicrosPerDay * sign));
                   }));
  }

  Result<Bound> Scale() {
    const TypePtr number = ImplicitType(call_.type(1), kNumeric, call_.settings());
    if (!number) return call_.WrongType(1, "a number");
    const DecimalSize size = DecimalSizeOf(*number);
    ARROW_RETURN_NOT_OK(Cast(
        1, IsFloating(*number) ? arrow::float64() : BoundedDecimal(size.precision, size.scale)));
    const bool months = left().id() == Type::INTERVAL_MONTHS;
    return Returns(Interval(months ? kYearToMonth : kDayToSecond),
                   months ? Scaling<int32_t>() : Scaling<int64_t>(), "ARITHMETIC_OVERFLOW");
  }

  template <typename T>
  Compute Scaling() const {
    const bool divides = op_ == Operator::kDivide;
    if (IsFloating(right())) {
      return ByRow([divides](T amount, double number) {
        const auto exact = static_cast<double>(amount);
        const double scaled = std::round(divides ? exact / number : exact * number);
        return std::abs(scaled) < 0x1p64 ? Fitted<T>(static_cast<Int128>(scaled)) : std::nullopt;
      });
    }
    const DecimalOperation sizes{0, DecimalSizeOf(right()).scale, {38, 0}};
    return ByRow([divides, sizes](T amount, Int128 number) {
      const auto scaled = divides ? sizes.Divide(amount, number) : sizes.Multiply(amount, number);
      return scaled ? Fitted<T>(*scaled) : std::nullopt;
    });
  }

  Call& call_;
  Operator op_;
  // An overflow is an error even with ANSI off.
  CastMode mode_;
  CastMode cast_mode_;
};

}  // namespace

Result<Bound> BindTimeArithmetic(Call& call, Operator op, CastMode mode) {
  return TimeBinder(call, op, mode).Bind();
}

}  // namespace ingate::expr
