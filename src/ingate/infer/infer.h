// Looking at files that have no contract yet.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/base/options.h"
#include "ingate/infer/sighting.h"
#include "ingate/record/skipped_lines.h"

namespace ingate {

struct InferOptions {
  /// Files, folders and globs, or "-" for standard input.
  std::vector<std::string> sources;
  /// "csv" or "json". Empty: by the files' names, or else their text.
  std::string format;
  /// Spark's reader options, with those that steer its inference.
  OptionList options;
  /// Widen each column until every value fits, as Spark does, rather than follow the majority.
  bool spark = false;
  /// Unset: one for each core.
  std::optional<int> threads;
  /// As in ScanOptions. Like `threads`, it has no bearing on the answer.
  int64_t block_bytes = 0;
  /// Set the flag to stop early.
  const std::atomic<bool>* stop = nullptr;
};

/// A draft contract. Each remark is one printable line.
struct Inference {
  std::shared_ptr<arrow::Schema> schema;
  /// What a load needs beside the schema: the user's settings, and those that were worked out.
  std::string format;
  OptionList options;
  /// On the files: their layout, and their bad records.
  std::vector<std::string> remarks;
  /// For each column: why it, or a field within it, has its type.
  std::vector<std::vector<std::string>> column_remarks;
  int64_t records = 0;
  /// Those that could not be split into values, and had no vote.
  int64_t bad_records = 0;
};

/// How one file is built.
struct FileOutline {
  std::string path;
  /// Raw, without their line ends. A long one is cut.
  std::vector<std::string> first_lines;
  /// Each point in words.
  std::vector<std::string> layout;
  bool is_json = false;
  /// Records by their number of fields, or of keys.
  std::map<int64_t, Sighting> widths;
  /// The records that have no such number, by their reason in the quarantine.
  std::map<std::string, Sighting> broken;
  SkippedLines skipped;
  /// Why the file could not be read to its end. The counts then cover what came before.
  Status failure;
};

Result<Inference> RunInference(const InferOptions& options);
Result<FileOutline> RunPeek(const InferOptions& options, int lines);

}  // namespace ingate
