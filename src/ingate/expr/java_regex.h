// Java's regular expressions in PCRE2's words.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/error.h"

namespace ingate::expr {

struct TranslatedRegex {
  enum class Shape : uint8_t {
    kOther,
    kClass,       ///< Only a class, such as [^0-9].
    kRunOfClass,  ///< Only a class and a plus, such as \s+.
  };

  std::string pcre;
  Shape shape = Shape::kOther;
  /// Set if the pattern is only this text.
  std::optional<std::string> literal;
  /// One for each group after the 0th; empty if it has no name.
  std::vector<std::string> group_names;
};

/// Spells out all that the two read differently, so that the result depends on no flag. What Java
/// refuses is refused, and so is the little that cannot be spelled out.
Result<TranslatedRegex> TranslateRegex(std::string_view pattern);

/// Removes a digit from the front, and as many more as still name a group. 0 if there is no digit.
size_t TakeGroupNumber(std::string_view* text, size_t group_count);

Status RegexError(std::string_view pattern, std::string_view problem);

}  // namespace ingate::expr
