#include "ingate/survey/json_head.h"

#include <fmt/core.h>

#include "ingate/base/bytes.h"
#include "ingate/base/text.h"
#include "ingate/json/framer.h"
#include "ingate/json/lexer.h"
#include "ingate/survey/file_kind.h"

namespace ingate {
namespace {

using json::Framing;

// By the first value, which starts at `first` with a bracket. Nothing if it takes more text to
// tell.
std::optional<Framing> GuessFraming(json::Lexer* lexer, const char* first, const char* end,
                                    bool last_look) {
  const Framing spanning = *first == '[' ? Framing::kArray : Framing::kDocuments;
  const char* line_end = json::FindLineEnd(first, end);
  const bool more_lines = lexer->SkipSpace(line_end) < end;
  const char* stop = lexer->SkipValue(first, 0);
  if (stop != nullptr) {
    return stop > line_end || (*first == '[' && !more_lines) ? spanning : Framing::kLines;
  }
  const bool opens_alone = lexer->SkipSpace(first + 1) >= line_end && more_lines;
  if (opens_alone ||
      (*first == '[' && *lexer->SkipSpace(first + 1) == '{' && (last_look || more_lines))) {
    return spanning;
  }
  if (lexer->error().at < end) return Framing::kLines;
  if (!last_look) return std::nullopt;
  return *first == '[' || more_lines ? spanning : Framing::kLines;
}

// Past the comments that the options do not allow, and those that start with "#".
const char* SkipAnyComments(const char* at, const char* end) {
  const json::Syntax syntax{.framing = Framing::kDocuments, .allow = {.comments = true}};
  json::Lexer lexer(syntax);
  lexer.set_end(end);
  for (at = lexer.SkipSpace(at); *at == '#';) at = lexer.SkipSpace(json::FindLineEnd(at, end));
  return at;
}

Status CommentBeforeArray(const std::string& path, int64_t line, std::string_view comment) {
  return Refusal(
      "MALFORMED_RECORD_IN_PARSING",
      fmt::format("{}:{}: a comment stands before the array of records. {}", Printable(path), line,
                  comment.starts_with('/') ? "Set the option allowComments=true, or remove it."
                                           : "JSON has no such comments, so remove it."));
}

}  // namespace

Result<JsonHead> ReadJsonHead(const std::string& path, Input* input, const ReadOptions& options) {
  constexpr size_t kFirstLook = 16 << 10;
  constexpr size_t kLastLook = 1 << 20;
  JsonHead head{{.framing = Framing::kDocuments,
                 .allow = options.json,
                 .max_record_bytes = options.max_record_bytes}};
  json::Lexer lexer(head.syntax);
  Scratch<char> buffer;
  std::optional<Framing> framing;
  for (size_t size = kFirstLook; !framing; size = kLastLook) {
    char* const text = buffer.Extend(size);
    ARROW_ASSIGN_OR_RAISE(const size_t read, input->ReadAt(0, {text, size}));
    ARROW_RETURN_NOT_OK(CheckIsText(path, {text, read}));
    text[read] = '\0';
    const char* const end = text + read;
    lexer.set_end(end);
    const bool has_mark = std::string_view(text, read).starts_with(kByteOrderMark);
    head.start = {has_mark ? std::ssize(kByteOrderMark) : 0};
    const char* const start = lexer.SkipSpace(text + head.start.offset);
    const char* const first = SkipAnyComments(start, end);
    const bool last_look = read < size || size == kLastLook;

    if (first == end && !last_look) continue;
    if (options.multi_line == true) {
      framing = *first == '[' ? Framing::kArray : Framing::kDocuments;
    } else if (options.multi_line == false || !options.line_separator.empty() ||
               (*first != '[' && *first != '{')) {
      framing = Framing::kLines;
    } else {
      framing = GuessFraming(&lexer, first, end, last_look);
    }
    if (framing != Framing::kArray) continue;
    if (first != start) {
      // Elsewhere such a comment is a bad record of its own.
      if (options.multi_line == true || lexer.SkipSpace(json::FindLineEnd(first, end)) < end) {
        return CommentBeforeArray(path, 1 + json::CountLineEnds(text, start), {start, first});
      }
      framing = Framing::kLines;
      continue;
    }
    head.start = {first + 1 - text, 1 + json::CountLineEnds(text, first)};
    if (first + 1 == end && read < size) return FailureOf(json::CutShort(0), path, head.start.line);
  }
  head.syntax.framing = *framing;
  if (framing == Framing::kLines) head.syntax.line_separator = options.line_separator;
  return head;
}

}  // namespace ingate
