#include "ingate/record/column_match.h"

#include <algorithm>
#include <unordered_map>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {

std::string NameOrPosition(const std::string& name, size_t field) {
  return name.empty() ? fmt::format("_c{}", field) : name;
}

bool MakeNamesUnique(bool case_sensitive, std::vector<std::string>* names) {
  const auto key = [&](const std::string& name) { return case_sensitive ? name : FoldCase(name); };
  std::unordered_map<std::string, int> counts;
  for (const std::string& name : *names) ++counts[key(name)];
  bool any_twice = false;
  for (size_t field = 0; std::string& name : *names) {
    const bool twice = !name.empty() && counts[key(name)] > 1;
    any_twice |= twice;
    name = twice ? name + std::to_string(field) : NameOrPosition(name, field);
    ++field;
  }
  return any_twice;
}

std::string ListedNames(std::vector<std::string> names) {
  std::ranges::transform(names, names.begin(), Quoted);
  return Listed(names);
}

Result<ColumnMatch> MatchColumns(std::string_view owner, std::span<const std::string> found,
                                 const arrow::FieldVector& columns, const ColumnNames& names,
                                 std::span<const int32_t> in_path, std::string_view on_rename) {
  ColumnMatch match;
  std::vector<bool> present(columns.size());
  for (const int32_t column : in_path) present[column] = true;
  std::unordered_map<std::string, size_t> first_fields;
  for (size_t field = 0; field < found.size(); ++field) {
    std::string key = NameOrPosition(found[field], field);
    const std::optional<int32_t> column = match.columns.emplace_back(names.Find(key));
    if (column) {
      key = columns[*column]->name();
      present[*column] = true;
    } else if (!found[field].empty()) {
      match.unknown.push_back(key);
    }
    if (const size_t first = first_fields.emplace(key, field).first->second; first != field) {
      return Refusal("COLUMN_ALREADY_EXISTS",
                     fmt::format("{} names {} twice, in fields {} and {}.", owner, Quoted(key),
                                 first + 1, field + 1));
    }
  }

  std::vector<std::string> required;
  for (size_t column = 0; column < columns.size(); ++column) {
    if (present[column]) continue;
    match.absent.push_back(columns[column]->name());
    if (!columns[column]->nullable()) required.push_back(columns[column]->name());
  }
  if (!match.absent.empty() && !match.unknown.empty()) {
    return Refusal("COLUMN_RENAMED",
                   fmt::format("{} lacks {} and has the unknown {}. {}", owner,
                               ListedNames(match.absent), ListedNames(match.unknown), on_rename));
  }
  if (required.empty()) return match;
  return Refusal("REQUIRED_COLUMN_ABSENT",
                 fmt::format("{} lacks {}, which the contract requires (NOT NULL).", owner,
                             ListedNames(required)));
}

}  // namespace ingate
