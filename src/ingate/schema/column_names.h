#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"

namespace ingate {

/// Finds a column by its name or an alias, in any letter case, spaces and underscores alike.
class ColumnNames {
 public:
  ColumnNames() = default;
  /// If `exact`, only by its name as it is written.
  explicit ColumnNames(const arrow::FieldVector& columns, bool exact = false);

  /// A usage error if one of them names another column.
  Status AddAliases(int32_t column, const std::vector<std::string>& aliases);

  std::optional<int32_t> Find(std::string_view name) const;

 private:
  arrow::FieldVector columns_;
  // Tried first, for a schema that has both "a b" and "a_b".
  std::unordered_map<std::string, int32_t> exact_;
  std::unordered_map<std::string, int32_t> by_key_;
};

}  // namespace ingate
