#include "ingate/expr/conversions.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "ingate/expr/columns.h"
#include "ingate/expr/decimal.h"
#include "ingate/expr/rows.h"
#include "ingate/value/cast_text.h"
#include "ingate/value/civil.h"

namespace ingate::expr {
namespace {

using arrow::Type;

template <typename Row>
Conversion Each(Row function) {
  return {ByRow(std::move(function)), rows_internal::LoopOf<Row>::kGivesNull};
}

Conversion AsIs() {
  return {[](const Input& input) { return input.args[0].data; }};
}

Conversion ByArrow() {
  return {[](const Input& input) {
    return Convert(input.args[0], input.type).Map([](const Column& column) { return column.data; });
  }};
}

// Cut towards zero.
std::optional<int64_t> LongOf(double value) {
  constexpr double kLimit = 0x1p63;
  if (!(value >= -kLimit && value <= kLimit)) return std::nullopt;
  return value == kLimit ? INT64_MAX : static_cast<int64_t>(value);
}

// Most conversions are written once, from or to BIGINT or DOUBLE, and reach the others in two
// steps.
class Planner {
 public:
  Planner(bool lenient, const TimeZone& zone) : lenient_(lenient), zone_(zone) {}

  Conversion Plan(const TypePtr& from, const TypePtr& to) const {
    if (IsInterval(*from)) return FromInterval(from, to);
    if (from->Equals(*to)) return AsIs();
    if (IsDatetime(*from)) return FromDatetime(from, to);
    if (IsDecimal(*from)) return FromDecimal(DecimalSizeOf(*from).scale, to);
    if (to->id() == Type::BOOL || IsFloating(*to)) return ByArrow();
    if (from->id() == Type::FLOAT) return Via(from, arrow::float64(), to);
    if (from->id() == Type::DOUBLE) return FromDouble(to);
    if (IsIntegral(*to) && (lenient_ || from->bit_width() < to->bit_width())) return ByArrow();
    if (to->id() == Type::BINARY)
      return Then(Plan(from, arrow::int64()), arrow::int64(), Bytes(from->byte_width()));
    if (from->id() == Type::BOOL && IsZoned(*to)) return Then(ByArrow(), arrow::int64(), AsIs());
    return from->id() == Type::INT64 ? FromLong(to) : Via(from, arrow::int64(), to);
  }

 private:
  Conversion Via(const TypePtr& from, const TypePtr& between, const TypePtr& to) const {
    return Then(Plan(from, between), between, Plan(between, to));
  }

  Conversion OnFrom(Conversion first, const TypePtr& between, const TypePtr& to) const {
    return Then(std::move(first), between, Plan(between, to));
  }

  // These never wrap around.
  Conversion ExactlyOnFromLong(Conversion first, const TypePtr& to) const {
    return Planner(false, zone_).OnFrom(std::move(first), arrow::int64(), to);
  }

  static Conversion Bytes(int width) {
    return Each([width](int64_t value, std::string* out) {
      for (int i = width - 1; i >= 0; --i) *out += static_cast<char>(value >> (8 * i));
    });
  }

  // Gives an interval from its months or microseconds as a BIGINT.
  Conversion AsInterval(Conversion amount, const TypePtr& to) const {
    return to->id() == Type::DURATION ? std::move(amount)
                                      : ExactlyOnFromLong(std::move(amount), arrow::int32());
  }

  Conversion FromLong(const TypePtr& to) const {
    if (IsIntegral(*to)) {
      return VisitInteger(
          *to, []<typename T>(T) { return Each([](int64_t value) { return Fitted<T>(value); }); });
    }
    if (IsDecimal(*to)) {
      return Each([size = DecimalSizeOf(*to)](int64_t value) {
        return Rescale(value, size.scale, size.precision);
      });
    }
    if (IsInterval(*to)) {
      const int64_t unit = UnitOf(FieldsOf(*to).last);
      return AsInterval(
          Each([unit](int64_t value) { return Fitted<int64_t>(Int128{value} * unit); }), to);
    }
    return Each([](int64_t seconds) {
      return static_cast<int64_t>(
          std::clamp<Int128>(Int128{seconds} * kMicrosPerSecond, INT64_MIN, INT64_MAX));
    });
  }

  Conversion FromDouble(const TypePtr& to) const {
    if (IsDecimal(*to)) {
      return Each([size = DecimalSizeOf(*to)](double value) { return DecimalOf(value, size); });
    }
    if (IsZoned(*to)) {
      return Each([lenient = lenient_](double seconds) {
        const double micros = seconds * kMicrosPerSecond;
        return LongOf(lenient && std::isfinite(seconds) ? std::clamp(micros, -0x1p63, 0x1p63)
                                                        : micros);
      });
    }
    if (!lenient_)
      return OnFrom(Each([](double value) { return LongOf(value); }), arrow::int64(), to);
    // As in Java, the value stops at the ends of an INT before it wraps into a smaller type.
    const double most = to->id() == Type::INT64 ? 0x1p63 : INT32_MAX;
    return OnFrom(Each([most](double value) {
                    return LongOf(std::clamp(value, -most - 1, most)).value_or(0);
                  }),
                  arrow::int64(), to);
  }

