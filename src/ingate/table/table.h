// The one way to change a table: stage, then commit.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/parquet/dataset_writer.h"

namespace ingate {

enum class WriteMode : uint8_t { kAppend, kOverwrite };

/// A DataFrame's write. It has no quarantine and no sources to remember, so it leaves a run record
/// only in a table that has others.
struct PlainWrite {
  enum class Existing : uint8_t { kRefuse, kKeep, kReplace, kReplaceWrittenPartitions };

  Existing existing = Existing::kRefuse;
  /// parquet, csv, json or text.
  std::string format;
  /// Such as ".csv.gz".
  std::string suffix;
  /// Whether new Parquet files may have more or fewer columns than those that stay.
  bool merge_schema = false;
  /// Whether new files in another format can be read together with this one. May be empty.
  std::function<Status(const std::string& path)> check_file;
};

/// Whether this is the failure of Existing::kRefuse.
bool IsPathTaken(const Status& status);

struct TableWrite {
  std::string destination;
  std::string quarantine;
  WriteMode mode = WriteMode::kAppend;
  /// With lineage and partition columns.
  std::shared_ptr<arrow::Schema> schema;
  std::vector<std::string> partition_by;
  /// The files being read, which an overwrite must not destroy.
  std::vector<std::string> source_paths;
  /// Letters, digits and "-".
  std::string run_id;
  StopToken stop;
  /// Called once if another run holds the table.
  std::function<void()> on_wait;
  /// In place of `quarantine`, `mode` and `source_paths`.
  std::optional<PlainWrite> plain;
};

/// The time and a random number.
std::string NewRunId(std::chrono::system_clock::time_point now);

/// Makes the checks of Transaction::Begin and returns its `held_runs`, without writing or waiting.
Result<std::vector<std::string>> InspectTable(const TableWrite& write);

/// One run's change to a table and its quarantine. Destroyed without a commit, it removes what it
/// staged; if the process dies instead, the next Begin finishes or removes it.
class Transaction {
 public:
  /// Waits for other runs on the table, recovers from killed ones, and checks that the write fits.
  static Result<std::unique_ptr<Transaction>> Begin(TableWrite write);

  virtual ~Transaction() = default;

  /// The run records (JSON objects) of the runs whose rows the table holds, oldest first. Empty for
  /// an overwrite.
  virtual const std::vector<std::string>& held_runs() const = 0;

  /// Whether readers would find no file after a commit that adds none.
  virtual bool needs_a_file() const = 0;

  /// Each call removes what was staged there before and returns the empty folder.
  virtual Result<std::string> StageClean() = 0;
  virtual Result<std::string> StageQuarantine() = 0;

  /// Publishes the staged files and the run record, a JSON object: all of them or, short of the
  /// commit point, none.
  virtual Status Commit(const std::vector<WrittenFile>& clean,
                        const std::vector<WrittenFile>& quarantine,
                        const std::string& run_record) = 0;

  /// Publishes the run record alone, for a run that adds no rows and is not among `held_runs`.
  virtual Status RecordOnly(const std::string& run_record) = 0;
};

}  // namespace ingate
