// What follows a run's commit point, or the lack of one. The caller holds the table's lock, and
// `now` is where the present run has the table and the quarantine.
#pragma once

#include <string>

#include "ingate/base/error.h"
#include "ingate/table/layout.h"
#include "ingate/table/run_log.h"

namespace ingate {

/// Notes in a run's staging folder where its quarantine is.
Status NotePlaces(const Places& now, const std::string& run);

/// Makes the folders what the commit says, from wherever an earlier attempt stopped.
Status Publish(const Places& now, const RunLog& log, const std::string& run,
               const TableCommit& commit);

/// Removes what a run without a commit staged.
Status Discard(const Places& now, const std::string& run);

/// Publishes or discards what killed runs left.
Status Recover(const Places& now, const RunLog& log);

}  // namespace ingate
