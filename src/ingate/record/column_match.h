// Matches the names that a file gives its columns to the contract's.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/schema/column_names.h"

namespace ingate {

struct ColumnMatch {
  /// For each of the file's names, its column.
  std::vector<std::optional<int32_t>> columns;
  std::vector<std::string> unknown;
  std::vector<std::string> absent;
};

/// As in Spark, an unnamed field goes by its position.
std::string NameOrPosition(const std::string& name, size_t field);

/// Refuses names that leave it unclear which value belongs where. `owner` opens the message, as in
/// "a.csv:1: the header". The columns `in_path` have another source, and are never absent.
Result<ColumnMatch> MatchColumns(std::string_view owner, std::span<const std::string> found,
                                 const arrow::FieldVector& columns, const ColumnNames& names,
                                 std::span<const int32_t> in_path = {});

/// "a", "b", each in quotes.
std::string ListedNames(std::vector<std::string> names);

}  // namespace ingate
