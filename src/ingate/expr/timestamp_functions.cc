// Where dates and timestamps come from and go to: the clock, text, counts since 1970, their parts,
// and other zones.

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/compiled.h"
#include "ingate/expr/decimal.h"
#include "ingate/expr/rows.h"
#include "ingate/value/civil.h"
#include "ingate/value/datetime_printer.h"
#include "ingate/value/digits.h"
#include "ingate/value/layout_cache.h"

namespace ingate::expr {
namespace {

using Text = std::string_view;
using MaybeMicros = std::optional<int64_t>;

constexpr Text kUnixPattern = "yyyy-MM-dd HH:mm:ss";

const TypePtr& DefaultTimestamp(const Call& call) {
  return call.settings().timestamp_ntz ? TimestampNtz() : Timestamp();
}

TimeZone ZoneOf(const TypePtr& type, const Call& call) {
  return IsZoned(*type) ? call.settings().time_zone : TimeZone();
}

// Unless it fails, a function gives null for what it cannot convert.
bool IsNullable(const Call& call, bool fails) {
  return !fails || std::ranges::any_of(call.args, &Bound::nullable);
}

Bound Now(Call& call) {
  const auto now = [](const Input& input) {
    return MapRows(input, [&] { return input.moment.now; });
  };
  return call.Returns(Timestamp(), now, {.nullable = false, .can_fail = false, .timely = true});
}

Result<Bound> BindNow(Call& call) { return Now(call); }

Result<Bound> BindToday(Call& call) {
  return BindCast(Now(call), arrow::date32(), call.settings());
}

Result<Bound> BindLocalNow(Call& call) {
  return BindCast(Now(call), TimestampNtz(), call.settings());
}

struct PatternReader {
  DatetimePattern pattern;
  LayoutCache layouts;
};

// The second argument is the pattern. As in Spark, TIMESTAMP_NTZ ignores an offset in the text.
Result<Bound> BindPatternParse(Call& call, const TypePtr& type, bool fails) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  ARROW_ASSIGN_OR_RAISE(
      auto readers, Compiled<PatternReader>::From(call, 1, [](Text text) -> Result<PatternReader> {
        ARROW_ASSIGN_OR_RAISE(DatetimePattern pattern, DatetimePattern::Compile(text));
        return PatternReader{std::move(pattern), {}};
      }));
  const auto parse = [readers, fails, zoned = IsZoned(*type), zone = ZoneOf(type, call)](
                         PaddedText text, Text pattern) mutable -> Result<MaybeMicros> {
    ARROW_ASSIGN_OR_RAISE(PatternReader * reader, readers.For(pattern));
    WrittenTime time;
    if (!text.empty() && reader->layouts.Match(reader->pattern, text, &time)) [[likely]] {
      const int64_t local = (time.days * kSecondsPerDay) + time.seconds;
      const int32_t offset = zoned && time.has_offset ? time.offset : zone.OffsetAt(local);
      return MaybeMicros(((local - offset) * kMicrosPerSecond) + time.micros);
    }
    if (!fails) return MaybeMicros();
    return Refusal("CANNOT_PARSE_TIMESTAMP",
                   fmt::format("{} is no date or time of the pattern {}. Use try_to_timestamp or "
                               "try_to_date to get NULL instead.",
                               Quoted(text), Quoted(pattern)));
  };
  return RowWise(call, type, parse, IsNullable(call, fails));
}

Result<Bound> BindParse(Call& call, const TypePtr& type, bool tries) {
  const bool to_date = type->id() == arrow::Type::DATE32;
  const arrow::DataType& given = *call.type(0);
  const bool seconds = call.size() == 1 && IsZoned(*type) && IsNumeric(given);
  if (IsDatetime(given) || seconds || call.size() == 1) {
    if (!IsDatetime(given) && !seconds) ARROW_RETURN_NOT_OK(call.Expect({kString}));
    return BindCast(std::move(call.args[0]), type, call.settings(),
                    tries ? std::optional(CastMode::kTry) : std::nullopt);
  }
  ARROW_ASSIGN_OR_RAISE(Bound parsed, BindPatternParse(call, to_date ? Timestamp() : type,
                                                       call.settings().ansi && !tries));
  return BindCast(std::move(parsed), type, call.settings());
}

Result<Bound> BindUnixTimestamp(Call& call) {
  if (call.args.empty()) call.args.push_back(Now(call));
  if (call.size() == 1) call.args.push_back(ConstantOf(kUnixPattern));
  const arrow::DataType& given = *call.type(0);
  if (IsString(given) || IsVoid(given)) {
    ARROW_ASSIGN_OR_RAISE(Bound parsed, BindPatternParse(call, Timestamp(), call.settings().ansi));
    call.args = {std::move(parsed)};
  } else if (!IsDatetime(given)) {
    return call.WrongType(0, "STRING, DATE or TIMESTAMP");
  } else if (given.id() == arrow::Type::DATE32) {
    ARROW_RETURN_NOT_OK(call.Cast(0, Timestamp()));
  }
  call.args.resize(1);
  return RowWise(call, arrow::int64(), [](int64_t micros) { return micros / kMicrosPerSecond; });
}

std::string ShowUnixTimestamp(std::span<const std::string> args) {
  return fmt::format("unix_timestamp({}, {})", args.empty() ? "current_timestamp()" : Text(args[0]),
                     args.size() < 2 ? kUnixPattern : args[1]);
}

Result<Bound> BindDateFormat(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kTimestamp, kString}));
  ARROW_ASSIGN_OR_RAISE(
      auto printers,
      Compiled<DatetimePrinter>::From(call, 1, [zone = call.settings().time_zone](Text pattern) {
        return DatetimePrinter::ForTimestamps(pattern, zone);
      }));
  return RowWise(
      call, arrow::utf8(),
      [printers, buffer = std::string()](int64_t micros, Text pattern) mutable -> Result<Text> {
        ARROW_ASSIGN_OR_RAISE(const DatetimePrinter* printer, printers.For(pattern));
        if (buffer.size() < printer->max_size()) buffer.resize(printer->max_size());
        return Text(buffer.data(), printer->PrintTimestamp(micros, buffer.data()));
      });
}

