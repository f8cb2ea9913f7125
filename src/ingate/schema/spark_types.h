// The types of a DataFrame's columns. Beyond those of schema.h, which files hold, VOID is Arrow's
// null, INTERVAL DAY TO SECOND is duration[us] and INTERVAL YEAR TO MONTH is month_interval.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"

namespace ingate {

struct TypeRules {
  /// Whether a bare TIMESTAMP in DDL means TIMESTAMP_NTZ.
  bool timestamp_ntz = false;
  /// Whether CHAR(n) and VARCHAR(n) mean STRING, as they do in a cast.
  bool sized_text = false;
};

/// Reads a type ("MAP<STRING, INT>"), columns as a struct ("id INT, name STRING"), or Spark's JSON
/// of any type. A struct may be empty, and may have a name twice.
Result<std::shared_ptr<arrow::DataType>> ParseAnyType(std::string_view text, TypeRules rules = {});

/// What Spark's DataType.json() writes, with empty metadata.
std::string ToSparkJson(const arrow::DataType& type);

/// "struct<id:int,tags:array<string>>".
std::string ToSimpleString(const arrow::DataType& type);

}  // namespace ingate
