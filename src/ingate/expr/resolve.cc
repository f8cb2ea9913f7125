#include "ingate/expr/resolve.h"

#include <string_view>
#include <vector>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/syntax.h"

namespace ingate::expr {
namespace {

std::string FullName(const Attribute& attribute) {
  if (attribute.qualifier.empty()) return Backticked(attribute.field->name());
  return Backticked({{attribute.qualifier, attribute.field->name()}});
}

std::string VisibleNames(const Scope& scope) {
  std::vector<std::string> names;
  for (const Attribute& attribute : scope.attributes) {
    if (!attribute.hidden) names.push_back(FullName(attribute));
  }
  return names.empty() ? "There are no columns."
                       : fmt::format("The columns are {}.", Listed(names, 20));
}

// With two `parts`, the first is a qualifier.
std::vector<int> Matches(std::span<const std::string> path, size_t parts, bool hidden,
                         const Scope& scope) {
  std::vector<int> found;
  for (int i = 0; i < std::ssize(scope.attributes); ++i) {
    const Attribute& attribute = scope.attributes[i];
    if (attribute.hidden != hidden || attribute.repeat) continue;
    if (parts == 2 &&
        (attribute.qualifier.empty() || !scope.settings->SameName(attribute.qualifier, path[0]))) {
      continue;
    }
    if (scope.settings->SameName(attribute.field->name(), path[parts - 1])) found.push_back(i);
  }
  return found;
}

}  // namespace

Result<std::optional<Resolved>> Resolve(std::span<const std::string> path, const Scope& scope) {
  for (const bool hidden : {false, true}) {
    for (size_t parts = std::min<size_t>(path.size(), 2); parts > 0; --parts) {
      const std::vector<int> found = Matches(path, parts, hidden, scope);
      if (found.empty()) continue;
      if (found.size() == 1) return Resolved{found[0], parts};
      std::vector<std::string> names;
      names.reserve(found.size());
      for (const int column : found) names.push_back(FullName(scope.attributes[column]));
      return UsageError("AMBIGUOUS_REFERENCE",
                        fmt::format("{} could be any of {}. Rename one, or give each frame an "
                                    "alias and put that before the name.",
                                    Backticked(path), Listed(names)));
    }
  }
  return std::nullopt;
}

Status Unresolved(std::span<const std::string> path, const Scope& scope) {
  std::string whole = path[0];
  for (const std::string& part : path.subspan(1)) whole += '.' + part;
  std::vector<std::string_view> names;
  std::string advice;
  for (const Attribute& attribute : scope.attributes) {
    if (attribute.hidden) continue;
    names.emplace_back(attribute.field->name());
    if (names.back() == whole) advice = " Put a name that holds a dot in backticks.";
  }
  if (advice.empty()) advice = Printable(DidYouMean(path.back(), names));
  return UsageError(
      names.empty() ? "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION" : "UNRESOLVED_COLUMN.WITH_SUGGESTION",
      fmt::format("There is no column {}.{} {}", Backticked(path), advice, VisibleNames(scope)));
}

Result<int> ResolveAttribute(const Expr& attribute, const Scope& scope) {
  std::vector<int> found;
  for (int i = 0; i < std::ssize(scope.attributes); ++i) {
    if (scope.attributes[i].id == attribute->id && !scope.attributes[i].repeat) found.push_back(i);
  }
  const auto prefer = [&](auto is_better) {
    const auto is_worse = [&](int column) { return !is_better(scope.attributes[column]); };
    if (!std::ranges::all_of(found, is_worse)) std::erase_if(found, is_worse);
  };
  if (!attribute->path.empty()) {
    prefer([&](const Attribute& each) { return each.qualifier == attribute->path[0]; });
  }
  prefer([](const Attribute& each) { return !each.hidden; });
  if (found.size() == 1) return found[0];
  if (!found.empty()) {
    return UsageError("AMBIGUOUS_REFERENCE",
                      fmt::format("The column {} is here twice, as after a join of a frame with "
                                  "itself. Give each side an alias, and write col(\"alias.name\").",
                                  Backticked(attribute->name)));
  }
  return UsageError("MISSING_ATTRIBUTES",
                    fmt::format("The column {} is of another frame, or was since replaced or "
                                "dropped. Write col(name) to find it by name. {}",
                                Backticked(attribute->name), VisibleNames(scope)));
}

}  // namespace ingate::expr
