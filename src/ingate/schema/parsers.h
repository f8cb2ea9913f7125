// The two spellings of a schema, behind ParseSchema and ParseAnyType.
#pragma once

#include <memory>
#include <string_view>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/schema/spark_types.h"

namespace ingate {

Result<arrow::FieldVector> ParseDdlColumns(std::string_view text);
Result<arrow::FieldVector> ParseJsonColumns(std::string_view text);

Result<std::shared_ptr<arrow::DataType>> ParseDdlType(std::string_view text, TypeRules rules);
Result<std::shared_ptr<arrow::DataType>> ParseJsonType(std::string_view text);

/// Refuses too many fields, and a name that comes twice in any letter case.
Status CheckFields(const arrow::FieldVector& fields);

}  // namespace ingate