template <typename Number>
Status TooFar(Number count) {
  return Refusal("DATETIME_OVERFLOW",
                 fmt::format("{} is too far from 1970 for a TIMESTAMP. Check whether it counts "
                             "seconds, milliseconds or microseconds.",
                             count));
}

template <int64_t kUnit>
Result<Bound> BindFromCount(Call& call) {
  if (!IsIntegral(*call.type(0)) && !IsVoid(*call.type(0))) return call.WrongType(0, "an integer");
  ARROW_RETURN_NOT_OK(call.Expect({kLong}));
  return RowWise(call, Timestamp(), [](int64_t count) -> Result<int64_t> {
    int64_t micros = 0;
    if (__builtin_mul_overflow(count, kUnit, &micros)) return TooFar(count);
    return micros;
  });
}

Result<Bound> BindFromDecimalSeconds(Call& call) {
  const int scale = DecimalSizeOf(*call.type(0)).scale;
  const Int128 excess = PowerOfTen(std::max(scale - 6, 0));
  const Int128 unit = kPowersOfTen<int64_t, 6>[std::max(6 - scale, 0)];
  return RowWise(call, Timestamp(), [excess, unit](Int128 seconds) -> Result<int64_t> {
    if (seconds % excess != 0) {
      return Refusal("INVALID_FRACTION_OF_SECOND",
                     "timestamp_seconds takes whole microseconds. Round to 6 decimals first.");
    }
    int64_t micros = 0;
    if (!__builtin_mul_overflow(seconds / excess, unit, &micros)) return micros;
    return TooFar(seconds / excess / (kMicrosPerSecond / unit));
  });
}

