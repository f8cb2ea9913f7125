#pragma once

#include <string>

#include "ingate/base/error.h"
#include "ingate/base/text.h"
#include "ingate/record/read_options.h"

namespace ingate::csv {

/// What marks off fields and records. '\0' stands for no character.
struct Dialect {
  std::string separator = ",";
  /// Empty: LF, CR or CRLF.
  std::string line_separator;
  char quote = '"';
  char escape = '"';
  /// Before `escape`, it makes that text. Without it, `escape` is doubled.
  char escape_escape = '\0';
  char comment = '\0';
  /// Whether a quoted field may hold line ends.
  bool multi_line = true;
  bool trim_leading = true;
  bool trim_trailing = true;
  StrayQuote stray_quote = StrayQuote::kRejectLine;
  /// As in Spark: of several unescaped quotes that end a field, all but the last are text.
  bool closes_at_last_quote = false;
  /// As in Spark: trimming takes control characters too.
  bool trims_controls = false;

  bool IsQuote(char c) const { return c == quote && quote != '\0'; }
  bool IsEscape(char c) const { return c == escape && escape != '\0'; }
  /// Whether, inside quotes, `mark` makes `next` text.
  bool Escapes(char mark, char next) const {
    if (IsEscape(mark) && IsQuote(next)) return true;
    return IsEscape(next) && mark == (escape_escape == '\0' ? escape : escape_escape);
  }
  bool MayEscape(char c) const { return c != '\0' && (c == escape || c == escape_escape); }
  bool IsPadding(char c) const {
    return trims_controls ? static_cast<uint8_t>(c) <= ' ' : IsSpace(c);
  }
  bool IsComment(char c) const { return c == comment && comment != '\0'; }
};

/// A usage error if the marks get in each other's way.
Status CheckDialect(const Dialect& dialect);

/// The user's options over the gate's defaults, checked.
Result<Dialect> MakeDialect(const ReadOptions& options);

}  // namespace ingate::csv
