#include "ingate/json/framer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "ingate/base/characters.h"
#include "ingate/base/text.h"
#include "ingate/json/bracket_matcher.h"
#include "ingate/record/utf8.h"

namespace ingate::json {

FileProblem CutShort(uint32_t line) {
  return {line, "FAILED_READ_FILE.TRUNCATED",
          "the file is truncated, or a bracket from here on is never closed.", true};
}

void Framer::Split(const TextBlock& block, RecordReader* reader, ParsedBlock* out) {
  out->Reset(block.text);
  text_ = block.text.data();
  end_ = text_ + block.text.size();
  at_end_ = block.at_end;
  valid_utf8_ = IsUtf8(block.text);
  reader_ = reader;
  out_ = out;
  lexer_.set_end(end_);
  if (syntax_.framing == Framing::kLines) {
    SplitLines();
  } else if (syntax_.framing == Framing::kWhole) {
    SplitWhole();
  } else {
    SplitElements();
  }
}

inline RecordSpan Framer::SpanOf(const char* begin, const char* end) const {
  return {static_cast<uint32_t>(begin - text_), static_cast<uint32_t>(end - text_),
          static_cast<uint32_t>(out_->lines)};
}

bool Framer::Take(const char* begin, const char* end, const char* at, const char* stop) {
  const RecordSpan record = SpanOf(begin, end);
  ++out_->records;
  const bool too_large = end - begin > syntax_.max_record_bytes;
  const bool well_encoded = valid_utf8_ || too_large || IsUtf8({begin, end});
  if (stop != nullptr && !too_large && well_encoded) [[likely]] {
    return reader_->Keep(record);
  }
  if (*at == '{') reader_->Forget(at);
  if (too_large) {
    out_->AddTooLarge(record, end - begin, syntax_.max_record_bytes);
  } else if (!well_encoded) {
    out_->AddFault({.record = record, .cause = Cause::kEncoding});
  } else {
    RejectSyntax(record, at);
  }
  return true;
}

void Framer::RejectSyntax(RecordSpan record, const char* at) {
  const char* const end = text_ + record.end;
  if (*at != '{' && (*at != '[' || !syntax_.array_is_one_record)) {
    const char* stop = lexer_.SkipValue(at, 0);
    if (stop == nullptr && lexer_.error().at == at) stop = end;
    if (stop != nullptr) lexer_.Fail(at, "expected an object");
  }
  // The lexer may have read on past the record, by as much as the block happens to hold.
  const SyntaxError& error = lexer_.error();
  const std::string_view before(text_ + record.begin, std::min(error.at, end));
  const auto characters = std::ranges::count_if(before, BeginsCharacter);
  out_->AddFault({.record = record, .cause = Cause::kSyntax},
                 error.at >= end
                     ? "the record is cut short"
                     : fmt::format("{} at character {}", error.problem, characters + 1));
}

void Framer::Refuse(FileProblem problem) {
  out_->problem = std::move(problem);
  out_->consumed = end_ - text_;
}

std::optional<Framer::Line> Framer::LineFrom(const char* at) const {
  const std::string& separator = syntax_.line_separator;
  const char* end =
      separator.empty()
          ? FindLineEnd(at, end_)
          : at + std::min<size_t>(std::string_view(at, end_).find(separator), end_ - at);
  if (end == end_) return at_end_ ? std::optional(Line{end, end}) : std::nullopt;
  if (!separator.empty()) return Line{end, end + separator.size()};
  return Line{end, end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1)};
}

void Framer::SplitLines() {
  const bool usual_line_ends = syntax_.line_separator.empty();
  for (bool more = true; more && text_ + out_->consumed < end_; ++out_->lines) {
    const char* const begin = text_ + out_->consumed;
    const char* at = lexer_.SkipSpace(begin);
    // Files that were joined have byte order marks within.
    if (*at == kByteOrderMark[0] && std::string_view(at, end_).starts_with(kByteOrderMark)) {
      at = lexer_.SkipSpace(at + kByteOrderMark.size());
    }
    const char* stop = *at == '{' ? reader_->Read(at) : nullptr;
    if (stop != nullptr && *stop == '\n' && usual_line_ends) [[likely]] {
      more = Take(begin, stop, at, stop);
      out_->consumed = stop + 1 - text_;
      continue;
    }
    const std::optional<Line> line = LineFrom(stop != nullptr && usual_line_ends ? stop : begin);
    if (!line) {
      if (*at == '{') reader_->Forget(at);
      return;
    }
    more = TakeLine(begin, at, stop, *line);
    out_->consumed = line->next - text_;
  }
}

