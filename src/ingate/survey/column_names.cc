#include "ingate/survey/column_names.h"

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {

Result<ColumnNames> ColumnNames::Make(const arrow::Schema& schema, const Aliases& aliases) {
  ColumnNames names;
  for (int32_t column = 0; column < schema.num_fields(); ++column) {
    names.exact_.emplace(schema.field(column)->name(), column);
    names.by_key_.emplace(NameKey(schema.field(column)->name()), column);
  }
  for (int32_t column = 0; column < std::ssize(aliases); ++column) {
    for (const std::string& alias : aliases[column]) {
      const int32_t owner = names.by_key_.emplace(NameKey(alias), column).first->second;
      if (owner == column) continue;
      return UsageError("INVALID_CONTRACT",
                        fmt::format("The alias {} of {} also names the column {}.", Quoted(alias),
                                    Printable(schema.field(column)->name()),
                                    Printable(schema.field(owner)->name())));
    }
  }
  return names;
}

std::optional<int32_t> ColumnNames::Find(std::string_view name) const {
  if (const auto exact = exact_.find(std::string(name)); exact != exact_.end())
    return exact->second;
  if (const auto alike = by_key_.find(NameKey(name)); alike != by_key_.end()) return alike->second;
  return std::nullopt;
}

}  // namespace ingate
