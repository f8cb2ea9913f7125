#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"

namespace ingate::columnar {

/// How a value is encoded, and what it becomes.
struct AvroType {
  enum class Kind : uint8_t {
    kNull,
    kBoolean,
    kInt,
    kLong,
    kFloat,
    kDouble,
    kBytes,  ///< Also a string.
    kFixed,
    kEnum,
    kRecord,
    kArray,
    kMap,
    kUnion,
  };

  Kind kind{};
  std::shared_ptr<arrow::DataType> type;
  /// A record's fields, a union's branches, or the one type in an array or a map.
  std::vector<std::shared_ptr<const AvroType>> children;
  std::vector<std::string> symbols;
  int64_t fixed_size = 0;
  /// A union of several types besides null is a struct with a member for each, as in Spark.
  bool has_members = false;
  /// Of the whole tree, in which a named type counts at each use.
  int64_t nodes = 1;
  int depth = 1;
};

/// Gives a record: any other type becomes its one field, "value". A type that contains itself has
/// no columns to become, and is an error.
Result<std::shared_ptr<const AvroType>> ParseAvroSchema(std::string_view json);

}  // namespace ingate::columnar
