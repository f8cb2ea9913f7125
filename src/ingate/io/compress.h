#pragma once

#include <string_view>

#include "ingate/base/bytes.h"
#include "ingate/base/error.h"
#include "ingate/io/decompress.h"

namespace ingate {

/// Appends `bytes` to `out` in members. Members can be made on different threads, and joined.
Status AppendCompressed(std::string_view bytes, Compression compression, Scratch<char>* out);

}  // namespace ingate
