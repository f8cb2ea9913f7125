#include "ingate/csv/dialect.h"

#include <algorithm>

namespace ingate::csv {

Status CheckDialect(const Dialect& dialect) {
  const std::string line_ends = dialect.line_separator.empty() ? "\r\n" : dialect.line_separator;
  const auto is_quote = [&](char c) { return dialect.IsQuote(c); };
  const bool holds_line_end = dialect.line_separator.empty()
                                  ? dialect.separator.find_first_of(line_ends) != std::string::npos
                                  : dialect.separator.find(line_ends) != std::string::npos;
  if (holds_line_end) return BadOption("sep", dialect.separator, "holds a line end.");
  if (std::ranges::any_of(dialect.separator, is_quote)) {
    return BadOption("sep", dialect.separator, "holds the quote character.");
  }
  if (std::ranges::any_of(line_ends, is_quote) || is_quote(' ') || is_quote('\t')) {
    return BadOption("quote", {&dialect.quote, 1}, "is a space or a line end.");
  }
  if (std::ranges::any_of(line_ends,
                          [&](char c) { return dialect.IsEscape(c) || dialect.IsComment(c); })) {
    return BadOption("lineSep", line_ends, "holds the escape or comment character.");
  }
  return Status::OK();
}

Result<Dialect> MakeDialect(const ReadOptions& options) {
  Dialect dialect{.separator = options.separator.value_or(","),
                  .line_separator = options.line_separator,
                  .quote = options.quote,
                  .escape = options.escape.value_or(options.quote),
                  .comment = options.comment,
                  .multi_line = options.multi_line.value_or(true),
                  .trim_leading = options.trim_leading.value_or(true),
                  .trim_trailing = options.trim_trailing.value_or(true),
                  .stray_quote = options.stray_quote};
  ARROW_RETURN_NOT_OK(CheckDialect(dialect));
  return dialect;
}

}  // namespace ingate::csv