  Conversion FromDecimal(int scale, const TypePtr& to) const {
    if (to->id() == Type::BOOL) return Each([](Int128 value) { return value != 0; });
    if (IsFloating(*to)) {
      return VisitFloating(*to, [scale]<typename T>(T) {
        return Each([scale](Int128 value) { return FloatOf<T>(value, scale); });
      });
    }
    if (IsDecimal(*to)) {
      return Each([scale, size = DecimalSizeOf(*to)](Int128 value) {
        return Rescale(value, size.scale - scale, size.precision);
      });
    }
    if (IsInterval(*to)) {
      const DecimalOperation times{scale, 0, {38, 0}};
      return AsInterval(Each([times, unit = UnitOf(FieldsOf(*to).last)](Int128 value) {
                          const std::optional<Int128> amount = times.Multiply(value, unit);
                          return amount ? Fitted<int64_t>(*amount) : std::nullopt;
                        }),
                        to);
    }
    const int shift = (IsZoned(*to) ? 6 : 0) - scale;
    Conversion whole = Each([shift, wraps = lenient_ || IsZoned(*to)](Int128 value) {
      const auto cut =
          static_cast<Int128>(static_cast<UInt128>(value / PowerOfTen(std::max(-shift, 0))) *
                              PowerOfTen(std::max(shift, 0)));
      return Fitted<int64_t>(wraps ? static_cast<int64_t>(cut) : cut);
    });
    return IsZoned(*to) ? std::move(whole) : OnFrom(std::move(whole), arrow::int64(), to);
  }

  Conversion FromDatetime(const TypePtr& from, const TypePtr& to) const {
    if (from->id() == Type::DATE32) {
      if (!IsDatetime(*to))
        return {[](const Input& input) { return NullArray(input.type, input.rows); }};
      return OnFrom(
          Each([](int32_t days) { return Fitted<int64_t>(Int128{days} * kMicrosPerDay); }),
          TimestampNtz(), to);
    }
    if (IsZoned(*to)) return Each([zone = zone_](int64_t local) { return zone.ToInstant(local); });
    if (to->id() == Type::TIMESTAMP)
      return Each([zone = zone_](int64_t micros) { return zone.ToLocal(micros); });
    if (to->id() == Type::DATE32) {
      return Each([zone = IsZoned(*from) ? zone_ : TimeZone()](int64_t micros) {
        return static_cast<int32_t>(FloorDiv(zone.ToLocal(micros), kMicrosPerDay));
      });
    }
    if (to->id() == Type::BOOL) return OnFrom(AsIs(), arrow::int64(), to);
    if (IsIntegral(*to)) {
      return ExactlyOnFromLong(
          Each([](int64_t micros) { return FloorDiv(micros, kMicrosPerSecond); }), to);
    }
    return OnFrom(
        Each([](int64_t micros) { return static_cast<double>(micros) / kMicrosPerSecond; }),
        arrow::float64(), to);
  }

  Conversion FromInterval(const TypePtr& from, const TypePtr& to) const {
    const Conversion amount =
        from->id() == Type::DURATION ? AsIs() : OnFrom(AsIs(), arrow::int32(), arrow::int64());
    const IntervalField last = FieldsOf(IsInterval(*to) ? *to : *from).last;
    if (last == IntervalField::kSecond && IsDecimal(*to)) {
      return OnFrom(
          Then(amount, arrow::int64(), Each([](int64_t micros) { return Int128{micros}; })),
          arrow::decimal128(19, 6), to);
    }
    const int64_t unit = IsInterval(*to) && last == IntervalField::kSecond ? 1 : UnitOf(last);
    const int64_t back = IsInterval(*to) ? unit : 1;
    Conversion cut = Then(amount, arrow::int64(),
                          Each([unit, back](int64_t value) { return value / unit * back; }));
    return IsInterval(*to) ? AsInterval(std::move(cut), to) : ExactlyOnFromLong(std::move(cut), to);
  }

  bool lenient_;
  TimeZone zone_;
};

}  // namespace

Conversion FindConversion(const TypePtr& from, const TypePtr& to, bool lenient,
                          const TimeZone& zone) {
  if (IsString(*to)) return ToText(from, zone);
  return IsString(*from) ? FromText(to, lenient, zone) : Planner(lenient, zone).Plan(from, to);
}

Conversion Then(Conversion first, TypePtr between, Conversion second) {
  const bool partial = first.partial || second.partial;
  return {[first = std::move(first.compute), between = std::move(between),
           second = std::move(second.compute)](const Input& input) -> Result<ArrayPtr> {
            ARROW_ASSIGN_OR_RAISE(const ArrayPtr data,
                                  first({input.rows, input.args, between, input.moment}));
            const Column middle{Relabel(data, between)};
            return second({input.rows, {&middle, 1}, input.type, input.moment});
          },
          partial};
}

}  // namespace ingate::expr
