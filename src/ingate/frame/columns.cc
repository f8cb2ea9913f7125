// Adding, renaming and dropping columns.
#include <algorithm>
#include <map>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/frame/join_plan.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/rewrite.h"

namespace ingate::frame {
namespace {

void RenameItem(const std::string& name, Item* item) {
  item->attribute = NewAttribute(item->attribute.field->WithName(name));
}

Status NoSuchColumn(const Output& output, const std::string& name) {
  const Names names = output.VisibleSchema()->field_names();
  const std::vector<std::string_view> views(names.begin(), names.end());
  return UsageError("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
                    fmt::format("There is no column {} among {}.{}", Quoted(name),
                                Printable(Listed(names)), DidYouMean(name, views)));
}

}  // namespace

std::vector<int> FindColumns(const Output& output, std::string_view name,
                             const Settings& settings) {
  std::vector<int> columns = output.Visible();
  std::erase_if(columns, [&](int column) {
    return !settings.SameName(output.attributes[column].field->name(), name);
  });
  return columns;
}

Result<std::vector<int>> FindSubset(const Output& output, const std::optional<Names>& subset,
                                    const Settings& settings) {
  if (!subset) return output.Visible();
  std::vector<int> columns;
  for (const std::string& name : *subset) {
    const std::vector<int> found = FindColumns(output, name, settings);
    if (found.empty()) return NoSuchColumn(output, name);
    columns.insert(columns.end(), found.begin(), found.end());
  }
  return columns;
}

Result<PlanPtr> WithColumns(const PlanPtr& input, const NamedExprs& columns,
                            const Settings& settings) {
  std::map<int, Expr> replaced;
  std::vector<Choice> added;
  for (auto column = columns.begin(); column != columns.end(); ++column) {
    const auto& [name, expr] = *column;
    const auto same = [&](const auto& other) {
      return settings.SameName(other.first, column->first);
    };
    if (std::any_of(columns.begin(), column, same)) {
      return UsageError("COLUMN_ALREADY_EXISTS", fmt::format("{} is given twice.", Quoted(name)));
    }
    const std::vector<int> found = FindColumns(input->output(), name, settings);
    for (const int place : found) replaced.emplace(place, expr.Alias(name));
    if (found.empty()) added.push_back({expr.Alias(name)});
  }
  std::vector<Choice> choices;
  for (const int column : input->output().Visible()) {
    const auto found = replaced.find(column);
    choices.push_back(found == replaced.end() ? Choice{.column = column} : Choice{found->second});
  }
  choices.insert(choices.end(), added.begin(), added.end());
  return Select(input, choices, settings);
}

PlanPtr Rename(const PlanPtr& input, const OptionList& names, const Settings& settings) {
  std::vector<Item> items = KeepVisible(input->output());
  for (const auto& [from, to] : names) {
    for (Item& item : items) {
      if (settings.SameName(item.attribute.field->name(), from)) RenameItem(to, &item);
    }
  }
  return Project(input, std::move(items));
}

Result<PlanPtr> RenameAll(const PlanPtr& input, const Names& names) {
  std::vector<Item> items = KeepVisible(input->output());
  if (names.size() != items.size()) {
    return UsageError(
        "ASSIGNMENT_ARITY_MISMATCH",
        fmt::format("The frame has {}, but toDF was given {}.",
                    Counted(std::ssize(items), "column"), Counted(std::ssize(names), "name")));
  }
  for (size_t i = 0; i < items.size(); ++i) RenameItem(names[i], &items[i]);
  return Project(input, std::move(items));
}

Result<PlanPtr> Drop(const PlanPtr& input, const Names& names, const std::vector<Expr>& columns,
                     const Settings& settings) {
  const Output& output = input->output();
  std::vector<bool> dropped(output.size());
  for (const std::string& name : names) {
    for (const int column : FindColumns(output, name, settings)) dropped[column] = true;
  }
  for (const Expr& column : columns) {
    // Spark drops the left one whichever was meant, which does no harm where the two are equal.
    if (const std::optional<int> key = FindSharedKey(*input, column->id)) {
      dropped[*key] = true;
      continue;
    }
    const Result<expr::Bound> bound = expr::Bind(column, output.Scope(settings));
    if (bound.ok() && bound->column) dropped[*bound->column] = true;
    // As in Spark, a column that is not there is no error.
    if (!bound.ok() && bound.status().message().starts_with("[AMBIGUOUS")) return bound.status();
  }
  std::vector<Item> items = KeepVisible(output);
  std::erase_if(items, [&](const Item& item) { return dropped[*item.bound.column]; });
  return Project(input, std::move(items));
}

PlanPtr Qualify(const PlanPtr& input, const std::string& qualifier) {
  std::vector<Item> items;
  for (size_t i = 0; i < input->output().kept(); ++i) {
    items.push_back(KeepColumn(input->output(), static_cast<int>(i)));
    items.back().attribute.qualifier = qualifier;
  }
  return Project(input, std::move(items));
}

Result<Expr> Pin(std::string_view name, const Output& output, const Settings& settings) {
  ARROW_ASSIGN_OR_RAISE(const Expr written, Expr::Name(name));
  Expr::Node node = *written;
  if (written->kind == Expr::Kind::kStar) {
    ARROW_ASSIGN_OR_RAISE(node.args, expr::ExpandStar(written, output.Scope(settings)));
    return Expr(std::move(node));
  }
  ARROW_RETURN_NOT_OK(expr::Bind(written, output.Scope(settings)));
  // The longest start of the path that names a column; fields follow it.
  for (;; node.path.pop_back()) {
    ARROW_ASSIGN_OR_RAISE(const expr::Bound bound, expr::Bind(Expr(node), output.Scope(settings)));
    if (!bound.column) continue;
    Expr pinned = Expr::Attribute(output.attributes[*bound.column].id, node.path.back());
    if (node.path.size() == written->path.size()) return pinned;
    for (const std::string& field : std::span(written->path).subspan(node.path.size())) {
      pinned = Expr::Call("[]", {pinned, Text(field)});
    }
    return pinned.Alias(written->path.back());
  }
}

Result<expr::Bound> BindOver(const Output& output, int column,
                             const std::function<Expr(const Expr&)>& make,
                             const Settings& settings) {
  const expr::Attribute& attribute = output.attributes[column];
  ARROW_ASSIGN_OR_RAISE(expr::Bound bound,
                        expr::Bind(make(Refer(attribute)), {{&attribute, 1}, &settings}));
  return *Remap(std::move(bound), [&](int) { return column; });
}

}  // namespace ingate::frame
