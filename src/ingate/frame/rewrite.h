// Searching expressions, and replacing parts of them.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "ingate/base/error.h"
#include "ingate/expr/expr.h"

namespace ingate::frame {

Expr Text(std::string text);
Expr Integer(int value);

bool Holds(const Expr& expr, bool (*matches)(const Expr&));

/// A part's replacement, or nothing to go on into its arguments.
using Rewritten = Result<std::optional<Expr>>;
using Rewriter = std::function<Rewritten(const Expr&)>;

Result<Expr> Rewrite(const Expr& expr, const Rewriter& replace);

/// If anything is replaced, an alias keeps the name of the expression's column.
Result<Expr> RewriteKeepingName(const Expr& expr, const Rewriter& replace);

}  // namespace ingate::frame
