// The run records of a table, and the "commit" object in them. docs/tables.md gives the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ingate/base/error.h"
#include "ingate/table/layout.h"
#include "ingate/table/table.h"

namespace ingate {

struct AddedFile {
  /// Within the table or the quarantine.
  std::string path;
  /// Within the run's staging folder there.
  std::string staged;
  int64_t rows = 0;
  int64_t bytes = 0;
};

struct TableCommit {
  WriteMode mode = WriteMode::kAppend;
  /// Whether the table holds nothing of earlier runs after this one.
  bool replaces = false;
  std::string schema;
  std::vector<std::string> partition_by;
  Places places;
  std::vector<AddedFile> clean;
  std::vector<AddedFile> quarantine;
  /// Within the table.
  std::vector<std::string> removed;
};

struct CommittedRun {
  std::string run;
  std::string record;
  TableCommit commit;
};

/// The stored form of a run record: the caller's JSON object, the version, and `commit` if any.
Result<std::string> FormatRecord(const std::string& run_record, const TableCommit* commit);

/// Nothing for a record that has no commit.
Result<std::optional<CommittedRun>> ReadRecord(const std::string& path, const std::string& run);

/// The records that a table had when they were listed.
class RunLog {
 public:
  static Result<RunLog> List(std::string table);

  bool empty() const { return runs_.empty(); }

  /// The name of a run that comes after all of these.
  std::string NextRun(const std::string& run_id) const;

  /// Nothing for a run without a record, or with one that has no commit.
  Result<std::optional<CommittedRun>> Read(const std::string& run) const;

  /// The commits from the last that replaced the table, oldest first, as things stood when the
  /// run `before` began, or else now.
  Result<std::vector<CommittedRun>> Held(const std::string& before = "") const;

 private:
  std::string table_;
  /// Oldest first.
  std::vector<std::string> runs_;
};

}  // namespace ingate
