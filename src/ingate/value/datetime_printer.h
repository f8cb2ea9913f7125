// Dates and timestamps to text, by one of Spark's datetime patterns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/error.h"
#include "ingate/value/locale.h"
#include "ingate/value/time_zone.h"

namespace ingate {

/// Compiled once, and safe to share. A [section] is printed if the values have all that it asks
/// for; outside one, asking for what they lack is an error.
class DatetimePrinter {
 public:
  static Result<DatetimePrinter> ForDates(std::string_view pattern,
                                          const Locale& locale = EnglishLocale());

  /// With no `zone` the type is TIMESTAMP_NTZ.
  static Result<DatetimePrinter> ForTimestamps(std::string_view pattern,
                                               std::optional<TimeZone> zone,
                                               const Locale& locale = EnglishLocale());

  /// The room that `out` must have.
  size_t max_size() const { return max_size_; }

  /// Each returns the end of what it wrote.
  char* PrintDate(int32_t days, char* out) const { return Print({.days = days}, out); }
  char* PrintTimestamp(int64_t micros, char* out) const;

 private:
  class Compiler;
  enum class Action : uint8_t;

  struct Step {
    Action action{};
    uint8_t field = 0;
    uint8_t count = 0;  // Of the letter. For a number, the fewest digits.
    char letter = 0;
    char literal = 0;  // Follows the field, if `literal_size` is 1.
    uint8_t literal_size = 0;
    uint16_t names = 0;  // Where its names begin in `names_`.
  };

  struct Clock {
    int64_t days = 0;
    uint32_t seconds = 0;
    uint32_t micros = 0;
    int32_t offset = 0;
  };

  char* Print(const Clock& clock, char* out) const;

  std::vector<Step> steps_;
  std::vector<std::string> names_;
  TimeZone zone_;
  size_t max_size_ = 1;
};

}  // namespace ingate
