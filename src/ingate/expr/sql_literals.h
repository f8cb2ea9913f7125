// The values that SQL spells out.
#pragma once

#include <string>

#include "ingate/expr/expr.h"
#include "ingate/expr/sql_lexer.h"

namespace ingate::expr {

Expr BooleanLiteral(bool value);
Expr IntegerLiteral(int32_t value);
Expr StringLiteral(std::string text);

/// Such as NULL, -1.5, 7L, 'text', DATE '2024-01-15' or INTERVAL 1 DAY.
bool SeesLiteral(const TokenReader& tokens);
Result<Expr> ReadLiteral(TokenReader* tokens);

}  // namespace ingate::expr
