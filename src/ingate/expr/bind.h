// The steps of binding that also decide a column's name.
#pragma once

#include <optional>

#include "ingate/expr/bound.h"
#include "ingate/expr/types.h"

namespace ingate::expr {

/// current_date and current_timestamp need no parentheses, unless a column has their name.
std::optional<Expr> AsBareCall(const Expr& name);

/// What SQL calls TIMESTAMP depends on the settings.
Result<TypePtr> TargetOf(const Expr& cast, const Settings& settings);

/// As in struct(*). It leaves operators and aggregates as they are.
Result<Expr> WithStarsExpanded(const Expr& call, const Scope& scope);

}  // namespace ingate::expr
