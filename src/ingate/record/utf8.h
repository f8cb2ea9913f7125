#pragma once

#include <string_view>

namespace ingate {

bool IsUtf8(std::string_view text);

}  // namespace ingate
