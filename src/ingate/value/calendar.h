// The proleptic Gregorian calendar, for the years 1 to 9999.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace ingate {

inline constexpr int64_t kMicrosPerSecond = 1'000'000;
inline constexpr int64_t kSecondsPerDay = 86'400;
inline constexpr int64_t kMicrosPerDay = kSecondsPerDay * kMicrosPerSecond;

/// Both need a positive `divisor`.
constexpr int64_t FloorDivide(int64_t number, int64_t divisor) {
  return (number / divisor) - (number % divisor < 0 ? 1 : 0);
}
constexpr int64_t FloorModulo(int64_t number, int64_t divisor) {
  return (number % divisor) + (number % divisor < 0 ? divisor : 0);
}

/// Unlike text, arithmetic may reach any year. The year before 1 is 0.
struct CivilDate {
  int64_t year;
  int32_t month;
  int32_t day;
};

/// From days since 1970-01-01.
constexpr CivilDate CivilFromDays(int64_t days) {
  const int64_t quarter_days = (4 * (days + 719'468)) + 3;  // Since 0000-03-01.
  const auto in_century = static_cast<uint32_t>(FloorModulo(quarter_days, 146'097)) | 3;
  const uint32_t from_march = (5 * (in_century % 1461 / 4)) + 2;
  const auto month = static_cast<int32_t>(from_march / 153);
  return {(100 * FloorDivide(quarter_days, 146'097)) + (in_century / 1461) + (month >= 10 ? 1 : 0),
          month + (month >= 10 ? -9 : 3), static_cast<int32_t>(from_march % 153 / 5) + 1};
}

/// The way back. A day past its month's end counts on into the next month.
constexpr int64_t DaysOf(CivilDate date) {
  const int64_t years = date.year - (date.month <= 2 ? 1 : 0);
  const int64_t leap_days =
      FloorDivide(years, 4) - FloorDivide(years, 100) + FloorDivide(years, 400);
  return (365 * years) + leap_days + ((153 * ((date.month + 9) % 12) + 2) / 5) + date.day - 719'469;
}

/// The same day so many months later, or that month's last day if it is shorter.
constexpr int64_t AddMonths(int64_t days, int64_t months) {
  const CivilDate date = CivilFromDays(days);
  const auto day_in = [&](int64_t later, int32_t day) {
    const int64_t month = date.month - 1 + later;
    return DaysOf({date.year + FloorDivide(month, 12),
                   static_cast<int32_t>(FloorModulo(month, 12)) + 1, day});
  };
  return std::min(day_in(months, date.day), day_in(months + 1, 0));
}

/// Days since 1970-01-01. Returns false if there is no such date.
inline bool DaysFromCivil(uint32_t year, uint32_t month, uint32_t day, int32_t* days) {
  static constexpr std::array<uint8_t, 12> kLengths = {31, 28, 31, 30, 31, 30,
                                                       31, 31, 30, 31, 30, 31};
  // Years are counted from March, so that a leap day comes last.
  static constexpr std::array<uint16_t, 12> kDaysFromMarch = {306, 337, 0,   31,  61,  92,
                                                              122, 153, 184, 214, 245, 275};
  constexpr uint32_t kEpoch = 719'469;
  if (year - 1 >= 9999 || month - 1 >= 12) return false;
  if (day - 1 >= kLengths[month - 1]) [[unlikely]] {
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (!leap || month != 2 || day != 29) return false;
  }
  const uint32_t years = year - static_cast<uint32_t>(month <= 2);
  const uint32_t centuries = years / 100;
  const uint32_t before_march = (years * 1461 / 4) - centuries + (centuries / 4);
  *days = static_cast<int32_t>(before_march + kDaysFromMarch[month - 1] + day - kEpoch);
  return true;
}

/// Seconds since midnight. Returns false if there is no such time; 24:00 and leap seconds are none.
inline bool SecondsFromClock(uint32_t hour, uint32_t minute, uint32_t second, int32_t* seconds) {
  *seconds = static_cast<int32_t>((hour * 3600) + (minute * 60) + second);
  return hour < 24 && minute < 60 && second < 60;
}

/// Seconds east of UTC. Returns false past Java's limit of 18 hours.
inline bool OffsetFromClock(char sign, uint32_t hour, uint32_t minute, uint32_t second,
                            int32_t* offset) {
  if (!SecondsFromClock(hour, minute, second, offset) || *offset > 18 * 3600) return false;
  *offset *= ',' - sign;  // In ASCII the comma lies between plus and minus.
  return ((sign - '+') & ~2) == 0;
}

}  // namespace ingate
