#pragma once

#include <string>

#include "ingate/gate/run_result.h"

namespace ingate {

/// A few lines for a terminal, whose counts add up. Paths under the working directory are shown
/// relative to it. The cause of a refusal is left to the caller.
std::string Summarize(const RunResult& result, bool color = false);

}  // namespace ingate
