#include "ingate/value/cast_text.h"

#include <array>
#include <charconv>
#include <chrono>
#include <limits>
#include <string>
#include <utility>

#include <fast_float/fast_float.h>

#include "ingate/base/text.h"
#include "ingate/value/civil.h"

namespace ingate {
namespace {

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return AsciiEqualsIgnoreCase(text, word); });
}

class Cursor {
 public:
  // Spark trims DEL as well.
  explicit Cursor(std::string_view text) : rest_(TrimControls(text)) {
    while (rest_.starts_with('\x7F')) rest_ = TrimControls(rest_.substr(1));
    while (rest_.ends_with('\x7F')) rest_ = TrimControls(rest_.substr(0, rest_.size() - 1));
  }

  std::string_view rest() const { return rest_; }
  bool done() const { return rest_.empty(); }

  bool Take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  int TakeSign() { return !Take('+') && Take('-') ? -1 : 1; }

  std::string_view TakeDigits() {
    const std::string_view digits(rest_.begin(), std::ranges::find_if_not(rest_, IsDigit));
    rest_.remove_prefix(digits.size());
    return digits;
  }

  template <typename T>
  bool TakeNumber(size_t least, size_t most, T* number) {
    const std::string_view digits = TakeDigits();
    return digits.size() >= least && digits.size() <= most &&
           std::from_chars(digits.begin(), digits.end(), *number).ec == std::errc();
  }

  // Digits past the sixth are cut.
  int64_t TakeMicros() {
    const std::string_view digits = TakeDigits();
    int64_t micros = 0;
    for (size_t i = 0; i < 6; ++i)
      micros = (micros * 10) + (i < digits.size() ? digits[i] - '0' : 0);
    return micros;
  }

  // Anything but a whole date must end the text.
  std::optional<int64_t> TakeDate(size_t year_digits) {
    CivilDate date;
    const int sign = TakeSign();
    if (!TakeNumber(4, year_digits, &date.year)) return std::nullopt;
    date.year *= sign;
    for (int32_t* part : {&date.month, &date.day}) {
      if (!done() && !(Take('-') && TakeNumber(1, 2, part))) return std::nullopt;
    }
    if (date.month < 1 || date.month > 12) return std::nullopt;
    if (date.day < 1 || date.day > DaysInMonth(date.year, date.month)) return std::nullopt;
    return ToDays(date);
  }

  // Only a zone may follow, and only after the seconds.
  std::optional<int64_t> TakeTime() {
    std::array<uint32_t, 3> clock{};
    for (size_t i = 0; i < clock.size() && (i == 0 || !done()); ++i) {
      if ((i > 0 && !Take(':')) || !TakeNumber(1, 2, &clock[i])) return std::nullopt;
    }
    int32_t seconds = 0;
    if (!SecondsFromClock(clock[0], clock[1], clock[2], &seconds)) return std::nullopt;
    return (seconds * kMicrosPerSecond) + (Take('.') ? TakeMicros() : 0);
  }

 private:
  std::string_view rest_;
};

struct WrittenTimestamp {
  std::optional<int64_t> days;
  int64_t micros = 0;
  std::optional<TimeZone> zone;
};

std::optional<WrittenTimestamp> ReadTimestamp(std::string_view text) {
  Cursor cursor(text);
  WrittenTimestamp written;
  const bool time_alone =
      (text.starts_with('T') && cursor.Take('T')) || cursor.rest().substr(0, 3).find(':') < 3;
  if (!time_alone) {
    written.days = cursor.TakeDate(6);
    if (!written.days) return std::nullopt;
    if (cursor.done()) return written;
    if (!cursor.Take(' ') && !cursor.Take('T')) return std::nullopt;
  }
  const std::optional<int64_t> micros = cursor.TakeTime();
  if (!micros) return std::nullopt;
  written.micros = *micros;
  if (cursor.done()) return written;
  const Result<TimeZone> zone = TimeZone::Find(TrimControls(cursor.rest()));
  if (!zone.ok()) return std::nullopt;
  written.zone = *zone;
  return written;
}

int64_t Today(const TimeZone& zone) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return FloorDiv(zone.ToLocal(now / std::chrono::microseconds(1)), kMicrosPerDay);
}

// Java's 0x1.8p1.
template <typename T>
std::optional<T> ReadHexFloat(std::string_view text) {
  T value = 0;
  const auto result = std::from_chars(text.begin(), text.end(), value, std::chars_format::hex);
  const bool fits = result.ptr == text.end() && result.ec == std::errc() && text[0] != '-' &&
                    text.find_first_of("pP") != std::string_view::npos;
  return fits ? value : std::optional<T>();
}

// Gives what stands in the quotes of INTERVAL [-]'...' DAY, with any minus before it.
std::optional<std::string> Unwrapped(std::string_view text, IntervalFields fields) {
  constexpr std::string_view kKeyword = "INTERVAL ";
  if (!AsciiEqualsIgnoreCase(text.substr(0, kKeyword.size()), kKeyword)) return std::string(text);
  Cursor cursor(text.substr(kKeyword.size()));
  const int sign = cursor.TakeSign();
  const size_t end = cursor.Take('\'') ? cursor.rest().find('\'') : std::string_view::npos;
  if (end == std::string_view::npos ||
      !AsciiEqualsIgnoreCase(Trim(cursor.rest().substr(end + 1)), NameOf(fields))) {
    return std::nullopt;
  }
  Cursor inner(cursor.rest().substr(0, end));
  const bool minus = sign * inner.TakeSign() < 0;
  return (minus ? "-" : "") + std::string(inner.rest());
}

}  // namespace

