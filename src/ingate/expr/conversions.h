// The loops behind CAST, between types that are not nested and from any type to STRING.
#pragma once

#include "ingate/expr/function.h"

namespace ingate::expr {

struct Conversion {
  /// Gives null for a value that does not fit.
  Compute compute;
  /// Whether there is such a value.
  bool partial = false;
};

/// For different types that CanCast takes. With `lenient`, integers wrap around as with ANSI off.
Conversion FindConversion(const TypePtr& from, const TypePtr& to, bool lenient,
                          const TimeZone& zone);

/// The same from STRING, and to it.
Conversion FromText(const TypePtr& to, bool lenient, const TimeZone& zone);
Conversion ToText(const TypePtr& from, const TimeZone& zone);

/// Runs `second` on what `first` gives, whose type is `between`.
Conversion Then(Conversion first, TypePtr between, Conversion second);

}  // namespace ingate::expr
