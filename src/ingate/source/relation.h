// Files as a table, read with Spark's options and ingate's safe defaults.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/batch_sink.h"
#include "ingate/base/error.h"
#include "ingate/base/options.h"
#include "ingate/expr/bound.h"
#include "ingate/expr/settings.h"

namespace ingate {

/// What a DataFrameReader was told.
struct ReadSpec {
  /// Empty for Parquet, as in Spark.
  std::string format;
  std::vector<std::string> paths;
  /// DDL or schema JSON; empty to infer it.
  std::string schema;
  OptionList options;
};

namespace source {

struct Request {
  /// For each column of the schema, and last for the file's metadata: see Relation::MetadataField.
  std::vector<bool> wanted;
  /// Conditions over the same columns, all of which the caller will apply. Files and row groups in
  /// which one cannot hold may be skipped.
  std::vector<expr::Bound> filters;
  expr::Moment moment;
};

/// What explain shows of a scan, in Spark's words.
struct Description {
  std::string format;
  std::string location;
  /// Such as "struct<id:int,qty:int>".
  std::string read_schema;
  /// Such as "GreaterThan(qty,0)".
  std::vector<std::string> pushed_filters;
  std::vector<std::string> partition_filters;
  /// Of the files that the partition filters leave.
  int64_t files = 0;
  int64_t bytes = 0;
};

struct ScanCounts {
  int64_t files = 0;
  int64_t bytes = 0;
  int64_t records = 0;
  /// The malformed records, whatever became of them.
  int64_t rejected = 0;
  int64_t skipped_row_groups = 0;
};

/// Safe to share among threads, and to scan any number of times.
class Relation {
 public:
  /// Lists the files and, without a schema, infers one. Nothing else is read.
  static Result<std::shared_ptr<Relation>> Resolve(const ReadSpec& spec, const Settings& settings,
                                                   const Runtime& runtime);

  /// `_metadata`: a struct of file_path, file_name, file_size and file_modification_time.
  static const std::shared_ptr<arrow::Field>& MetadataField();

  virtual ~Relation() = default;

  /// With the partition columns.
  virtual const std::shared_ptr<arrow::Schema>& schema() const = 0;
  /// Absolute paths, in the order in which they are read.
  virtual std::vector<std::string> Files() const = 0;

  virtual Result<Description> Describe(const Request& request) const = 0;

  /// Each batch has a column for each of `request.wanted`, with exactly the schema's types.
  /// `counts` is filled also if the sink has had enough.
  virtual Status Scan(const Request& request, const Runtime& runtime, BatchSink* sink,
                      ScanCounts* counts) const = 0;
};

}  // namespace source
}  // namespace ingate
