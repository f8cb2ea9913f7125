#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ingate/base/error.h"

namespace ingate {

/// How many bad records a run may have.
struct Budget {
  static constexpr Budget Percent(double percent) { return {percent, true}; }
  static constexpr Budget Records(int64_t count) { return {static_cast<double>(count), false}; }

  /// "0.5%" or "100". `name` is for the message.
  static Result<Budget> Parse(std::string_view name, std::string_view text);

  bool ExceededBy(int64_t bad, int64_t total) const;
  std::string ToString() const;

  double limit = 0;
  bool is_percent = false;
};

}  // namespace ingate
