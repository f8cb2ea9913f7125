#include "ingate/csv/format.h"

#include <utility>

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/csv/parser.h"
#include "ingate/csv/record_scanner.h"
#include "ingate/schema/schema.h"

namespace ingate::csv {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// So that a CR is not taken for a whole line end when its LF lies past the text.
std::string_view WithoutLastCr(std::string_view text) {
  return text.ends_with('\r') ? text.substr(0, text.size() - 1) : text;
}

class Format : public TextFormat {
 public:
  explicit Format(Layout layout) : layout_(std::move(layout)), one_line_(layout_.dialect) {
    one_line_.quote = '\0';
  }

  std::unique_ptr<BlockParser> MakeParser() const override {
    return std::make_unique<Parser>(layout_);
  }

  std::optional<BoundaryGuess> GuessBoundary(std::string_view window) const override {
    window = WithoutLastCr(window);
    const Dialect& dialect = layout_.dialect;
    const bool every_line = !dialect.multi_line || dialect.quote == '\0';
    const size_t outside = every_line ? kNowhere : FindOutsideQuotes(window);
    if (outside != kNowhere) {
      if (const auto next = NextRecord(dialect, window, outside)) return {{*next, true}};
    }
    if (const auto next = NextRecord(one_line_, window, 0)) return {{*next, every_line}};
    return std::nullopt;
  }

  Result<RecordExtent> Measure(int64_t begin, int64_t unclosed_before,
                               const ReadWindow& read) const override {
    RecordScanner scanner(layout_.dialect);
    scanner.set_unclosed_before(unclosed_before);
    scanner.StartRecord(begin);
    for (bool done = false; !done;) {
      const int64_t offset = scanner.position();
      ARROW_ASSIGN_OR_RAISE(const TextWindow window, read(offset));
      done = scanner.Scan(window.at_end ? window.text : WithoutLastCr(window.text), offset,
                          window.at_end, nullptr);
    }
    const ScannedRecord& record = scanner.record();
    return RecordExtent{.end = record.end,
                        .next = record.next,
                        .lines = record.lines,
                        .is_comment = record.kind == RecordKind::kComment,
                        .unclosed_before = scanner.unclosed_before()};
  }

  int64_t max_record_bytes() const override { return layout_.max_record_bytes; }

 private:
  // An odd run of quotes that follows ordinary text closes a field or is text in an unquoted one.
  // Either way, what comes next is outside quotes.
  size_t FindOutsideQuotes(std::string_view window) const {
    const Dialect& dialect = layout_.dialect;
    for (size_t run = window.find(dialect.quote); run != kNowhere;) {
      const size_t end = window.find_first_not_of(dialect.quote, run);
      if (end == kNowhere) break;
      if (run > 0 && (end - run) % 2 == 1) {
        const char before = window[run - 1];
        if (!dialect.IsPadding(before) && !dialect.IsEscape(before) &&
            before != dialect.separator.back() && !dialect.line_separator.ends_with(before)) {
          return end;
        }
      }
      run = window.find(dialect.quote, end);
    }
    return kNowhere;
  }

  static std::optional<size_t> NextRecord(const Dialect& dialect, std::string_view window,
                                          size_t from) {
    RecordScanner scanner(dialect);
    scanner.StartInsideField(static_cast<int64_t>(from));
    if (!scanner.Scan(window, 0, false, nullptr)) return std::nullopt;
    return scanner.record().next;
  }

  Layout layout_;
  Dialect one_line_;
};

}  // namespace

Status CheckFlat(const arrow::Schema& schema) {
  for (const auto& field : schema.fields()) {
    if (!arrow::is_nested(field->type()->id())) continue;
    return UsageError("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
                      fmt::format("CSV cannot hold the column {} of type {}. Read it as STRING.",
                                  Printable(field->name()), Printable(ToDdl(*field->type()), 80)));
  }
  return Status::OK();
}

std::unique_ptr<TextFormat> MakeFormat(Layout layout) {
  return std::make_unique<Format>(std::move(layout));
}

}  // namespace ingate::csv
