// The parts of dates and timestamps, and arithmetic on the calendar.

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/compiled.h"
#include "ingate/expr/rows.h"
#include "ingate/value/civil.h"
#include "ingate/value/digits.h"
#include "ingate/value/locale.h"

namespace ingate::expr {
namespace {

using Names = std::span<const std::string>;
using Text = std::string_view;

constexpr int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;
constexpr int64_t kMicrosPerHour = 60 * kMicrosPerMinute;

// Whether `word`, in any case, is among those that spaces separate in `spellings`.
bool IsSpelled(Text word, Text spellings) {
  while (!spellings.empty()) {
    const Text spelling = spellings.substr(0, spellings.find(' '));
    if (AsciiEqualsIgnoreCase(word, spelling)) return true;
    spellings.remove_prefix(std::min(spelling.size() + 1, spellings.size()));
  }
  return false;
}

int32_t Year(int32_t days) { return ToCivil(days).year; }
int32_t Quarter(int32_t days) { return (ToCivil(days).month + 2) / 3; }
int32_t Month(int32_t days) { return ToCivil(days).month; }
int32_t Day(int32_t days) { return ToCivil(days).day; }
int32_t DayFromSunday(int32_t days) { return ((Weekday(days) + 1) % 7) + 1; }
int32_t DayFromMonday(int32_t days) { return Weekday(days) + 1; }

// An ISO week belongs to the year of its Thursday.
int64_t Thursday(int64_t days) { return days - Weekday(days) + 3; }
int32_t Week(int32_t days) { return (DayOfYear(Thursday(days)) + 6) / 7; }
int32_t YearOfWeek(int32_t days) { return ToCivil(Thursday(days)).year; }

template <auto kPart>
Result<Bound> BindDatePart(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kDate}));
  return RowWise(call, arrow::int32(), [](int32_t days) { return kPart(days); });
}

Result<TimeZone> ExpectClock(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kAnyTimestamp}));
  return IsZoned(*call.type(0)) ? call.settings().time_zone : TimeZone();
}

template <int64_t kUnit, int64_t kCount>
Result<Bound> BindClockPart(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const TimeZone zone, ExpectClock(call));
  return RowWise(call, arrow::int32(), [zone](int64_t micros) {
    return static_cast<int32_t>(FloorMod(zone.ToLocal(micros), kUnit * kCount) / kUnit);
  });
}

Result<Bound> BindExactSeconds(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const TimeZone zone, ExpectClock(call));
  return RowWise(call, BoundedDecimal(8, 6), [zone](int64_t micros) {
    return Int128{FloorMod(zone.ToLocal(micros), kMicrosPerMinute)};
  });
}

template <Locale::Names Locale::* kNames, auto kNumber>
Result<Bound> BindName(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kDate}));
  return RowWise(call, arrow::utf8(),
                 [names = (EnglishLocale().*kNames).abbreviated](int32_t days) {
                   return Text(names[kNumber(days) - 1]);
                 });
}

struct Part {
  Text spellings;
  Result<Bound> (*bind)(Call&);
};

constexpr auto kParts = std::to_array<Part>({
    {"year y years yr yrs", BindDatePart<Year>},
    {"yearofweek", BindDatePart<YearOfWeek>},
    {"quarter qtr", BindDatePart<Quarter>},
    {"month mon mons months", BindDatePart<Month>},
    {"week w weeks", BindDatePart<Week>},
    {"day d days", BindDatePart<Day>},
    {"dayofweek dow", BindDatePart<DayFromSunday>},
    {"dayofweek_iso dow_iso", BindDatePart<DayFromMonday>},
    {"doy", BindDatePart<DayOfYear>},
    {"hour h hours hr hrs", BindClockPart<kMicrosPerHour, 24>},
    {"minute m min mins minutes", BindClockPart<kMicrosPerMinute, 60>},
    {"second s sec seconds secs", BindExactSeconds},
});

Result<Bound> BindExtract(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString, kAny}));
  ARROW_ASSIGN_OR_RAISE(const std::optional<std::string> field, call.ConstantText(0));
  if (!field) return NullOf(arrow::float64());
  call.args.erase(call.args.begin());
  for (const Part& part : kParts) {
    if (IsSpelled(*field, part.spellings)) return part.bind(call);
  }
  return UsageError(
      "INVALID_EXTRACT_FIELD",
      fmt::format("Cannot extract {}. Give YEAR, YEAROFWEEK, QUARTER, MONTH, WEEK, DAY, "
                  "DOW, DOW_ISO, DOY, HOUR, MINUTE or SECOND.",
                  Quoted(*field)));
}

