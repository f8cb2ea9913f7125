// Spark's order of values.
#pragma once

#include <cmath>
#include <type_traits>

#include "ingate/expr/rows.h"

namespace ingate::expr {

/// -1, 0 or 1. NaN equals itself and is above all else, and -0.0 equals 0.0.
template <typename T>
int Compare(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isunordered(a, b)) [[unlikely]] {
      return static_cast<int>(std::isnan(a)) - static_cast<int>(std::isnan(b));
    }
  }
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

/// For two values of the same shape, which holds no map. Null is below all else.
int Compare(Cell a, Cell b);

}  // namespace ingate::expr