std::optional<bool> CastToBoolean(std::string_view text) {
  text = Cursor(text).rest();
  if (IsOneOf(text, {"true", "t", "yes", "y", "1"})) return true;
  if (IsOneOf(text, {"false", "f", "no", "n", "0"})) return false;
  return std::nullopt;
}

std::optional<int64_t> CastToInteger(std::string_view text, bool cut_fraction) {
  Cursor cursor(text);
  const int sign = cursor.TakeSign();
  uint64_t magnitude = 0;
  if (!(cut_fraction && cursor.rest().starts_with('.')) &&
      !cursor.TakeNumber(1, SIZE_MAX, &magnitude)) {
    return std::nullopt;
  }
  if (cut_fraction && cursor.Take('.')) cursor.TakeDigits();
  return cursor.done() ? Fitted<int64_t>(Int128{magnitude} * sign) : std::nullopt;
}

template <typename T>
std::optional<T> CastToFloat(std::string_view text) {
  text = TrimControls(text);
  const T sign = text.starts_with('-') ? -1 : 1;
  const bool is_signed = sign < 0 || text.starts_with('+');
  text.remove_prefix(is_signed ? 1 : 0);
  if (text.empty()) return std::nullopt;
  if (!IsDigit(text[0]) && text[0] != '.') {
    if (IsOneOf(text, {"inf", "infinity"})) return sign * std::numeric_limits<T>::infinity();
    const bool is_nan = is_signed ? text == "NaN" : IsOneOf(text, {"nan"});
    return is_nan ? std::numeric_limits<T>::quiet_NaN() : std::optional<T>();
  }
  if (IsOneOf(text.substr(text.size() - 1), {"d", "f"})) text.remove_suffix(1);
  if (IsOneOf(text.substr(0, 2), {"0x"})) {
    const std::optional<T> magnitude = ReadHexFloat<T>(text.substr(2));
    return magnitude ? sign * *magnitude : magnitude;
  }
  T magnitude = 0;
  const auto result = fast_float::from_chars(text.begin(), text.end(), magnitude);
  const bool fits = result.ptr == text.end() && result.ec != std::errc::invalid_argument;
  return fits ? sign * magnitude : std::optional<T>();
}

template std::optional<float> CastToFloat(std::string_view text);
template std::optional<double> CastToFloat(std::string_view text);

std::optional<int32_t> CastToDate(std::string_view text) {
  Cursor cursor(text);
  const std::optional<int64_t> days = cursor.TakeDate(7);
  if (!days || !(cursor.done() || cursor.Take(' ') || cursor.Take('T'))) return std::nullopt;
  return Fitted<int32_t>(*days);
}

std::optional<int64_t> CastToTimestamp(std::string_view text, const TimeZone* zone) {
  const std::optional<WrittenTimestamp> written = ReadTimestamp(text);
  if (!written || (zone == nullptr && !written->days)) return std::nullopt;
  const TimeZone clock = zone != nullptr ? written->zone.value_or(*zone) : TimeZone();
  const int64_t days = written->days ? *written->days : Today(clock);
  const int32_t offset =
      clock.OffsetAt((days * kSecondsPerDay) + (written->micros / kMicrosPerSecond));
  return Fitted<int64_t>((Int128{days} * kMicrosPerDay) + written->micros -
                         (offset * kMicrosPerSecond));
}

bool NamesZone(std::string_view timestamp) {
  const std::optional<WrittenTimestamp> written = ReadTimestamp(timestamp);
  return written && written->zone;
}

bool IsSpecialDatetime(std::string_view text) {
  return IsOneOf(Trim(text), {"epoch", "now", "today", "tomorrow", "yesterday"});
}

int64_t SpecialDatetime(std::string_view text, int64_t local_now, int64_t local_epoch) {
  const std::string word = AsciiLower(Trim(text));
  if (word == "epoch") return local_epoch;
  if (word == "now") return local_now;
  const int shift = word == "tomorrow" ? 1 : word == "yesterday" ? -1 : 0;
  return (FloorDiv(local_now, kMicrosPerDay) + shift) * kMicrosPerDay;
}

std::optional<int64_t> CastToInterval(std::string_view text, IntervalFields fields) {
  const std::optional<std::string> body = Unwrapped(TrimControls(text), fields);
  if (!body) return std::nullopt;
  Cursor cursor(*body);
  const int sign = cursor.TakeSign();
  Int128 total = 0;
  for (IntervalField field = fields.first, above = field;; above = field, field = Next(field)) {
    int64_t count = 0;
    if (field != above && !cursor.Take(SeparatorBefore(field))) return std::nullopt;
    if (!cursor.TakeNumber(1, field == above ? 18 : 2, &count)) return std::nullopt;
    if (field != above && count >= UnitOf(above) / UnitOf(field)) return std::nullopt;
    total += Int128{count} * UnitOf(field);
    if (field == fields.last) break;
  }
  if (fields.last == IntervalField::kSecond && cursor.Take('.')) total += cursor.TakeMicros();
  if (!cursor.done()) return std::nullopt;
  if (fields.first < IntervalField::kDay) return Fitted<int32_t>(total * sign);
  return Fitted<int64_t>(total * sign);
}

}  // namespace ingate
