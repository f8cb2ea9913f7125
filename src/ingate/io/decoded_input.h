#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/io/input.h"

namespace ingate {

/// The text of `original`, which is in `encoding`, as UTF-8.
Result<std::unique_ptr<Input>> Decode(std::unique_ptr<Input> original, const std::string& encoding,
                                      size_t memory_limit, StopToken stop);

}  // namespace ingate
