#pragma once

#include <string_view>

namespace ingate {

std::string_view Version();

}  // namespace ingate
