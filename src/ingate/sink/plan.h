// A WriteSpec, checked against the rows' schema and the session's settings.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>
#include <arrow/util/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/record/print_options.h"
#include "ingate/sink/write.h"
#include "ingate/table/table.h"

namespace ingate::sink {

enum class Format : uint8_t { kParquet, kCsv, kJson, kText };

struct WritePlan {
  Format format = Format::kParquet;
  std::string path;
  /// All of it but `check_file`.
  PlainWrite commit;
  /// Whether a path that exists is left as it is without an error.
  bool ignores_existing = false;

  /// The rows' schema with every field nullable, as readers take it, and the partition columns
  /// spelled as in `partition_by`.
  std::shared_ptr<arrow::Schema> schema;
  std::vector<std::string> partition_by;
  /// The columns that the files hold.
  std::vector<int> stored;

  arrow::Compression::type codec = arrow::Compression::UNCOMPRESSED;
  int64_t max_rows_in_file = INT64_MAX;
  int64_t max_partitions = 10'000;
  PrintOptions print;
};

Result<WritePlan> PlanWrite(const WriteSpec& spec, const arrow::Schema& schema,
                            const Settings& settings);

/// Sets the plan's `schema`, `partition_by` and `stored`, or refuses what its format cannot hold.
Status PlanColumns(const WriteSpec& spec, const arrow::Schema& schema, const Settings& settings,
                   WritePlan* plan);

}  // namespace ingate::sink