Result<Bound> BindFromSeconds(Call& call) {
  if (IsDecimal(*call.type(0))) return BindFromDecimalSeconds(call);
  if (!IsFloating(*call.type(0))) return BindFromCount<kMicrosPerSecond>(call);
  ARROW_RETURN_NOT_OK(call.Expect({kDouble}));
  return RowWise(call, Timestamp(), [](double seconds) -> Result<MaybeMicros> {
    if (!std::isfinite(seconds)) return MaybeMicros();
    if (std::abs(seconds * 1e6) >= 0x1p63) return TooFar(seconds);
    return MaybeMicros(static_cast<int64_t>(seconds * 1e6));
  });
}

Result<Bound> BindFromUnixtime(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kLong, kString}));
  ARROW_ASSIGN_OR_RAISE(call.args[0], call.Invoke("timestamp_seconds", {std::move(call.args[0])}));
  ARROW_ASSIGN_OR_RAISE(Bound text, BindDateFormat(call));
  text.nullable = true;
  return text;
}

template <int64_t kUnit>
Result<Bound> BindToCount(Call& call) {
  if (!IsZoned(*call.type(0)) && !IsVoid(*call.type(0))) return call.WrongType(0, "TIMESTAMP");
  ARROW_RETURN_NOT_OK(call.Expect({kTimestamp}));
  return RowWise(call, arrow::int64(), [](int64_t micros) { return FloorDiv(micros, kUnit); });
}

Result<Bound> BindToDays(Call& call) {
  if (call.type(0)->id() != arrow::Type::DATE32 && !IsVoid(*call.type(0))) {
    return call.WrongType(0, "DATE");
  }
  ARROW_RETURN_NOT_OK(call.Expect({kDate}));
  return RowWise(call, arrow::int32(), [](int32_t days) { return days; });
}

Result<Bound> BindFromDays(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kInt}));
  return RowWise(call, arrow::date32(), [](int32_t days) { return days; });
}

std::optional<int32_t> DaysOf(int32_t year, int32_t month, int32_t day) {
  if (month < 1 || month > 12 || day < 1 || day > DaysInMonth(year, month)) return std::nullopt;
  const int64_t days = ToDays({year, month, day});
  if (days != static_cast<int32_t>(days)) return std::nullopt;
  return static_cast<int32_t>(days);
}

Status NoSuchTime(Text condition, Text written) {
  return Refusal(condition,
                 fmt::format("There is no {}. Set spark.sql.ansi.enabled to false to get "
                             "NULL instead.",
                             written));
}

Result<Bound> BindMakeDate(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kInt}));
  const bool fails = call.settings().ansi;
  const auto make = [fails](int32_t year, int32_t month,
                            int32_t day) -> Result<std::optional<int32_t>> {
    const std::optional<int32_t> days = DaysOf(year, month, day);
    if (days || !fails) return days;
    return NoSuchTime("DATETIME_FIELD_OUT_OF_BOUNDS",
                      fmt::format("{}-{:02}-{:02}", year, month, day));
  };
  return RowWise(call, arrow::date32(), make, IsNullable(call, fails));
}

// Second 60 is the start of the next minute.
Result<Bound> BindMakeTimestamp(Call& call, const TypePtr& type) {
  const bool names_zone = call.size() == 7 && IsZoned(*type);
  if (call.size() == 6) call.args.push_back(ConstantOf("UTC"));
  ARROW_RETURN_NOT_OK(call.Expect({kInt, kInt, kInt, kInt, kInt, kNumeric, kString}));
  ARROW_RETURN_NOT_OK(call.Cast(5, BoundedDecimal(16, 6)));
  ARROW_ASSIGN_OR_RAISE(auto zones, Compiled<TimeZone>::From(call, 6, TimeZone::Find));
  const bool fails = call.settings().ansi;
  const auto make = [zones, names_zone, fails, own_zone = ZoneOf(type, call)](
                        int32_t year, int32_t month, int32_t day, int32_t hour, int32_t minute,
                        Int128 micros, Text zone_id) mutable -> Result<MaybeMicros> {
    ARROW_ASSIGN_OR_RAISE(const TimeZone* named_zone, zones.For(zone_id));
    const std::optional<int32_t> days = DaysOf(year, month, day);
    int32_t seconds = 0;
    int64_t local = 0;
    if (days && SecondsFromClock(hour, minute, 0, &seconds) && micros >= 0 &&
        micros <= 60'000'000 &&
        !__builtin_add_overflow(Int128{(*days * kSecondsPerDay) + seconds} * kMicrosPerSecond,
                                micros, &local)) {
      return MaybeMicros((names_zone ? *named_zone : own_zone).ToInstant(local));
    }
    if (!fails) return MaybeMicros();
    const bool in_leap_second = micros > 60'000'000 && micros < 61'000'000;
    return NoSuchTime(
        in_leap_second ? "INVALID_FRACTION_OF_SECOND" : "DATETIME_FIELD_OUT_OF_BOUNDS",
        fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}", year, month, day, hour, minute,
                    static_cast<double>(micros) / 1e6));
  };
  return RowWise(call, type, make, IsNullable(call, fails));
}