Result<int32_t> AsDate(int64_t days) {
  if (days == static_cast<int32_t>(days)) [[likely]] {
    return static_cast<int32_t>(days);
  }
  return Refusal("DATETIME_OVERFLOW", fmt::format("A DATE cannot be in the year {}. Check what is "
                                                  "added to it.",
                                                  ToCivil(days).year));
}

template <int64_t kSign>
Result<Bound> BindAddDays(Call& call) {
  const bool wide = call.type(1)->id() == arrow::Type::INT64;
  if (wide || (IsNumeric(*call.type(1)) && !IsIntegral(*call.type(1)))) {
    return call.WrongType(1, "INT, SMALLINT or TINYINT");
  }
  ARROW_RETURN_NOT_OK(call.Expect({kDate, kInt}));
  return RowWise(call, arrow::date32(),
                 [](int32_t days, int32_t count) { return AsDate(days + (kSign * count)); });
}

Result<Bound> BindDateDiff(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kDate}));
  return RowWise(call, arrow::int32(), [](int32_t end, int32_t start) {
    return static_cast<int32_t>(int64_t{end} - start);
  });
}

int64_t MonthsOf(const CivilDate& date) { return (int64_t{date.year} * 12) + date.month - 1; }
int32_t DaysLeft(const CivilDate& date) { return DaysInMonth(date.year, date.month) - date.day; }

Result<Bound> BindAddMonths(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kDate, kInt}));
  return RowWise(call, arrow::date32(), [](int32_t days, int32_t count) {
    CivilDate date = ToCivil(days);
    const int64_t months = MonthsOf(date) + count;
    date.year = static_cast<int32_t>(FloorDiv(months, 12));
    date.month = static_cast<int32_t>(FloorMod(months, 12) + 1);
    return AsDate(ToDays(date) + std::min(DaysLeft(date), 0));
  });
}

Result<Bound> BindLastDay(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kDate}));
  return RowWise(call, arrow::date32(),
                 [](int32_t days) { return AsDate(int64_t{days} + DaysLeft(ToCivil(days))); });
}

// Whole if both are the same day of a month, or its last. Else every month counts as 31 days.
double MonthsBetween(const TimeZone& zone, int64_t end, int64_t start) {
  const auto split = [&](int64_t micros) {
    const int64_t local = zone.ToLocal(micros);
    const int64_t midnight = zone.ToInstant(local - FloorMod(local, kMicrosPerDay));
    return std::pair(ToCivil(FloorDiv(local, kMicrosPerDay)),
                     (micros - midnight) / kMicrosPerSecond);
  };
  const auto [last, last_seconds] = split(end);
  const auto [first, first_seconds] = split(start);
  const auto months = static_cast<double>(MonthsOf(last) - MonthsOf(first));
  if (last.day == first.day || (DaysLeft(last) == 0 && DaysLeft(first) == 0)) return months;
  const int64_t seconds = ((last.day - first.day) * kSecondsPerDay) + last_seconds - first_seconds;
  return months + (static_cast<double>(seconds) / (31 * kSecondsPerDay));
}

Result<Bound> BindMonthsBetween(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kTimestamp, kTimestamp, kBoolean}));
  return RowWise(call, arrow::float64(),
                 [zone = call.settings().time_zone](int64_t end, int64_t start, bool rounded) {
                   const double months = MonthsBetween(zone, end, start);
                   return rounded ? std::floor((months * 1e8) + 0.5) / 1e8 : months;
                 });
}

Result<Bound> BindNextDay(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kDate, kString}));
  const auto next = [ansi = call.settings().ansi, names = EnglishLocale().weekdays.full](
                        int32_t days, Text name) -> Result<std::optional<int32_t>> {
    for (int32_t weekday = 0; weekday < 7; ++weekday) {
      const Text full = names[weekday];
      const bool brief = name.size() == 2 || name.size() == 3;
      if (!AsciiEqualsIgnoreCase(name, brief ? full.substr(0, name.size()) : full)) continue;
      ARROW_ASSIGN_OR_RAISE(days, AsDate(days + 1L + FloorMod(weekday - Weekday(days) - 1, 7)));
      return std::optional(days);
    }
    if (!ansi) return std::optional<int32_t>();
    return Refusal(
        "ILLEGAL_DAY_OF_WEEK",
        fmt::format("{} is no day of the week. Write one as Mo, Mon or Monday.", Quoted(name)));
  };
  return RowWise(call, arrow::date32(), next);
}

// To truncate to. If it has neither months nor microseconds, there is no such unit.
struct Unit {
  static Unit Find(Text name);

  bool is_of_dates() const { return months > 0 || micros > kMicrosPerDay; }

