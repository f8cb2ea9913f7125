// Settings as users type them: in flags, keywords and contract files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ingate/base/error.h"

namespace ingate {

/// Names and values. Where a name comes twice, the later one wins.
using OptionList = std::vector<std::pair<std::string, std::string>>;

/// The usage error "<name> <value> <problem>".
Status BadOption(std::string_view name, std::string_view value, std::string_view problem);

/// The position of `value` among `choices`, in any letter case.
Result<size_t> ParseChoice(std::string_view name, std::string_view value,
                           std::initializer_list<std::string_view> choices);

/// `choices` lists the enum's values in order.
template <typename Enum>
Result<Enum> ParseEnum(std::string_view name, std::string_view value,
                       std::initializer_list<std::string_view> choices) {
  ARROW_ASSIGN_OR_RAISE(const size_t index, ParseChoice(name, value, choices));
  return static_cast<Enum>(index);
}

Result<bool> ParseFlag(std::string_view name, std::string_view value);

Result<int64_t> ParseCount(std::string_view name, std::string_view value, int64_t least,
                           int64_t most);

/// The trimmed parts of "a, b, c".
std::vector<std::string> SplitAtCommas(std::string_view text);

}  // namespace ingate
