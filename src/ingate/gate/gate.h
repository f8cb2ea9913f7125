#pragma once

#include "ingate/base/error.h"
#include "ingate/gate/load_options.h"
#include "ingate/gate/run_result.h"

namespace ingate {

/// Stage, decide, commit. A dry run stops before it writes anything. A refusal is an error that
/// carries its result: see RefusedRun.
Result<RunResult> RunGate(const LoadOptions& options, bool dry_run);

/// The result of the run that `status` refused, or null for any other status. It lives as long as
/// `status`.
const RunResult* RefusedRun(const Status& status);

}  // namespace ingate
