#pragma once

#include <memory>
#include <span>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/io/listing.h"

namespace ingate::hive {

/// The files' partition columns, outermost first, with the types that Spark infers: INT, BIGINT,
/// DECIMAL(p,0), DOUBLE, TIMESTAMP, DATE or STRING. A column that is always null is STRING. Files
/// whose keys differ are refused.
Result<std::shared_ptr<arrow::Schema>> InferPartitionSchema(std::span<const SourceFile> files);

}  // namespace ingate::hive
