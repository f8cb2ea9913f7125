#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ingate {

bool IsUtf8(std::string_view text);

/// Of the values that lie end to end in `text`. `starts` count from the first of them.
bool AreUtf8(std::string_view text, std::span<const int32_t> starts);

}  // namespace ingate