bool Framer::TakeLine(const char* begin, const char* at, const char* stop, Line line) {
  const bool fits = line.end - begin <= syntax_.max_record_bytes;
  if (at >= line.end) {
    if (*at == '{') reader_->Forget(at);
    if (!fits) return Take(begin, line.end, line.end, nullptr);
    ++(Trim({begin, line.end}).starts_with('/') ? out_->skipped.comment : out_->skipped.blank);
    return true;
  }
  const bool is_array = *at == '[' && fits;
  const bool as_one = syntax_.array_is_one_record;
  if (is_array) stop = as_one ? SkipArrayOfObjects(at) : lexer_.SkipValue(at, 0);
  if (stop > line.end) {
    stop = lexer_.Fail(line.end, "");
  } else if (stop != nullptr && lexer_.SkipSpace(stop) < line.end) {
    stop = lexer_.Fail(lexer_.SkipSpace(stop), syntax_.framing == Framing::kWhole
                                                   ? "expected the file to end"
                                                   : "expected the line to end");
  }
  if (!is_array || stop == nullptr) return Take(begin, line.end, at, stop);
  return as_one ? TakeArrayRecord(begin, at, line.end) : TakeArrayLine(at);
}

void Framer::SplitWhole() {
  const char* at = lexer_.SkipSpace(text_);
  TakeLine(text_, at, *at == '{' ? reader_->Read(at) : nullptr, {end_, end_});
  out_->consumed = end_ - text_;
}

const char* Framer::SkipArrayOfObjects(const char* at) {
  ++at;
  for (bool first = true, done = false; at != nullptr; first = false) {
    at = lexer_.NextElement(at, first, &done);
    if (at == nullptr || done) break;
    at = *at == '{' ? lexer_.SkipValue(at, 1) : lexer_.Fail(at, "expected an object");
  }
  return at;
}

// The array is well formed, and holds only objects.
bool Framer::TakeArrayRecord(const char* begin, const char* at, const char* end) {
  if (!valid_utf8_ && !IsUtf8({begin, end})) return Take(begin, end, at, nullptr);
  bool more = true;
  bool done = false;
  for (at = lexer_.NextElement(at + 1, true, &done); !done;) {
    const char* stop = reader_->Read(at);
    ++out_->records;
    more &= reader_->Keep(SpanOf(begin, end));
    at = lexer_.NextElement(stop, false, &done);
  }
  return more;
}

// The array is well formed.
bool Framer::TakeArrayLine(const char* at) {
  bool more = true;
  bool done = false;
  at = lexer_.NextElement(at + 1, true, &done);
  if (done) ++out_->skipped.blank;
  while (!done) {
    const char* stop = *at == '{' ? reader_->Read(at) : nullptr;
    const char* end = stop != nullptr ? stop : lexer_.SkipValue(at, 0);
    more &= Take(at, end, at, stop);
    at = lexer_.NextElement(end, false, &done);
  }
  return more;
}

void Framer::Advance(const char* to) {
  out_->lines += CountLineEnds(text_ + out_->consumed, to);
  out_->consumed = to - text_;
}

// Commas between records hold no data, so one too many or too few is no fault. Returns null if the
// text may end inside a comment.
const char* Framer::SkipGap(const char* at) {
  const char* const begin = at;
  at = lexer_.SkipSpace(at);
  while (*at == ',') at = lexer_.SkipSpace(at + 1);
  const bool open_comment =
      at == end_ ? std::find(begin, at, '/') != at : *at == '/' && (at[1] == '*' || at + 1 == end_);
  return open_comment && syntax_.allow.comments && !at_end_ ? nullptr : at;
}

// Returns where the next array's elements start, or null if the block has no more.
const char* Framer::LeaveArray(const char* at) {
  const char* next = SkipGap(at + 1);
  if (next == nullptr || (next == end_ && !at_end_)) return nullptr;
  Advance(next);
  if (*next == '[') return next + 1;
  if (next != end_) {
    Refuse({static_cast<uint32_t>(out_->lines), "MALFORMED_JSON_DOCUMENT",
            "more text follows the end of the top-level array.", true});
  }
  return nullptr;
}

void Framer::SplitElements() {
  const bool in_array = syntax_.framing == Framing::kArray;
  bool more = true;
  for (const char* at = text_; at != nullptr;) {
    Advance(at);
    at = SkipGap(at);
    if (at == nullptr) return;
    Advance(at);
    if (at == end_ && at_end_ && in_array) Refuse(CutShort(out_->lines));
    if (at == end_ || !more) return;
    if (*at == ']' && in_array) {
      at = LeaveArray(at);
      continue;
    }
    const char* stop = *at == '{' ? reader_->Read(at) : nullptr;
    const char* end = stop;
    if (stop == nullptr) {
      BracketMatcher matcher(syntax_.allow);
      std::optional<int64_t> length = matcher.Feed({at, end_});
      if (!length && at_end_) length = matcher.AtEndOfFile();
      if (!length) {
        if (*at == '{') reader_->Forget(at);
        if (at_end_) Refuse(CutShort(out_->lines));
        return;
      }
      end = at + *length;
    }
    more = Take(at, end, at, stop);
    at = end;
  }
}

}  // namespace ingate::json
