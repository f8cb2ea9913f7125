// Parquet, ORC and Avro files under a relation's schema.
#pragma once

#include <atomic>
#include <cstdint>

#include "ingate/base/error.h"
#include "ingate/columnar/merge_schema.h"
#include "ingate/source/filters.h"
#include "ingate/source/reading.h"

namespace ingate::source {

/// In Spark's types.
Result<columnar::FileSchema> ReadSchema(const SourceFile& file, const Options& options,
                                        StopToken stop);

/// Reads only the projection's columns, and the row groups in which the filters may hold. The
/// arguments outlive the result.
Result<OpenedFile> OpenColumnarFile(const SourceFile& file, const Dataset& dataset,
                                    const Projection& projection, const Filters& filters,
                                    const Runtime& runtime,
                                    std::atomic<int64_t>* skipped_row_groups);

}  // namespace ingate::source
