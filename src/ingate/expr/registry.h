// Finds a function among the families' tables.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/expr/function.h"

namespace ingate::expr {

/// A function, with its signature taken apart.
struct Entry {
  bool Takes(size_t count) const { return count >= least && count <= most; }

  /// The values of the parameters after the first `count`, as far as they have defaults.
  std::vector<Expr> DefaultsAfter(size_t count) const;

  Function function;
  size_t least = 0;
  size_t most = 0;
  /// In SQL, for each parameter; empty if it has none.
  std::vector<std::string_view> defaults;
};

/// The names of types, as in int(x).
Family CastFunctions();

/// By its name in any letter case. Null if there is none.
const Entry* FindFunction(std::string_view name);

/// Checks the count of `args`, fills in defaults, and has the function bind them.
Result<Bound> BindFunction(const Expr& expr, std::string name, std::vector<Bound> args,
                           const Settings& settings);

Status UnknownFunction(std::string_view name);

}  // namespace ingate::expr
