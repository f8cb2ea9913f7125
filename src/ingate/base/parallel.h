#pragma once

#include <cstddef>
#include <functional>

#include "ingate/base/error.h"

namespace ingate {

/// The cores that this process may use, given its affinity mask and its container's CPU quota.
int AvailableCores();

/// Calls `task(0)` to `task(count - 1)` on up to `threads` threads, the caller's among them.
/// After a failure or an exception no further task starts, and the first failure is returned.
Status ParallelFor(size_t count, int threads, const std::function<Status(size_t)>& task);

/// Calls `task`, and turns an exception from a library into a status.
Status Guarded(const std::function<Status()>& task);

}  // namespace ingate
