// The ways in which a column's dates or numbers may be written.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/type_fwd.h>

#include "ingate/record/read_options.h"
#include "ingate/record/value_parser.h"

namespace ingate {

/// One way, by its number. 0 is the default: ISO 8601, or a decimal point.
using Reading = uint8_t;

/// A bit for each reading under which a value is spelled well.
using ReadingSet = uint64_t;

constexpr ReadingSet SetOf(Reading reading) { return ReadingSet{1} << reading; }

/// Also set for a date that fits both day first and month first, with different results.
inline constexpr ReadingSet kTwoDates = ReadingSet{1} << 63;

/// Also set for a number with spaces or apostrophes between its thousands, which every reading
/// takes.
inline constexpr ReadingSet kSpaced = ReadingSet{1} << 62;

/// Also set for a fraction in an integer column. No reading accepts it, but it shows a decimal
/// mark.
inline constexpr ReadingSet kNoInteger = ReadingSet{1} << 61;

// The readings of numbers.
inline constexpr Reading kPoint = 0;
inline constexpr Reading kPointGrouped = 1;
inline constexpr Reading kComma = 2;
inline constexpr Reading kCommaGrouped = 3;

struct DateReading {
  /// The pattern of the date alone, for people.
  std::string_view date_pattern;
  /// The readings that differ from it only in the time of day.
  ReadingSet same_date = 0;
  /// The same with day and month swapped.
  std::optional<Reading> twin;
  bool two_digit_year = false;
};

/// What a column's values are voted on.
enum class Question : uint8_t { kNone, kDate, kInteger, kFraction };

/// The readings of each type under the user's options. Safe to share among threads.
class Readings {
 public:
  /// `options` outlive it.
  explicit Readings(const ReadOptions& options);
  ~Readings();

  /// kNone also where an option settles it.
  Question QuestionFor(const arrow::DataType& type) const;

  ReadingSet Fitting(const arrow::DataType& type, std::string_view text) const;

  /// `reading` counts only if there is a question.
  Spelling SpellingOf(const arrow::DataType& type, Reading reading) const;

  static int date_readings();
  static DateReading Describe(Reading date_reading);

  /// The option that says how this DATE or TIMESTAMP type is written.
  static std::string_view FormatOption(const arrow::DataType& type);

  const ReadOptions& options() const { return options_; }

 private:
  struct Parsers;

  ReadingSet FittingDates(const arrow::DataType& type, std::string_view text) const;
  ReadingSet FittingNumbers(bool integer, std::string_view text) const;
  NumberFormat NumberFormatOf(Reading reading) const;

  const ReadOptions& options_;
  std::unique_ptr<Parsers> parsers_;
};

}  // namespace ingate
