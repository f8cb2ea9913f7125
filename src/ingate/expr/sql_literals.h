// The values that SQL spells out. An error's text is a sentence, to which the parser adds the
// place.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ingate/base/error.h"
#include "ingate/expr/expr.h"
#include "ingate/schema/interval.h"

namespace ingate::expr {

Expr NullLiteral();
Expr BooleanLiteral(bool value);
Expr StringLiteral(std::string text);

/// Such as -1, 1.5, 1e3, 7l or 2.5bd, in lower case.
Result<Expr> NumberLiteral(std::string_view text);

/// Whether the word, in lower case, gives a type to the string after it, as in DATE '2024-01-15'.
bool IsLiteralPrefix(std::string_view word);
Result<Expr> TypedLiteral(std::string_view prefix, const std::string& text);

bool IsIntervalUnit(std::string_view word);

/// INTERVAL '1 12:30' DAY TO MINUTE.
Result<Expr> IntervalLiteral(std::string_view text, IntervalFields fields);

/// INTERVAL 1 DAY 12 HOURS, given as "1 day 12 hours".
Result<Expr> IntervalLiteral(std::string_view amounts);

}  // namespace ingate::expr
