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

inline constexpr std::string_view kAddAlias =
    "If that is a new name, add it to the column's aliases in the contract; if not, add the new "
    "column to the contract.";

struct ColumnMatch {
  /// For each of the file's names, its column.
  std::vector<std::optional<int32_t>> columns;
  std::vector<std::string> unknown;
  std::vector<std::string> absent;
};

/// As in Spark, an unnamed field goes by its position.
std::string NameOrPosition(const std::string& name, size_t field);

/// Names the unnamed fields and, as in Spark, adds its position to a name that comes twice. Returns
/// whether one did.
bool MakeNamesUnique(bool case_sensitive, std::vector<std::string>* names);

/// Refuses names that leave it unclear which value belongs where. `owner` opens the message, as in
/// "a.csv:1: the header". The columns `in_path` have another source, and are never absent.
Result<ColumnMatch> MatchColumns(std::string_view owner, std::span<const std::string> found,
                                 const arrow::FieldVector& columns, const ColumnNames& names,
                                 std::span<const int32_t> in_path = {},
                                 std::string_view on_rename = kAddAlias);

/// "a", "b", each in quotes.
std::string ListedNames(std::vector<std::string> names);

}  // namespace ingate
