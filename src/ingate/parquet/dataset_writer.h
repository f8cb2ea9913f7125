#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/batch.h"
#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/value/time_zone.h"

namespace ingate {

class FileFormat;

/// How partitions are named, and what a refusal advises.
struct PartitionStyle {
  /// In which a TIMESTAMP is spelled.
  TimeZone zone;
  std::string_view limit_setting = "--max-partitions";
  std::string_view to_make_null = "set the option nullValue to it";
};

struct WriteOptions {
  /// Columns that become Hive folders and are left out of the files.
  std::vector<std::string> partition_by;
  int64_t max_partitions = 10'000;
  /// How many threads call Work, and how many Finish uses.
  int threads = 1;
  /// Whether no rows at all still make one file, so that readers find the schema.
  bool write_empty = false;
  StopToken stop;
  /// For the StoredColumns. Null stands for Snappy Parquet.
  std::shared_ptr<const FileFormat> format;
  PartitionStyle style;
  /// Deals each partition's rows evenly to this many files, however large they grow.
  std::optional<int> files;
  int64_t max_rows_in_file = INT64_MAX;
};

struct WrittenFile {
  /// Within the writer's folder, without a suffix.
  std::string name;
  /// Such as "day=2025-03-01/region=EU", escaped as Spark does; empty without partitions.
  std::string partition;
  int64_t rows = 0;
  int64_t bytes = 0;
};

/// A usage error unless these columns can partition a table with this schema.
Status CheckPartitionColumns(const arrow::Schema& schema, const std::vector<std::string>& names);

/// The columns that are not partition columns.
std::vector<int> StoredColumns(const arrow::Schema& schema,
                               const std::vector<std::string>& partition_by);

/// Writes batches as files, all in one folder. Each file's rows keep the order of the calls to
/// Append. Callers lend their threads to Work; its own only wait for the disk.
class DatasetWriter {
 public:
  /// `folder` exists.
  static Result<std::unique_ptr<DatasetWriter>> Make(const std::shared_ptr<arrow::Schema>& schema,
                                                     std::string folder, WriteOptions options);

  virtual ~DatasetWriter() = default;

  /// Spells out the constants that the format does not take. A batch needs it before Append unless
  /// the format is Parquet and no constant is nested. On any thread.
  virtual Result<Batch> Prepare(Batch batch) const = 0;

  /// Only queues the batch, so it may be called under a lock. One caller at a time.
  virtual void Append(Batch batch) = 0;

  /// Encodes and writes what has piled up, if that is enough for a row group. Call it after each
  /// Append, outside any lock, from any thread, also while another thread appends.
  virtual Status Work() = 0;

  /// Writes the rest. On return the contents of every file are durable.
  virtual Result<std::vector<WrittenFile>> Finish() = 0;
};

}  // namespace ingate
