// Whether a write fits what its destination holds. Nothing here writes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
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
  /// Whether the run's record stays in the table.
  bool keeps_record = true;
};

Result<TableState> CheckTable(const TableWrite& write, const Places& places, const RunLog& log);

// What the checks of a PlainWrite share with these.

Status BadPlace(std::string_view role, std::string_view path, std::string_view problem);
Status CannotOverwrite(const std::string& table, const std::string& path, std::string_view what);

/// The absolute path of a local folder that is no Delta or Iceberg table. It need not exist.
Result<std::string> CheckFolder(std::string_view role, const std::string& given);

/// Paths within a table of the files that readers see, until `most` of them are data.
struct VisibleFiles {
  bool (*is_data)(std::string_view name);
  size_t most = 0;
  std::vector<std::string> data;
  std::string first_other;
  /// Files that readers pass over.
  std::vector<std::string> hidden;
};

Status FindFiles(const std::string& table, const std::string& inner, VisibleFiles* found);

/// Data files in plain sub-folders are likely other tables.
Status CheckInPartitions(const std::string& table, const std::string& file);

/// Whether every file that the runs added has been deleted, given that none is to be found.
bool WasEmptied(const std::string& table, const std::vector<CommittedRun>& held);

}  // namespace ingate
