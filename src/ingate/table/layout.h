// Where a table and its quarantine keep what readers must not see. docs/tables.md has the picture.
#pragma once

#include <string>

#include "ingate/io/files.h"

namespace ingate {

// A `root` is a table's folder or a quarantine's. A `run` is "<sequence>-<run id>".

inline std::string PrivateFolder(const std::string& root) { return JoinPath(root, "_ingate"); }
inline std::string LockFile(const std::string& root) { return PrivateFolder(root) + "/lock"; }
inline std::string RunsFolder(const std::string& root) { return PrivateFolder(root) + "/runs"; }

inline std::string RecordFile(const std::string& root, const std::string& run) {
  return JoinPath(RunsFolder(root), run + ".json");
}

/// Without a run, the folder that holds those of all runs.
inline std::string StagingFolder(const std::string& root, const std::string& run = "") {
  return JoinPath(PrivateFolder(root) + "/staging", run);
}

inline std::string SupersededFolder(const std::string& root) {
  return PrivateFolder(root) + "/superseded";
}

/// What a table's staging folder holds.
struct StagedRun {
  StagedRun(const std::string& table, const std::string& run) : folder(StagingFolder(table, run)) {}

  std::string folder;
  std::string clean = folder + "/clean";
  /// The run record, until the commit moves it.
  std::string record = folder + "/record";
  /// Where the commit moves a record that the table does not keep.
  std::string committed = folder + "/committed";
  /// The run's Places, so that recovery finds the quarantine's staging folder.
  std::string places = folder + "/places";
};

/// Absolute, without symbolic links.
struct Places {
  std::string table;
  /// Empty for a PlainWrite.
  std::string quarantine;
};

}  // namespace ingate
