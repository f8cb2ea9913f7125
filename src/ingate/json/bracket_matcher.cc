#include "ingate/json/bracket_matcher.h"

#include "ingate/base/text.h"

namespace ingate::json {

bool BracketMatcher::IsStructure(char c) {
  const bool line_end = c == '\n' || c == '\r';
  switch (state_) {
    case State::kString:
      if (c == '\\') state_ = State::kEscape;
      // A string that is not closed ends with its line.
      if (c == quote_ || (line_end && !allow_.unquoted_control_chars)) state_ = State::kOutside;
      return line_end && state_ == State::kOutside;
    case State::kEscape:
      state_ = line_end ? State::kOutside : State::kString;
      return line_end;
    case State::kLineComment:
      if (line_end) state_ = State::kOutside;
      return line_end;
    case State::kBlockComment:
    case State::kBlockCommentStar:
      state_ = state_ == State::kBlockCommentStar && c == '/' ? State::kOutside
               : c == '*'                                     ? State::kBlockCommentStar
                                                              : State::kBlockComment;
      return false;
    case State::kSlash:
      state_ = c == '/' ? State::kLineComment : c == '*' ? State::kBlockComment : State::kOutside;
      if (state_ != State::kOutside) return false;
      break;
    case State::kOutside:
      break;
  }
  if (c == '/' && allow_.comments) {
    state_ = State::kSlash;
    return false;
  }
  if (c == '"' || (c == '\'' && allow_.single_quotes)) {
    state_ = State::kString;
    quote_ = c;
  }
  return true;
}

bool BracketMatcher::ObjectMayStart() const {
  const bool in_object = depth_ <= kMaxNesting && in_object_[depth_ - 1];
  return in_object ? last_ == ':' : last_ == ',' || last_ == '[';
}

std::optional<int64_t> BracketMatcher::Feed(std::string_view text) {
  for (const char c : text) {
    const int64_t at = position_++;
    if (!IsStructure(c)) {
      length_ = position_;
      continue;
    }
    const bool line_end = c == '\n' || c == '\r';
    if (depth_ == 0 && at > 0 && (line_end || c == ',' || c == ']')) return length_;
    if (line_end && first_line_length_ < 0) first_line_length_ = length_;
    if (IsSpace(c)) continue;
    // In a file with an element on each line, a line that is cut short costs only itself.
    if (c == '{' && length_ == first_line_length_ && !ObjectMayStart()) return length_;
    length_ = position_;
    last_ = c;
    if (c == '{' || c == '[') {
      if (depth_ < kMaxNesting) in_object_[depth_] = c == '{';
      ++depth_;
    } else if ((c == '}' || c == ']') && --depth_ <= 0) {
      return length_;
    }
  }
  return std::nullopt;
}

std::optional<int64_t> BracketMatcher::AtEndOfFile() const {
  return depth_ == 0 ? std::optional(length_) : std::nullopt;
}

}  // namespace ingate::json
