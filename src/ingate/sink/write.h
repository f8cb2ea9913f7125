// Writes a DataFrame's rows as files, through a staged commit.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/batch_sink.h"
#include "ingate/base/error.h"
#include "ingate/base/options.h"
#include "ingate/expr/settings.h"

namespace ingate {

/// What a DataFrameWriter was told.
struct WriteSpec {
  /// Empty for Parquet, as in Spark.
  std::string format;
  std::string path;
  /// error (or errorifexists, default, or empty), ignore, append or overwrite.
  std::string mode;
  std::vector<std::string> partition_by;
  OptionList options;
};

namespace sink {

/// How the rows are spread over files, within each partition folder.
struct FileCount {
  /// From coalesce: no more files than this, with the rows in order.
  std::optional<int> at_most;
  /// From repartition: this many files of like size, given as many rows.
  std::optional<int> exactly;
};

struct Rows {
  std::shared_ptr<arrow::Schema> schema;
  FileCount files;
  /// Runs the plan into the sink. It is called at most once.
  std::function<Status(BatchSink*, const Runtime&)> produce;
};

/// Publishes all the rows or none. What `path` held is replaced only after the last row is durable,
/// so the plan may read it.
Status Write(const WriteSpec& spec, const Rows& rows, const Settings& settings,
             const Runtime& runtime);

}  // namespace sink
}  // namespace ingate
