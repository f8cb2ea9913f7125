// A compiled datetime pattern: what pattern_compiler.cc writes and pattern_matcher.cc runs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/value/pattern.h"

namespace ingate {

struct PatternProgram {
  static constexpr size_t kMaxSectionDepth = 16;

  enum Field : uint8_t {
    kYear,
    kMonth,
    kDay,
    kHour,  // H, 0 to 23.
    kMinute,
    kSecond,
    kMicros,
    kOffset,
    // The rest are rarer, and are checked against the above or turned into them.
    kDayOfYear,
    kWeekday,
    kClockHour,           // k, 1 to 24.
    kHourOfHalfDay,       // K, 0 to 11.
    kClockHourOfHalfDay,  // h, 1 to 12.
    kHalfDay,
    kEra,
    kZone,
    kFieldCount,
  };

  enum class Action : uint8_t {
    kLiteral,  // Nothing but the step's literal.
    kOpenSection,
    kTwoDigits,
    kFixedDigits,
    kDigits,
    kFraction,
    kName,
    kOffset,
    kGmtOffset,
    kZoneId,
    kZoneName,
  };

  struct Step {
    Action action = Action::kLiteral;
    Field field = kYear;

    // A byte that comes first, if `literal_size` is 1: text & `literal_mask` equals `literal`.
    uint8_t literal = 0;
    uint8_t literal_mask = 0;
    uint8_t literal_size = 0;

    // How many digits there may be. For an offset, how many of hours, minutes and seconds.
    uint8_t least = 0;
    uint8_t most = 0;
    bool colons = false;  // Between the parts of an offset.
    bool zulu = false;    // Whether Z is an offset.

    uint8_t depth = 0;         // How many optional sections hold this step.
    uint16_t section_end = 0;  // The step after the innermost of them.
    uint16_t reserved = 0;     // Digits to leave for the fixed-width numbers that follow at once.
    uint16_t base = 0;         // Added to the number.
    uint16_t names = 0;        // An index into `name_lists`.
  };

  struct Name {
    // The first eight bytes: text & `mask` equals `head` whatever the case of ASCII letters.
    uint64_t head = 0;
    uint64_t mask = 0;
    uint32_t value = 0;
    std::string text;
    std::string folded;  // Empty if the name is ASCII.
  };

  std::vector<Step> steps;
  std::vector<std::vector<Name>> name_lists;  // Each with its longest names first.
  bool spells_digits = false;                 // In a literal or a name.
};

/// What a match found, and where.
struct PatternCaptures {
  struct Capture {
    uint32_t value;
    uint16_t start;
    uint16_t size;
  };

  std::array<Capture, PatternProgram::kFieldCount> fields;  // Set only where `seen` has a bit.
  uint32_t seen;
  bool digits_mattered;  // With other digits in the same places, the match might go another way.
};

/// Returns false unless the pattern matches the whole text and that date and time exist.
bool MatchPattern(const PatternProgram& program, std::string_view padded_text,
                  PatternCaptures* captures, WrittenTime* out);

}  // namespace ingate
