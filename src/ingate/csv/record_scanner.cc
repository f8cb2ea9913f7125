#include "ingate/csv/record_scanner.h"

#include <algorithm>

#include "ingate/base/text.h"

namespace ingate::csv {
namespace {

// What a byte may start.
constexpr uint8_t kSeparatorMark = 1;
constexpr uint8_t kLineEndMark = 2;
constexpr uint8_t kQuoteMark = 4;

}  // namespace

RecordScanner::RecordScanner(const Dialect& dialect) : dialect_(dialect) {
  const auto mark = [&](char c, uint8_t bit) { marks_[static_cast<uint8_t>(c)] |= bit; };
  mark(dialect.separator[0], kSeparatorMark);
  if (dialect.line_separator.empty()) {
    mark('\r', kLineEndMark);
    mark('\n', kLineEndMark);
  } else {
    mark(dialect.line_separator[0], kLineEndMark);
  }
  mark(dialect.quote, kQuoteMark);
  mark(dialect.escape, kQuoteMark);
  if (dialect.escape_escape != '\0') mark(dialect.escape_escape, kQuoteMark);
}

void RecordScanner::StartRecord(int64_t offset) {
  state_ = State::kRecordStart;
  position_ = offset;
  record_ = {};
}

void RecordScanner::StartInsideField(int64_t offset) {
  StartRecord(offset);
  state_ = State::kUnquoted;
}

bool RecordScanner::Scan(std::string_view text, int64_t base, bool at_end,
                         Scratch<uint32_t>* field_ends) {
  text_ = text;
  base_ = base;
  at_end_ = at_end;
  field_ends_ = field_ends;
  while (state_ != State::kDone) {
    if (position_ < base_) return false;
    if (state_ == State::kUnquoted) SkipOrdinary(kSeparatorMark | kLineEndMark);
    if (state_ == State::kQuoted) SkipOrdinary(kQuoteMark | kLineEndMark);
    if (state_ == State::kRestOfLine) SkipOrdinary(kLineEndMark);
    const Lexeme next = Peek();
    if (next.token == Token::kCutOff) return false;
    if (state_ != State::kQuoted) {
      StepOutsideQuotes(next);
    } else if (!StepInsideQuotes(next)) {
      return false;
    }
  }
  return true;
}

inline void RecordScanner::SkipOrdinary(uint8_t stop_at) {
  const std::string_view rest = Rest();
  const auto stops = [&](uint8_t c) { return (marks_[c] & stop_at) != 0; };
  position_ += std::ranges::find_if(rest, stops) - rest.begin();
}

inline RecordScanner::Lexeme RecordScanner::Peek() const {
  const std::string_view rest = Rest();
  if (rest.empty()) return {at_end_ ? Token::kEndOfFile : Token::kCutOff, 0};
  const uint8_t marks = marks_[static_cast<uint8_t>(rest[0])];
  const auto match = [&](std::string_view text, Token token) -> Lexeme {
    if (text.size() == 1 || rest.starts_with(text)) return {token, std::ssize(text)};
    return {!at_end_ && text.starts_with(rest) ? Token::kCutOff : Token::kOther, 1};
  };
  if ((marks & kLineEndMark) != 0) {
    if (dialect_.line_separator.empty()) return {Token::kLineEnd, rest.starts_with("\r\n") ? 2 : 1};
    const Lexeme line_end = match(dialect_.line_separator, Token::kLineEnd);
    if (line_end.token != Token::kOther) return line_end;
  }
  if ((marks & kSeparatorMark) != 0) return match(dialect_.separator, Token::kSeparator);
  return {Token::kOther, 1};
}

inline void RecordScanner::StepOutsideQuotes(Lexeme next) {
  if (next.token == Token::kLineEnd || next.token == Token::kEndOfFile) {
    if (state_ != State::kRestOfLine) EndField();
    EndRecord(next);
    return;
  }
  const char c = Rest()[0];
  if (state_ == State::kRecordStart) {
    if (dialect_.IsComment(c)) record_.kind = RecordKind::kComment;
    state_ = dialect_.IsComment(c) ? State::kRestOfLine : State::kFieldStart;
  }
  if (state_ == State::kRestOfLine) {
    ++position_;
    return;
  }
  if (next.token == Token::kSeparator) {
    EndField();
    state_ = State::kFieldStart;
  } else if (state_ == State::kAfterQuote && !IsSpace(c)) {
    OnTextAfterQuote();
    return;
  } else if (state_ == State::kFieldStart && dialect_.IsQuote(c)) {
    opening_quote_ = position_;
    lines_at_opening_quote_ = record_.lines;
    state_ = State::kQuoted;
  } else if (state_ == State::kFieldStart && !(dialect_.trim_leading && dialect_.IsPadding(c))) {
    state_ = State::kUnquoted;
  }
  position_ += next.size;
}

inline bool RecordScanner::StepInsideQuotes(Lexeme next) {
  if (next.token == Token::kLineEnd || next.token == Token::kEndOfFile) {
    if (record_.lines == 1) {
      first_line_ = {.kind = RecordKind::kUnclosedQuote,
                     .end = position_,
                     .next = position_ + next.size,
                     .fields = record_.fields};
    }
    if (next.token == Token::kEndOfFile || !dialect_.multi_line || position_ < unclosed_before_) {
      RejectFirstLine();
    } else {
      ++record_.lines;
      position_ += next.size;
    }
    return true;
  }
  const std::string_view rest = Rest();
  if (dialect_.MayEscape(rest[0])) {
    if (rest.size() == 1 && !at_end_) return false;
    if (rest.size() > 1 && dialect_.Escapes(rest[0], rest[1])) {
      position_ += 2;
      return true;
    }
  }
  if (dialect_.IsQuote(rest[0])) state_ = State::kAfterQuote;
  ++position_;
  return true;
}

void RecordScanner::OnTextAfterQuote() {
  const StrayQuote handling = dialect_.stray_quote;
  if (handling == StrayQuote::kStopAtClosingQuote) {
    state_ = State::kQuoted;
  } else if (handling == StrayQuote::kStopAtDelimiter || handling == StrayQuote::kSkipValue) {
    state_ = State::kUnquoted;
  } else if (handling == StrayQuote::kBackToDelimiter && record_.lines == lines_at_opening_quote_) {
    position_ = opening_quote_ + 1;
    state_ = State::kUnquoted;
  } else if (record_.lines > 1) {
    RejectFirstLine();
  } else {
    record_.kind = RecordKind::kTextAfterQuote;
    state_ = State::kRestOfLine;
  }
}

inline void RecordScanner::EndField() {
  ++record_.fields;
  if (field_ends_ != nullptr) field_ends_->Append(static_cast<uint32_t>(position_));
}

void RecordScanner::EndRecord(Lexeme line_end) {
  record_.end = position_;
  record_.next = position_ + line_end.size;
  state_ = State::kDone;
}

void RecordScanner::RejectFirstLine() {
  // Every line end up to here was inside quotes. A later record that is inside quotes at one of
  // them is in the same state at the same place, and so fails here too.
  unclosed_before_ = std::max(unclosed_before_, position_);
  record_ = first_line_;
  state_ = State::kDone;
}

}  // namespace ingate::csv
