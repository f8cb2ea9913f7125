#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ingate/json/syntax.h"
#include "ingate/schema/schema.h"

namespace ingate::json {

/// Finds where an element of a multi-line file ends, by its quotes and brackets alone, so that it
/// also finds the end of most malformed ones. It takes the text in as many pieces as it comes in.
class BracketMatcher {
 public:
  explicit BracketMatcher(const JsonLeniency& allow) : allow_(allow) {}

  /// Returns the element's length once its end has been seen.
  std::optional<int64_t> Feed(std::string_view text);

  /// The element's length if the file ends here, or nothing if a bracket is open.
  std::optional<int64_t> AtEndOfFile() const;

  /// Returns whether `c` is outside strings and comments. Feed calls it for each byte.
  bool IsStructure(char c);

 private:
  enum class State : uint8_t {
    kOutside,
    kString,
    kEscape,
    kSlash,
    kLineComment,
    kBlockComment,
    kBlockCommentStar,
  };

  bool ObjectMayStart() const;

  JsonLeniency allow_;
  State state_ = State::kOutside;
  char quote_ = '"';
  int64_t depth_ = 0;
  std::bitset<kMaxNesting> in_object_;
  int64_t position_ = 0;
  /// Up to and with the last byte that is not a space.
  int64_t length_ = 0;
  char last_ = '\0';
  int64_t first_line_length_ = -1;
};

}  // namespace ingate::json
