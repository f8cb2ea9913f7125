#include "ingate/lines/format.h"

#include <algorithm>
#include <utility>

#include "ingate/record/utf8.h"

namespace ingate::lines {
namespace {

struct LineEnd {
  size_t begin;
  size_t next;
};

std::optional<LineEnd> FindLineEnd(std::string_view separator, std::string_view text, size_t from) {
  if (!separator.empty()) {
    const size_t at = text.find(separator, from);
    if (at == std::string_view::npos) return std::nullopt;
    return LineEnd{at, at + separator.size()};
  }
  // In steps, so that a file with only one kind of line end is not searched through for the other.
  constexpr size_t kStep = 256;
  for (; from < text.size(); from += kStep) {
    const std::string_view step = text.substr(from, kStep);
    const size_t feed = step.find('\n');
    const size_t first = std::min(feed, step.substr(0, feed).find('\r'));
    if (first == std::string_view::npos) continue;
    const size_t at = from + first;
    return LineEnd{at, at + (text.substr(at).starts_with("\r\n") ? 2 : 1)};
  }
  return std::nullopt;
}

class Parser : public BlockParser {
 public:
  explicit Parser(const Layout& layout) : layout_(layout) {}

  void Parse(const TextBlock& block, ParsedBlock* out) override {
    const std::string_view text = block.text;
    out->Reset(text);
    const bool all_valid = layout_.line_separator.empty() && IsUtf8(text);
    size_t at = 0;
    while (at < text.size()) {
      const std::optional<LineEnd> found =
          layout_.whole ? std::nullopt : FindLineEnd(layout_.line_separator, text, at);
      if (!found && !block.at_end) break;
      const LineEnd end = found.value_or(LineEnd{text.size(), text.size()});
      const RecordSpan record{static_cast<uint32_t>(at), static_cast<uint32_t>(end.begin),
                              static_cast<uint32_t>(out->lines)};
      const std::string_view line = out->TextOf(record);
      if (std::ssize(line) > layout_.max_record_bytes) {
        out->AddTooLarge(record, std::ssize(line), layout_.max_record_bytes);
      } else if (!all_valid && !IsUtf8(line)) {
        out->AddFault({.record = record, .cause = Cause::kEncoding});
      } else {
        out->rows.Append(record);
        out->columns[layout_.column].AddText(line);
      }
      ++out->records;
      out->lines += found ? 1 : 0;
      at = end.next;
    }
    out->consumed = static_cast<int64_t>(at);
  }

 private:
  const Layout& layout_;
};

class Format : public TextFormat {
 public:
  explicit Format(Layout layout) : layout_(std::move(layout)) {}

  std::unique_ptr<BlockParser> MakeParser() const override {
    return std::make_unique<Parser>(layout_);
  }

  std::optional<BoundaryGuess> GuessBoundary(std::string_view window) const override {
    const std::optional<LineEnd> end = FindLineEnd(layout_.line_separator, window, 0);
    if (!end || end->next == window.size()) return std::nullopt;
    return BoundaryGuess{end->next, true};
  }

  Result<RecordExtent> Measure(int64_t begin, int64_t /*unclosed_before*/,
                               const ReadWindow& read) const override {
    // Windows overlap by as much as a line end may reach past one.
    const int64_t overlap = std::max<int64_t>(std::ssize(layout_.line_separator), 1);
    for (int64_t offset = begin;;) {
      ARROW_ASSIGN_OR_RAISE(const TextWindow window, read(offset));
      const std::optional<LineEnd> end = FindLineEnd(layout_.line_separator, window.text, 0);
      if (end && (window.at_end || end->begin + overlap < window.text.size())) {
        return RecordExtent{.end = offset + static_cast<int64_t>(end->begin),
                            .next = offset + static_cast<int64_t>(end->next),
                            .lines = 1};
      }
      offset += std::ssize(window.text);
      if (window.at_end) return RecordExtent{.end = offset, .next = offset};
      offset -= overlap;
    }
  }

  int64_t max_record_bytes() const override { return layout_.max_record_bytes; }

 private:
  Layout layout_;
};

}  // namespace

std::unique_ptr<TextFormat> MakeFormat(Layout layout) {
  return std::make_unique<Format>(std::move(layout));
}

}  // namespace ingate::lines
