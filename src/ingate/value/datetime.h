// Text to DATE, TIMESTAMP and TIMESTAMP_NTZ, for the years 1 to 9999. See fit.h for what the
// parsers share.
//
// With no pattern they read Spark's default spellings, yyyy-M-d[( |T)H[:m[:s[.S...][zone]]]], with
// any spaces around them. Unlike Spark they need the whole date and drop nothing that follows it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "ingate/value/calendar.h"
#include "ingate/value/fit.h"
#include "ingate/value/iso.h"
#include "ingate/value/layout_cache.h"
#include "ingate/value/pattern.h"
#include "ingate/value/time_zone.h"

namespace ingate {

/// Gives days since 1970-01-01. A time of day that the pattern asks for is checked and left out.
class DateParser {
 public:
  using Value = int32_t;

  explicit DateParser(std::optional<DatetimePattern> pattern = {}) : pattern_(std::move(pattern)) {}

  bool ParseCommon(std::string_view padded_text, int32_t* out) {
    if (!pattern_) return padded_text.size() == 10 && ReadIsoDate(padded_text, out);
    WrittenTime time;
    if (!layouts_.Match(*pattern_, padded_text, &time)) return false;
    *out = time.days;
    return true;
  }

  Fit Parse(std::string_view text, int32_t* out) const;

 private:
  std::optional<DatetimePattern> pattern_;
  LayoutCache layouts_;
};

/// Gives microseconds since 1970-01-01 00:00. Further digits are cut.
class TimestampParser {
 public:
  using Value = int64_t;

  /// `zone` is for text that names none. With no `zone` the type is TIMESTAMP_NTZ, and text that
  /// names one does not fit.
  TimestampParser(std::optional<DatetimePattern> pattern, std::optional<TimeZone> zone)
      : pattern_(std::move(pattern)), zone_(zone.value_or(TimeZone())), zoned_(zone.has_value()) {}

  bool ParseCommon(std::string_view padded_text, int64_t* out) {
    if (pattern_) {
      WrittenTime time;
      return layouts_.Match(*pattern_, padded_text, &time) && ToMicros(time, out);
    }
    WrittenTime time;
    return ReadCommonIso(padded_text, &time) && ToMicros(time, out);
  }

  Fit Parse(std::string_view text, int64_t* out) const;

  bool zoned() const { return zoned_; }

 private:
  static bool ReadCommonIso(std::string_view text, WrittenTime* time) {
    if (text.size() > kMaxDatetimeSize || !ReadIsoDate(text, &time->days)) return false;
    if (text.size() < 19) return text.size() == 10;
    if (text[10] != ' ' && text[10] != 'T') return false;
    if (!ReadIsoTime(text.substr(11), &time->seconds)) return false;
    text.remove_prefix(19);
    if (text.starts_with('.')) {
      text.remove_prefix(1);
      text.remove_prefix(ReadFraction(text, &time->micros));
    }
    if (text.empty()) return true;
    time->has_offset = true;
    return text.size() == 6 ? ReadIsoOffset(text, &time->offset) : text == "Z";
  }

  bool ToMicros(const WrittenTime& time, int64_t* out) const {
    const int64_t local = (time.days * kSecondsPerDay) + time.seconds;
    const int32_t offset = time.has_offset ? time.offset : zone_.OffsetAt(local);
    *out = ((local - offset) * kMicrosPerSecond) + time.micros;
    return zoned_ || !time.has_offset;
  }

  std::optional<DatetimePattern> pattern_;
  LayoutCache layouts_;
  TimeZone zone_;
  bool zoned_;
};

}  // namespace ingate
