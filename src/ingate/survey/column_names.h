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

/// For each column of a schema, the other names under which a file may carry it.
using Aliases = std::vector<std::vector<std::string>>;

/// Finds a column by its name or an alias, in any letter case, spaces and underscores alike.
class ColumnNames {
 public:
  /// A usage error if an alias belongs to two columns.
  static Result<ColumnNames> Make(const arrow::Schema& schema, const Aliases& aliases);

  std::optional<int32_t> Find(std::string_view name) const;

 private:
  // Tried first, for a schema that has both "a b" and "a_b".
  std::unordered_map<std::string, int32_t> exact_;
  std::unordered_map<std::string, int32_t> by_key_;
};

}  // namespace ingate
