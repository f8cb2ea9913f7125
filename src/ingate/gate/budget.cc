#include "ingate/gate/budget.h"

#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "ingate/base/options.h"
#include "ingate/base/text.h"

namespace ingate {

Result<Budget> Budget::Parse(std::string_view name, std::string_view text) {
  Budget budget{.is_percent = text.ends_with('%')};
  const std::string_view number = Trim(text.substr(0, text.size() - (budget.is_percent ? 1 : 0)));
  const auto [end, error] = std::from_chars(number.begin(), number.end(), budget.limit);
  const bool is_count = number.find_first_not_of("0123456789") == std::string_view::npos;
  if (error == std::errc() && end == number.end() && budget.limit >= 0 &&
      (budget.is_percent ? budget.limit <= 100 : is_count)) {
    return budget;
  }
  return BadOption(name, text, "is neither a percentage, such as 0.5%, nor a count of records.");
}

bool Budget::ExceededBy(int64_t bad, int64_t total) const {
  if (!is_percent) return static_cast<double>(bad) > limit;
  // In whole numbers, so that 7 of 1,000 is not over 0.7%.
  constexpr int64_t kParts = 1'000'000'000;
  return __int128{bad} * 100 * kParts > __int128{std::llround(limit * kParts)} * total;
}

std::string Budget::ToString() const { return fmt::format("{}{}", limit, is_percent ? "%" : ""); }

}  // namespace ingate