template <auto kShift>
Result<Bound> BindShift(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kTimestamp, kString}));
  ARROW_ASSIGN_OR_RAISE(auto zones, Compiled<TimeZone>::From(call, 1, TimeZone::Find));
  return RowWise(call, Timestamp(), [zones](int64_t micros, Text id) mutable -> Result<int64_t> {
    ARROW_ASSIGN_OR_RAISE(const TimeZone* zone, zones.For(id));
    return (zone->*kShift)(micros);
  });
}

constexpr Function kFunctions[] = {
    {"current_timestamp()", BindNow},
    {"now()", BindNow},
    {"localtimestamp()", BindLocalNow},
    {"current_date()", BindToday},
    {"curdate()", BindToday, "current_date"},
    {"to_date(col, $format?)", [](Call& call) { return BindParse(call, arrow::date32(), false); }},
    {"try_to_date(col, $format?)",
     [](Call& call) { return BindParse(call, arrow::date32(), true); }},
    {"to_timestamp(col, $format?)",
     [](Call& call) { return BindParse(call, DefaultTimestamp(call), false); }},
    {"try_to_timestamp(col, format?)",
     [](Call& call) { return BindParse(call, DefaultTimestamp(call), true); }},
    {"to_timestamp_ltz(timestamp, format?)",
     [](Call& call) { return BindParse(call, Timestamp(), false); }},
    {"to_timestamp_ntz(timestamp, format?)",
     [](Call& call) { return BindParse(call, TimestampNtz(), false); }},
    {"date_format(date, $format)", BindDateFormat},
    {.signature = "unix_timestamp(timestamp?, $format?)",
     .bind = BindUnixTimestamp,
     .show = ShowUnixTimestamp},
    {"to_unix_timestamp(timestamp, format='yyyy-MM-dd HH:mm:ss')", BindUnixTimestamp},
    {"from_unixtime(timestamp, $format='yyyy-MM-dd HH:mm:ss')", BindFromUnixtime},
    {"timestamp_seconds(col)", BindFromSeconds},
    {"timestamp_millis(col)", BindFromCount<1000>},
    {"timestamp_micros(col)", BindFromCount<1>},
    {"unix_seconds(col)", BindToCount<kMicrosPerSecond>},
    {"unix_millis(col)", BindToCount<1000>},
    {"unix_micros(col)", BindToCount<1>},
    {"unix_date(col)", BindToDays},
    {"date_from_unix_date(days)", BindFromDays},
    {"make_date(year, month, day)", BindMakeDate},
    {"make_timestamp(years, months, days, hours, mins, secs, timezone?)",
     [](Call& call) { return BindMakeTimestamp(call, DefaultTimestamp(call)); }},
    {"make_timestamp_ntz(years, months, days, hours, mins, secs)",
     [](Call& call) { return BindMakeTimestamp(call, TimestampNtz()); }},
    {"to_utc_timestamp(timestamp, $tz)", BindShift<&TimeZone::ToInstant>},
    {"from_utc_timestamp(timestamp, $tz)", BindShift<&TimeZone::ToLocal>},
};

}  // namespace

Family TimestampFunctions() { return kFunctions; }

}  // namespace ingate::expr
