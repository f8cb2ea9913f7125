#include "ingate/base/options.h"

#include <charconv>

#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {

Status BadOption(std::string_view name, std::string_view value, std::string_view problem) {
  return UsageError("INVALID_OPTION_VALUE", fmt::format("{} {} {}", name, Quoted(value), problem));
}

Result<size_t> ParseChoice(std::string_view name, std::string_view value,
                           std::initializer_list<std::string_view> choices) {
  size_t index = 0;
  for (const std::string_view choice : choices) {
    if (AsciiEqualsIgnoreCase(choice, value)) return index;
    ++index;
  }
  const std::vector<std::string> names(choices.begin(), choices.end());
  return BadOption(name, value,
                   fmt::format("is none of {}.{}", Listed(names), DidYouMean(value, choices)));
}

Result<bool> ParseFlag(std::string_view name, std::string_view value) {
  return ParseEnum<bool>(name, value, {"false", "true"});
}

Result<int64_t> ParseCount(std::string_view name, std::string_view value, int64_t least,
                           int64_t most) {
  int64_t count = 0;
  const auto [end, error] = std::from_chars(value.begin(), value.end(), count);
  if (error == std::errc() && end == value.end() && count >= least && count <= most) return count;
  return BadOption(
      name, value,
      fmt::format("is not a whole number from {} to {}.", WithCommas(least), WithCommas(most)));
}

std::vector<std::string> SplitAtCommas(std::string_view text) {
  std::vector<std::string> parts;
  for (;;) {
    const size_t comma = text.find(',');
    parts.emplace_back(Trim(text.substr(0, comma)));
    if (comma == std::string_view::npos) return parts;
    text.remove_prefix(comma + 1);
  }
}

}  // namespace ingate
