#pragma once

#include <memory>
#include <span>
#include <string>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"

namespace ingate::columnar {

struct FileSchema {
  std::string path;
  std::shared_ptr<arrow::Schema> schema;
};

/// Spark's mergeSchema: every column and struct field, by name in any letter case, in order of
/// appearance and nullable. Decimals of one scale take the larger precision; any other two types
/// are refused, with the column and the file.
Result<std::shared_ptr<arrow::Schema>> MergeSchemas(std::span<const FileSchema> files);

}  // namespace ingate::columnar
