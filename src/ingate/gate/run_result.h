#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/options.h"
#include "ingate/record/skipped_lines.h"
#include "ingate/scan/digest.h"
#include "ingate/survey/findings.h"

namespace ingate {

enum class RunStatus : uint8_t { kLoaded, kNothingNew, kRefused };

enum class FileStatus : uint8_t {
  kLoaded,
  kAlreadyLoaded,
  kDuplicateSkipped,
  kChangeSkipped,
  kUnreadable,
  /// The run ended in this file, or before it.
  kRefused,
  kNotRead,
};

std::string_view Name(RunStatus status);
std::string_view Name(FileStatus status);

struct RecordCounts {
  /// Always clean + quarantined + dropped.
  int64_t total = 0;
  int64_t clean = 0;
  int64_t quarantined = 0;
  int64_t dropped = 0;

  int64_t bad() const { return quarantined + dropped; }
  double bad_pct() const {
    return total == 0 ? 0 : 100.0 * static_cast<double>(bad()) / static_cast<double>(total);
  }
};

struct FileResult : RecordCounts {
  std::string path;
  FileStatus status = FileStatus::kNotRead;
  /// Why it was not loaded.
  std::string note;
  int64_t bytes = 0;
  SkippedLines skipped_lines;
  Findings findings;

  /// What the file is known by.
  std::string stamp;
  Digest text_digest;
  Digest record_digest;
};

/// A rejected record, cut short for people.
struct RejectSample {
  std::string path;
  int64_t line = 0;
  std::string reason;
  std::string column;
  std::string value;
  std::string message;
  std::string record;

  /// A sentence on the option that may mend such records, or "".
  std::string Hint() const;
};

/// The rejects with one reason and column.
struct RejectGroup {
  int64_t count = 0;
  RejectSample first;
};

/// A difference between a file's columns and the contract's.
struct Drift {
  /// "added", "absent", or "conflict" between the records and their folder.
  std::string kind;
  std::string column;
  /// The first file that shows it, and how many do.
  std::string path;
  int64_t files = 0;
};

struct RunResult : RecordCounts {
  std::string run_id;
  RunStatus status = RunStatus::kLoaded;
  /// The cause of a refusal.
  std::string refusal;
  /// Whether the run only checked: the status and counts are those that a load would have had.
  bool dry_run = false;
  /// Whether the bad records are over `warn_above`.
  bool alert_triggered = false;
  std::map<std::string, int64_t> reasons;
  /// The largest first.
  std::vector<RejectGroup> groups;
  /// The first rejects of a refused run, which has no quarantine.
  std::vector<RejectSample> samples;
  std::vector<Drift> drift;
  std::vector<FileResult> files;

  /// Microseconds since 1970, the table's _ingest_ts.
  int64_t started = 0;
  double seconds = 0;
  std::string destination;
  std::string quarantine;
  std::string schema;
  OptionList options;
  std::string warn_above;
  std::string fail_above;
};

/// The form of `--json` and of the run record.
std::string ToJson(const RunResult& result);

}  // namespace ingate
