// Counts of days and microseconds taken apart and put together, for every year that they can reach.
#pragma once

#include <algorithm>
#include <cstdint>

#include "ingate/value/calendar.h"

namespace ingate {

inline constexpr int64_t kMicrosPerDay = kSecondsPerDay * kMicrosPerSecond;

/// For a positive divisor.
inline int64_t FloorDiv(int64_t value, int64_t divisor) {
  return (value / divisor) - static_cast<int64_t>(value % divisor < 0);
}

/// For a positive divisor.
inline int64_t FloorMod(int64_t value, int64_t divisor) {
  const int64_t rest = value % divisor;
  return rest < 0 ? rest + divisor : rest;
}

/// The year before 1 is 0.
struct CivilDate {
  int32_t year = 1970;
  int32_t month = 1;
  int32_t day = 1;
};

// The calendar repeats every 400 years. Eras and years begin in March, so that a leap day is last.
inline constexpr int64_t kDaysPerEra = 146'097;
inline constexpr int64_t kDaysFromFirstEra = 719'468;

inline CivilDate ToCivil(int64_t days) {
  const int64_t era = FloorDiv(days + kDaysFromFirstEra, kDaysPerEra);
  const auto day_of_era = static_cast<uint32_t>(days + kDaysFromFirstEra - (era * kDaysPerEra));
  const uint32_t century_quarters = (4 * day_of_era) + 3;
  const uint32_t year_quarters = (century_quarters % 146'097) | 3;
  const uint32_t year = (100 * (century_quarters / 146'097)) + (year_quarters / 1461);
  const uint32_t day_of_year = year_quarters % 1461 / 4;
  const uint32_t month = ((5 * day_of_year) + 2) / 153;
  return {.year = static_cast<int32_t>((era * 400) + year + (month >= 10 ? 1 : 0)),
          .month = static_cast<int32_t>(month >= 10 ? month - 9 : month + 3),
          .day = static_cast<int32_t>(day_of_year - (((153 * month) + 2) / 5) + 1)};
}

/// Days since 1970-01-01. The month must exist; a day past its end runs on into the next.
inline int64_t ToDays(const CivilDate& date) {
  const int64_t year = int64_t{date.year} - (date.month <= 2 ? 1 : 0);
  const int64_t year_of_era = FloorMod(year, 400);
  const int64_t day_of_year = (((153 * ((date.month + 9) % 12)) + 2) / 5) + date.day - 1;
  return (FloorDiv(year, 400) * kDaysPerEra) + (year_of_era * 365) + (year_of_era / 4) -
         (year_of_era / 100) + day_of_year - kDaysFromFirstEra;
}

inline int32_t DaysInMonth(int32_t year, int32_t month) {
  if (month != 2) return 30 + ((month + (month / 8)) % 2);
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
}

/// The same day so many months later, or that month's last day if it is shorter.
inline int64_t AddMonths(int64_t days, int64_t months) {
  CivilDate date = ToCivil(days);
  months += date.month - 1;
  date.year += static_cast<int32_t>(FloorDiv(months, 12));
  date.month = static_cast<int32_t>(FloorMod(months, 12)) + 1;
  date.day = std::min(date.day, DaysInMonth(date.year, date.month));
  return ToDays(date);
}

/// From 1.
inline int32_t DayOfYear(int64_t days) {
  return static_cast<int32_t>(days - ToDays({.year = ToCivil(days).year}) + 1);
}

/// Monday is 0.
inline int32_t Weekday(int64_t days) { return static_cast<int32_t>(FloorMod(days + 3, 7)); }

}  // namespace ingate
