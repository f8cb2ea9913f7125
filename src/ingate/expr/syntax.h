// What those who build, print and bind an Expr agree on.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ingate/base/error.h"

namespace ingate::expr {

/// The name of the call that stands for an expression that is too deep or too large.
inline constexpr std::string_view kStump = "...";
Status TooDeep();

/// Whether `(a op b) op c` is held as one call of three arguments.
inline bool IsChain(std::string_view name) {
  return name == "and" || name == "or" || name == "+" || name == "-" || name == "*" || name == "||";
}

/// Whether binding the call writes its first argument out twice.
inline bool RepeatsFirst(std::string_view name) { return name == "between" || name == "nanvl"; }

/// TIMESTAMP '...' depends on the settings, so it is a call of the keyword on the text.
inline bool IsTimestampLiteral(std::string_view name) {
  return name == "TIMESTAMP" || name == "TIMESTAMP_LTZ";
}

/// Takes the name in backticks that `text` starts with. Returns false if it has no end.
bool TakeBackticked(std::string_view* text, std::string* name);

/// "`a`.`b`", for messages.
std::string Backticked(std::span<const std::string> path);
std::string Backticked(const std::string& name);

}  // namespace ingate::expr
