#pragma once

#include <string_view>

#include "ingate/base/error.h"

namespace ingate {

/// Names a file for what it is if its first bytes show that it is not UTF-8 text.
Status CheckIsText(std::string_view path, std::string_view head);

}  // namespace ingate
