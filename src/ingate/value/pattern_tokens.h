// The syntax of a datetime pattern, which reading and printing share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ingate/base/error.h"

namespace ingate {

inline constexpr size_t kMaxPatternDepth = 16;

struct PatternToken {
  enum class Kind : uint8_t { kLiteral, kLetters, kOpenSection, kCloseSection };

  Kind kind = Kind::kLiteral;
  char character = 0;  ///< A byte of text, or the letter.
  size_t count = 1;    ///< How many times the letter comes in a row.
};

/// Every letter is one that Spark takes, in a run that it takes, and every section is closed.
Result<std::vector<PatternToken>> SplitPattern(std::string_view pattern);

Status PatternError(std::string_view pattern, std::string_view cause);

inline bool IsAsciiLetter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

}  // namespace ingate
