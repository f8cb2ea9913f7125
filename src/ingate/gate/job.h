#pragma once

#include <memory>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/gate/load_options.h"
#include "ingate/record/read_options.h"
#include "ingate/schema/column_names.h"
#include "ingate/survey/source_format.h"

namespace ingate {

/// A run's settings: the caller's over the contract's over the defaults, all checked.
struct Job {
  bool dry_run = false;
  std::vector<std::string> sources;
  /// Absolute. Both are empty for a dry run without a destination.
  std::string destination;
  std::string quarantine;
  std::optional<SourceFormat> format;
  OptionList options;
  ReadOptions read;

  /// The contract's columns, and the same with lineage.
  std::shared_ptr<arrow::Schema> schema;
  std::shared_ptr<arrow::Schema> table_schema;
  ColumnNames names;
  std::vector<std::string> partition_by;
  int64_t max_partitions = 0;

  WriteMode write_mode{};
  Budget warn_above;
  Budget fail_above;
  OnKnown on_change{};
  OnKnown on_duplicate{};

  int threads = 1;
  int64_t block_bytes = 0;
  StopToken stop;
  std::function<void(const Progress&)> on_progress;
};

Result<Job> MakeJob(const LoadOptions& options, bool dry_run);

}  // namespace ingate
