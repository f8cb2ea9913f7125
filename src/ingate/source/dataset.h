// What a relation knows of its files once it is resolved.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/batch.h"
#include "ingate/base/batch_sink.h"
#include "ingate/base/error.h"
#include "ingate/io/listing.h"
#include "ingate/source/options.h"

namespace ingate::source {

/// Where a column's values come from.
struct Origin {
  enum class Kind : uint8_t { kData, kPartition, kCorrupt, kRescued, kMetadata };

  Kind kind;
  /// Among the data or the partition columns.
  int index = 0;
};

struct Dataset {
  static Result<Dataset> Resolve(const ReadSpec& spec, const Settings& settings,
                                 const Runtime& runtime);

  Options options;
  std::vector<SourceFile> files;

  /// What the frame has. All of it is nullable.
  std::shared_ptr<arrow::Schema> schema;
  /// For each of its columns, and last for the metadata.
  std::vector<Origin> origins;

  /// What the files hold, with any NOT NULL.
  std::shared_ptr<arrow::Schema> data;
  /// Whether that comes from the files rather than from the user.
  bool inferred = false;

  std::shared_ptr<arrow::Schema> partition;
  /// For each file, its constants. Neighbours share them.
  std::vector<std::shared_ptr<const std::vector<Column>>> partition_values;

  /// With the default settled.
  ReadMode mode = ReadMode::kFailFast;
};

}  // namespace ingate::source
