// Whether a write fits what its destination holds. Nothing here writes.
#pragma once

#include <string>
#include <vector>

#include "ingate/base/error.h"
#include "ingate/table/layout.h"
#include "ingate/table/run_log.h"
#include "ingate/table/table.h"

namespace ingate {

/// Refuses places that cannot be a Parquet folder and its quarantine.
Result<Places> CheckPlaces(const TableWrite& write);

struct TableState {
  /// The records of the runs that the write builds on, oldest first.
  std::vector<std::string> held_runs;
  /// As in TableCommit.
  bool replaces = false;
  std::vector<std::string> files_to_remove;
  /// Whether a Parquet file that is there now will stay.
  bool keeps_a_file = false;
  /// Whether an earlier commit has made the quarantine's folders durable.
  bool quarantine_in_use = false;
};

Result<TableState> CheckTable(const TableWrite& write, const Places& places, const RunLog& log);

}  // namespace ingate
