// Finds the column that a name means.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "ingate/expr/bound.h"

namespace ingate::expr {

struct Resolved {
  int column;
  /// How many parts of the path name the column. The rest name fields within it.
  size_t parts;
};

/// Unset if no column matches; an error if several do.
Result<std::optional<Resolved>> Resolve(std::span<const std::string> path, const Scope& scope);

/// The error for a path that matches no column, with the nearest names.
Status Unresolved(std::span<const std::string> path, const Scope& scope);

/// The column of an Expr::Attribute. One that came from a `*` has its qualifier in `path`, which
/// tells apart the two sides of a frame that is joined with itself.
Result<int> ResolveAttribute(const Expr& attribute, const Scope& scope);

}  // namespace ingate::expr
