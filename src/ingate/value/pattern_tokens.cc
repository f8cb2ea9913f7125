#include "ingate/value/pattern_tokens.h"

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

using enum PatternToken::Kind;

constexpr size_t kMaxPatternSize = 1000;

// 0 for what is no pattern letter.
size_t LongestRun(char letter) {
  size_t run = 1;
  for (const std::string_view letters : {"a", "dHkKhmsV", "D", "MLEGOzQq", "XxZ", "y"}) {
    if (letters.find(letter) != std::string_view::npos) return run;
    ++run;
  }
  return letter == 'S' ? 9 : 0;
}

std::string WhyNoLetter(char letter) {
  switch (letter) {
    case 'Y':
      return "Y is the year of a numbered week, which is a year off around New Year. For the year, "
             "write yyyy.";
    case 'u':
      return "Spark does not take u. For the year, write yyyy.";
    case 'w':
    case 'W':
    case 'e':
    case 'c':
    case 'F':
      return fmt::format(
          "weeks ({}) cannot be read or printed. Read the column as a STRING, or use extract.",
          letter);
    case 'A':
      return "Spark does not take A. For AM or PM, write a.";
    default:
      return fmt::format("{0} is not a pattern letter. For text, write '{0}'.", letter);
  }
}

class Splitter {
 public:
  explicit Splitter(std::string_view pattern) : pattern_(pattern), rest_(pattern) {}

  Result<std::vector<PatternToken>> Run() && {
    if (pattern_.size() > kMaxPatternSize) {
      return Error(fmt::format("it is longer than {} bytes. Shorten it.", kMaxPatternSize));
    }
    while (!rest_.empty()) ARROW_RETURN_NOT_OK(AddNext());
    tokens_.insert(tokens_.end(), depth_, {.kind = kCloseSection});
    return std::move(tokens_);
  }

 private:
  Status Error(std::string_view cause) const { return PatternError(pattern_, cause); }

  Status Add(PatternToken token) {
    tokens_.push_back(token);
    return Status::OK();
  }

  Status AddNext() {
    const char c = rest_[0];
    const size_t count = IsAsciiLetter(c) ? std::min(rest_.find_first_not_of(c), rest_.size()) : 1;
    rest_.remove_prefix(count);
    if (IsAsciiLetter(c)) return AddLetters(c, count);
    switch (c) {
      case '\'':
        return AddQuoted();
      case '[':
        if (++depth_ <= kMaxPatternDepth) return Add({.kind = kOpenSection});
        return Error(
            fmt::format("its [sections] nest more than {} deep. Flatten them.", kMaxPatternDepth));
      case ']':
        if (depth_ == 0) return Error("a ] has no [ before it. For text, write ']'.");
        --depth_;
        return Add({.kind = kCloseSection});
      case '#':
      case '{':
      case '}':
        return Error(fmt::format("{0} is reserved. For text, write '{0}'.", c));
      case '%':
        if (!rest_.empty() && IsAsciiLetter(rest_[0])) {
          return Error("it looks like strftime's. Use Spark's letters: yyyy-MM-dd HH:mm:ss.");
        }
        [[fallthrough]];
      default:
        return Add({.character = c});
    }
  }

  // Two quotes are one quote of text, between quotes or not.
  Status AddQuoted() {
    for (bool empty = true; !rest_.empty(); empty = false) {
      const char c = rest_[0];
      rest_.remove_prefix(1);
      if (c == '\'' && !rest_.starts_with('\'')) {
        return empty ? Add({.character = c}) : Status::OK();
      }
      if (c == '\'') rest_.remove_prefix(1);
      tokens_.push_back({.character = c});
    }
    return Error("a quote is not closed. Close it, or write '' for a quote as text.");
  }

  Status AddLetters(char letter, size_t count) {
    const size_t most = LongestRun(letter);
    if (most == 0) return Error(WhyNoLetter(letter));
    if (letter == 'O' && count != 1 && count != 4) {
      return Error("write O for GMT+8, or OOOO for GMT+08:00.");
    }
    if (letter == 'V' && count != 2) return Error("write VV for a zone such as Europe/Berlin.");
    if (count > most) {
      return Error(fmt::format("{} comes {} times in a row. Write at most {}.", letter, count,
                               std::string(most, letter)));
    }
    return Add({.kind = kLetters, .character = letter, .count = count});
  }

  std::string_view pattern_;
  std::string_view rest_;
  std::vector<PatternToken> tokens_;
  size_t depth_ = 0;
};

}  // namespace

Result<std::vector<PatternToken>> SplitPattern(std::string_view pattern) {
  return Splitter(pattern).Run();
}

Status PatternError(std::string_view pattern, std::string_view cause) {
  return UsageError("INVALID_DATETIME_PATTERN",
                    fmt::format("Cannot use the pattern {}: {}", Quoted(pattern), cause));
}

}  // namespace ingate
