#pragma once

#include <string>

#include "ingate/base/error.h"
#include "ingate/record/read_options.h"

namespace ingate::csv {

/// What marks off fields and records. '\0' stands for no character.
struct Dialect {
  std::string separator = ",";
  /// Empty: LF, CR or CRLF.
  std::string line_separator;
  char quote = '"';
  char escape = '"';
  char comment = '\0';
  /// Whether a quoted field may hold line ends.
  bool multi_line = true;
  bool trim_leading = true;
  bool trim_trailing = true;
  StrayQuote stray_quote = StrayQuote::kRejectLine;
  /// As in Spark: of several unescaped quotes that end a field, all but the last are text.
  bool closes_at_last_quote = false;

  bool IsQuote(char c) const { return c == quote && quote != '\0'; }
  bool IsEscape(char c) const { return c == escape && escape != '\0'; }
  bool IsComment(char c) const { return c == comment && comment != '\0'; }
};

/// A usage error if the marks get in each other's way.
Status CheckDialect(const Dialect& dialect);

/// The user's options over the gate's defaults, checked.
Result<Dialect> MakeDialect(const ReadOptions& options);

}  // namespace ingate::csv
