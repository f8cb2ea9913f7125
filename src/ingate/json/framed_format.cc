#include <algorithm>
#include <utility>

#include "ingate/base/text.h"
#include "ingate/json/bracket_matcher.h"
#include "ingate/json/framer.h"

namespace ingate::json {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
// What stands between records.
constexpr std::string_view kGap = " \t\r\n,]";

struct LineEnd {
  size_t at;
  size_t size;
};

// In text that may go on, so a CR at its very end is not yet known to be a whole line end.
std::optional<LineEnd> FindLineEndIn(std::string_view text, std::string_view separator,
                                     bool at_end) {
  const size_t at = separator.empty()
                        ? std::min(text.find('\n'), text.substr(0, text.find('\n')).find('\r'))
                        : text.find(separator);
  if (at == kNowhere) return std::nullopt;
  if (!separator.empty()) return LineEnd{at, separator.size()};
  if (text.substr(at) == "\r" && !at_end) return std::nullopt;
  return LineEnd{at, text.substr(at).starts_with("\r\n") ? 2U : 1U};
}

// A "{" that a quote follows is outside strings, unless it ends one.
size_t FindObjectStart(std::string_view window) {
  for (size_t at = window.find('{'); at != kNowhere; at = window.find('{', at + 1)) {
    const size_t quote = window.find_first_not_of(" \t\r\n", at + 1);
    if (quote < window.size() - 1 && window[quote] == '"' && !IsSpace(window[quote + 1]) &&
        std::string_view(",:]}").find(window[quote + 1]) == kNowhere) {
      return at;
    }
  }
  return kNowhere;
}

// Calls `feed` with one window after another, and their offsets, until it returns true or the file
// ends. Returns the offset after the last window, and whether that is the file's end.
template <typename Feed>
Result<std::pair<int64_t, bool>> ReadUntil(int64_t offset, const ReadWindow& read, Feed feed) {
  for (;;) {
    ARROW_ASSIGN_OR_RAISE(const TextWindow window, read(offset));
    const bool done = feed(window.text, offset);
    offset += std::ssize(window.text);
    if (done || window.at_end) return std::pair(offset, window.at_end);
  }
}

Result<int64_t> CountLines(int64_t begin, int64_t end, const ReadWindow& read) {
  int64_t lines = 0;
  char before = '\0';
  ARROW_RETURN_NOT_OK(ReadUntil(begin, read, [&](std::string_view text, int64_t offset) {
    for (const char c : text.substr(0, end - offset)) {
      if (c == '\r' || (c == '\n' && before != '\r')) ++lines;
      before = c;
    }
    return offset + std::ssize(text) >= end;
  }));
  return lines;
}

}  // namespace

std::optional<BoundaryGuess> FramedFormat::GuessBoundary(std::string_view window) const {
  if (syntax_.framing == Framing::kLines) {
    const auto end = FindLineEndIn(window, syntax_.line_separator, false);
    return end ? std::optional(BoundaryGuess{end->at + end->size, true}) : std::nullopt;
  }
  // The outermost objects in the window are records, if it holds the start of any record.
  std::optional<BoundaryGuess> guess;
  BracketMatcher matcher(syntax_.allow);
  int depth = 0;
  int least_depth = 1;
  for (size_t at = FindObjectStart(window); at < window.size(); ++at) {
    const char c = window[at];
    if (!matcher.IsStructure(c)) continue;
    if (c == '{' && depth < least_depth) {
      least_depth = depth;
      guess = {at, false};
    }
    depth += static_cast<int>(c == '{' || c == '[') - static_cast<int>(c == '}' || c == ']');
  }
  return guess;
}

Result<RecordExtent> FramedFormat::Measure(int64_t begin, int64_t /*unclosed_before*/,
                                           const ReadWindow& read) const {
  return syntax_.framing == Framing::kLines ? MeasureLine(begin, read)
                                            : MeasureElement(begin, read);
}

Result<RecordExtent> FramedFormat::MeasureLine(int64_t begin, const ReadWindow& read) const {
  const int64_t overlap = std::max<int64_t>(std::ssize(syntax_.line_separator), 1);
  for (int64_t offset = begin;;) {
    ARROW_ASSIGN_OR_RAISE(const TextWindow window, read(offset));
    auto found = FindLineEndIn(window.text, syntax_.line_separator, window.at_end);
    if (!found && window.at_end) found = {window.text.size(), 0};
    if (found) {
      const int64_t end = offset + static_cast<int64_t>(found->at);
      return RecordExtent{.end = end, .next = end + static_cast<int64_t>(found->size), .lines = 1};
    }
    offset += std::ssize(window.text) - overlap;
  }
}

Result<RecordExtent> FramedFormat::MeasureElement(int64_t begin, const ReadWindow& read) const {
  ARROW_ASSIGN_OR_RAISE(const TextWindow head, read(begin));
  const bool comment =
      syntax_.allow.comments && (head.text.starts_with("//") || head.text.starts_with("/*"));
  const bool in_gap = comment || kGap.find(head.text[0]) != kNowhere;
  BracketMatcher matcher(syntax_.allow);
  std::optional<int64_t> length;
  ARROW_ASSIGN_OR_RAISE(
      const auto stop, ReadUntil(begin, read, [&](std::string_view text, int64_t) {
        if (!in_gap) length = matcher.Feed(text);
        return in_gap
                   ? std::ranges::any_of(
                         text,
                         [&](char c) { return matcher.IsStructure(c) && kGap.find(c) == kNowhere; })
                   : length.has_value();
      }));
  const auto [seen, at_end] = stop;
  RecordExtent extent{.end = begin, .next = begin, .seen = seen};
  if (in_gap) {
    if (seen - begin > std::max(syntax_.max_record_bytes, ReadOptions::kDefaultMaxRecordBytes)) {
      extent.problem = {0, "MALFORMED_JSON_DOCUMENT", "no record follows within maxRecordBytes.",
                        true};
    }
    return extent;
  }
  if (!length) length = matcher.AtEndOfFile();
  if (length) extent.end = extent.next = begin + *length;
  const bool too_large = extent.end - begin > syntax_.max_record_bytes;
  if (too_large) {
    ARROW_ASSIGN_OR_RAISE(extent.lines, CountLines(begin, extent.end, read));
  }
  const bool array_is_open = syntax_.framing == Framing::kArray && at_end && extent.end == seen;
  if (!length || (too_large && array_is_open)) extent.problem = CutShort(extent.lines);
  return extent;
}

}  // namespace ingate::json
