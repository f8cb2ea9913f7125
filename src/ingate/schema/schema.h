// Spark's schemas, held as Arrow's. TIMESTAMP is timestamp[us, UTC], TIMESTAMP_NTZ is
// timestamp[us], DATE is date32, every DECIMAL is decimal128, and NOT NULL is `nullable = false`.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"

namespace ingate {

inline constexpr int kMaxNesting = 256;
inline constexpr int kMaxColumns = 20'480;

/// Reads Spark DDL ("id INT NOT NULL, name STRING") or Spark's schema JSON, whichever `text` is.
Result<std::shared_ptr<arrow::Schema>> ParseSchema(std::string_view text);

/// Reads one type in DDL, such as "DECIMAL(10,2)".
Result<std::shared_ptr<arrow::DataType>> ParseType(std::string_view text);

/// Refuses no columns, too many, and a name that comes twice in any letter case.
Result<std::shared_ptr<arrow::Schema>> MakeSchema(arrow::FieldVector fields);

/// "INT", "DECIMAL(10,2)". A type that Spark lacks goes by Arrow's name.
std::string ToDdl(const arrow::DataType& type);

/// DDL that ParseSchema reads back.
std::string ToDdl(const arrow::Schema& schema);

}  // namespace ingate