  int64_t FirstDay(int64_t days) const {
    if (months == 0) return days - Weekday(days);
    const CivilDate date = ToCivil(days);
    return ToDays({.year = date.year, .month = date.month - ((date.month - 1) % months)});
  }

  Text spellings;
  int32_t months = 0;
  int64_t micros = 0;
};

Unit Unit::Find(Text name) {
  static constexpr auto kUnits = std::to_array<Unit>({
      {"year yyyy yy", 12, 0},
      {"quarter", 3, 0},
      {"month mm mon", 1, 0},
      {"week", 0, 7 * kMicrosPerDay},
      {"day dd", 0, kMicrosPerDay},
      {"hour", 0, kMicrosPerHour},
      {"minute", 0, kMicrosPerMinute},
      {"second", 0, kMicrosPerSecond},
      {"millisecond", 0, 1000},
      {"microsecond", 0, 1},
  });
  for (const Unit& unit : kUnits) {
    if (IsSpelled(name, unit.spellings)) return unit;
  }
  return {};
}

Result<Bound> BindTrunc(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kDate, kString}));
  ARROW_ASSIGN_OR_RAISE(auto units, Compiled<Unit>::From(call, 1, Unit::Find));
  return RowWise(call, arrow::date32(),
                 [units](int32_t days, Text name) mutable -> std::optional<int32_t> {
                   const Unit& unit = **units.For(name);
                   if (!unit.is_of_dates()) return std::nullopt;
                   return static_cast<int32_t>(unit.FirstDay(days));
                 });
}

std::optional<int64_t> Truncate(const TimeZone& zone, const Unit& unit, int64_t micros) {
  const int64_t local = zone.ToLocal(micros);
  if (unit.is_of_dates()) {
    return zone.ToInstant(unit.FirstDay(FloorDiv(local, kMicrosPerDay)) * kMicrosPerDay);
  }
  if (unit.micros == 0) return std::nullopt;
  // In an hour that clocks repeat, a value keeps its offset.
  const int64_t excess = FloorMod(local, unit.micros);
  if (zone.ToLocal(micros - excess) == local - excess) return micros - excess;
  return zone.ToInstant(local - excess);
}

Result<Bound> BindDateTrunc(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString, kTimestamp}));
  ARROW_ASSIGN_OR_RAISE(auto units, Compiled<Unit>::From(call, 0, Unit::Find));
  return RowWise(call, Timestamp(),
                 [units, zone = call.settings().time_zone](Text name, int64_t micros) mutable {
                   return Truncate(zone, **units.For(name), micros);
                 });
}

constexpr Function kFunctions[] = {
    {"year(col)", BindDatePart<Year>},
    {"quarter(col)", BindDatePart<Quarter>},
    {"month(col)", BindDatePart<Month>},
    {"day(col)", BindDatePart<Day>},
    {"dayofmonth(col)", BindDatePart<Day>},
    {"dayofweek(col)", BindDatePart<DayFromSunday>},
    {"weekday(col)", BindDatePart<Weekday>},
    {"dayofyear(col)", BindDatePart<DayOfYear>},
    {"weekofyear(col)", BindDatePart<Week>},
    {"hour(col)", BindClockPart<kMicrosPerHour, 24>},
    {"minute(col)", BindClockPart<kMicrosPerMinute, 60>},
    {"second(col)", BindClockPart<kMicrosPerSecond, 60>},
    {"dayname(col)", BindName<&Locale::weekdays, DayFromMonday>},
    {"monthname(col)", BindName<&Locale::months, Month>},
    {.signature = "extract(field, source)",
     .bind = BindExtract,
     .show = [](Names args) { return fmt::format("extract({} FROM {})", args[0], args[1]); }},
    {.signature = "datepart(field, source)",
     .bind = BindExtract,
     .show = [](Names args) { return fmt::format("datepart({} FROM {})", args[0], args[1]); }},
    {"date_part(field, source)", BindExtract},
    {"date_add(start, days)", BindAddDays<1>},
    {"dateadd(start, days)", BindAddDays<1>, "date_add"},
    {"date_sub(start, days)", BindAddDays<-1>},
    {"datediff(end, start)", BindDateDiff},
    {"date_diff(end, start)", BindDateDiff},
    {"add_months(start, months)", BindAddMonths},
    {"months_between(date1, date2, roundOff=True)", BindMonthsBetween},
    {"last_day(date)", BindLastDay},
    {"next_day(date, $dayOfWeek)", BindNextDay},
    {"trunc(date, $format)", BindTrunc},
    {"date_trunc($format, timestamp)", BindDateTrunc},
};

}  // namespace

Family DatetimeFunctions() { return kFunctions; }

}  // namespace ingate::expr
