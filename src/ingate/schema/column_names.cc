#include "ingate/schema/column_names.h"

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {

ColumnNames::ColumnNames(const arrow::FieldVector& columns, bool exact) : columns_(columns) {
  for (int32_t column = 0; column < std::ssize(columns); ++column) {
    exact_.emplace(columns[column]->name(), column);
    if (!exact) by_key_.emplace(NameKey(columns[column]->name()), column);
  }
}

Status ColumnNames::AddAliases(int32_t column, const std::vector<std::string>& aliases) {
  for (const std::string& alias : aliases) {
    const int32_t owner = by_key_.emplace(NameKey(alias), column).first->second;
    if (owner == column) continue;
    return UsageError(
        "AMBIGUOUS_ALIAS",
        fmt::format("The alias {} of {} also names the column {}.", Quoted(alias),
                    Printable(columns_[column]->name()), Printable(columns_[owner]->name())));
  }
  return Status::OK();
}

std::optional<int32_t> ColumnNames::Find(std::string_view name) const {
  if (const auto exact = exact_.find(std::string(name)); exact != exact_.end())
    return exact->second;
  if (const auto alike = by_key_.find(NameKey(name)); alike != by_key_.end()) return alike->second;
  return std::nullopt;
}

}  // namespace ingate
