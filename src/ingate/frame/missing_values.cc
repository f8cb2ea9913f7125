// fillna and dropna, to which NaN is as missing as null.
#include <algorithm>
#include <utility>

#include <arrow/scalar.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/rewrite.h"

namespace ingate::frame {
namespace {

bool IsOfKind(const arrow::DataType& column, const arrow::DataType& value) {
  return expr::IsNumeric(value) ? expr::IsNumeric(column) : column.id() == value.id();
}

Expr IsMissing(const Expr& column, const arrow::DataType& type) {
  const Expr is_null = Expr::Call("isnull", {column});
  return expr::IsFloating(type) ? Expr::Call("or", {is_null, Expr::Call("isnan", {column})})
                                : is_null;
}

Status Fill(const Output& input, const Expr& value, const Settings& settings, Item* item) {
  if (!item->bound.column) return Status::OK();
  const auto field = item->attribute.field;
  const auto filled = [&](const Expr& column) {
    const Expr present =
        expr::IsFloating(*field->type())
            ? Expr::Call("nanvl", {column, Expr::Literal(std::make_shared<arrow::NullScalar>())})
            : column;
    return Expr::Call("coalesce", {present.Cast(field->type()), value.Cast(field->type())});
  };
  item->written = filled(Refer(item->attribute));
  ARROW_ASSIGN_OR_RAISE(item->bound, BindOver(input, *item->bound.column, filled, settings));
  item->attribute = NewAttribute(field->WithNullable(item->bound.nullable));
  return Status::OK();
}

// A name may be in backticks here.
Result<std::vector<int>> FindNamed(const Output& input, const Names& names,
                                   const Settings& settings) {
  std::vector<int> columns;
  for (const std::string& name : names) {
    std::vector<int> found = FindColumns(input, name, settings);
    if (found.empty()) {
      ARROW_ASSIGN_OR_RAISE(const Expr reference, Expr::Name(name));
      ARROW_ASSIGN_OR_RAISE(const expr::Bound bound, expr::Bind(reference, input.Scope(settings)));
      if (!bound.column) {
        return UsageError(
            "UNSUPPORTED_FEATURE",
            fmt::format("fillna fills whole columns, and {} is a field of one.", Quoted(name)));
      }
      found = {*bound.column};
    }
    columns.insert(columns.end(), found.begin(), found.end());
  }
  return columns;
}

bool IsAmong(const Item& item, const std::vector<int>& columns) {
  return std::ranges::find(columns, item.bound.column) != columns.end();
}

// Balanced, so that it stays shallow for any number of columns.
Expr Sum(std::span<const Expr> terms) {
  if (terms.size() <= 1) return terms.empty() ? Integer(0) : terms[0];
  const size_t half = terms.size() / 2;
  return Expr::Call("+", {Sum(terms.first(half)), Sum(terms.subspan(half))});
}

}  // namespace

Result<PlanPtr> FillNa(const PlanPtr& input, const Expr& value, const std::optional<Names>& subset,
                       const Settings& settings) {
  const Output& output = input->output();
  ARROW_ASSIGN_OR_RAISE(const expr::Bound literal, expr::Bind(value, {{}, &settings}));
  ARROW_ASSIGN_OR_RAISE(const std::vector<int> columns,
                        subset ? FindNamed(output, *subset, settings) : output.Visible());
  std::vector<Item> items = KeepVisible(output);
  for (Item& item : items) {
    if (!IsOfKind(*item.bound.type, *literal.type) || !IsAmong(item, columns)) continue;
    const auto field = item.attribute.field;
    ARROW_RETURN_NOT_OK(Fill(output, value, settings, &item));
    // Spark takes the number as a DOUBLE, whose cast to an exact type counts as nullable.
    if (expr::IsNumeric(*field->type()) && !expr::IsFloating(*field->type())) {
      item.attribute.field = field;
      item.bound.nullable = field->nullable();
    }
  }
  return Project(input, std::move(items));
}

Result<PlanPtr> FillNa(const PlanPtr& input, const NamedExprs& values, const Settings& settings) {
  const Output& output = input->output();
  std::vector<Item> items = KeepVisible(output);
  for (const auto& [name, value] : values) {
    ARROW_ASSIGN_OR_RAISE(const std::vector<int> columns, FindNamed(output, {name}, settings));
    for (Item& item : items) {
      if (IsAmong(item, columns)) ARROW_RETURN_NOT_OK(Fill(output, value, settings, &item));
    }
  }
  return Project(input, std::move(items));
}

Result<PlanPtr> DropNa(const PlanPtr& input, std::optional<int> thresh,
                       const std::optional<Names>& subset, const Settings& settings) {
  const Output& output = input->output();
  std::vector<Expr> columns;
  if (!subset) {
    for (const int column : output.Visible()) columns.push_back(Refer(output.attributes[column]));
  }
  for (const std::string& name : subset.value_or(Names())) {
    ARROW_ASSIGN_OR_RAISE(Expr column, Expr::Name(name));
    columns.push_back(std::move(column));
  }
  std::vector<Expr> present;
  for (const Expr& column : columns) {
    ARROW_ASSIGN_OR_RAISE(const expr::Bound bound, expr::Bind(column, output.Scope(settings)));
    present.push_back(Expr::Call("not", {IsMissing(column, *bound.type)}).Cast(arrow::int32()));
  }
  const Expr least = Integer(thresh.value_or(static_cast<int>(present.size())));
  return Filter(input, Expr::Call(">=", {Sum(present), least}), settings);
}

}  // namespace ingate::frame
