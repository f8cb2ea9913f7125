// The proleptic Gregorian calendar, for the years 1 to 9999.
#pragma once

#include <array>
#include <cstdint>

namespace ingate {

inline constexpr int64_t kMicrosPerSecond = 1'000'000;
inline constexpr int64_t kSecondsPerDay = 86'400;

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
