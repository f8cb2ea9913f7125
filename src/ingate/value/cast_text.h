// Text to values as Spark's CAST reads it. Whoever writes a cast asks for a value, so unlike the
// parsers for files these round, take a part of a date, and pass over what follows one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ingate/schema/interval.h"
#include "ingate/value/digits.h"
#include "ingate/value/fit.h"
#include "ingate/value/time_zone.h"

namespace ingate {

/// As Java's String.trim.
inline std::string_view TrimControls(std::string_view text) {
  while (!text.empty() && static_cast<uint8_t>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<uint8_t>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

/// The number, if the integer type T holds it.
template <typename T>
std::optional<T> Fitted(Int128 number) {
  return number == static_cast<T>(number) ? static_cast<T>(number) : std::optional<T>();
}

/// Zero has one.
inline int CountDigits(Int128 number) {
  const auto& powers = kPowersOfTen<Int128, 38>;
  return static_cast<int>(
      std::upper_bound(&powers[1], powers.end(), number < 0 ? -number : number) - powers.begin());
}

/// t, true, y, yes, 1 and their opposites.
std::optional<bool> CastToBoolean(std::string_view text);

/// With `cut_fraction`, "1.9" is 1, as it is with ANSI off.
std::optional<int64_t> CastToInteger(std::string_view text, bool cut_fraction = false);

/// For float and double. What is too large is infinite.
template <typename T>
std::optional<T> CastToFloat(std::string_view text);

/// Rounds half away from zero, so it never gives Fit::kScale.
Fit CastToDecimal(std::string_view text, int precision, int scale, Int128* out);

/// yyyy[-M[-d[( |T)anything]]].
std::optional<int32_t> CastToDate(std::string_view text);

/// A date as above with a time of day and a zone, or a time alone, which is today's. With no `zone`
/// the type is TIMESTAMP_NTZ, and a zone in the text is passed over.
std::optional<int64_t> CastToTimestamp(std::string_view text, const TimeZone* zone);
bool NamesZone(std::string_view timestamp);

/// The words that a constant may be cast from: epoch, now, today, tomorrow and yesterday.
bool IsSpecialDatetime(std::string_view text);

/// What clocks show at the time that such a word means. All are in microseconds.
int64_t SpecialDatetime(std::string_view text, int64_t local_now, int64_t local_epoch);

/// "1 12:30" or "INTERVAL '1 12:30' DAY TO MINUTE", as months or microseconds.
std::optional<int64_t> CastToInterval(std::string_view text, IntervalFields fields);

}  // namespace ingate
