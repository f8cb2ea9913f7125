#pragma once

#include <memory>
#include <span>

#include <arrow/type_fwd.h>
#include <arrow/util/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/parquet/file_format.h"

namespace ingate {

/// Parquet files of these `columns` of the schema. A usage error if a type cannot be written.
Result<std::shared_ptr<const FileFormat>> MakeParquetFormat(const arrow::Schema& schema,
                                                            std::span<const int> columns,
                                                            arrow::Compression::type codec);

}  // namespace ingate
