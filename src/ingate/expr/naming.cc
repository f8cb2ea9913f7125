// Spark names a column once the expression is resolved, so some names depend on the types.

#include <algorithm>
#include <utility>
#include <vector>

#include <arrow/scalar.h>

#include "ingate/expr/bind.h"
#include "ingate/expr/evaluate.h"
#include "ingate/expr/extraction.h"
#include "ingate/expr/registry.h"
#include "ingate/expr/resolve.h"
#include "ingate/expr/sql_literals.h"

namespace ingate::expr {
namespace {

using Kind = Expr::Kind;

TypePtr TypeOf(const Expr& expr, const Scope& scope) {
  const Result<Bound> bound = Bind(expr, scope);
  return bound.ok() ? bound->type : arrow::null();
}

bool IsTime(const TypePtr& type) { return IsDatetime(*type) || IsInterval(*type); }

struct Operand {
  Expr named;
  TypePtr type;
};

// What Spark puts in the place of +, - or * on dates, timestamps and intervals.
Expr TimeOperation(const std::string& name, Operand left, Operand right) {
  const bool swaps = name == "*" ? IsInterval(*right.type)
                                 : name == "+" && !IsDatetime(*left.type) &&
                                       (IsDatetime(*right.type) ||
                                        (IsInterval(*left.type) && IsString(*right.type)));
  if (swaps) std::swap(left, right);
  const bool from_date = left.type->id() == arrow::Type::DATE32;
  if (name != "*" && from_date && IsIntegral(*right.type)) {
    return Expr::Call(name == "+" ? "date_add" : "date_sub", {left.named, right.named});
  }
  const bool moves = name != "*" && (IsDatetime(*left.type) || IsString(*left.type)) &&
                     (IsInterval(*right.type) || (name == "+" && IsVoid(*right.type)));
  if (moves && from_date && IsInterval(*right.type) &&
      FieldsOf(*right.type) == IntervalFields{IntervalField::kDay, IntervalField::kDay}) {
    const Expr days = Expr::Call("extractansiintervaldays", {right.named});
    return Expr::Call("date_add", {left.named, name == "+" ? days : Expr::Call("-", {days})});
  }
  return Expr::Call(moves ? ' ' + name + ' ' : name, {left.named, right.named});
}

Expr Arithmetic(const Expr& written, const std::vector<Expr>& named, const Scope& scope) {
  std::vector<TypePtr> types;
  for (const Expr& arg : written->args) types.push_back(TypeOf(arg, scope));
  if (std::ranges::none_of(types, IsTime)) return written.WithArgs(named);
  Operand total{named[0], types[0]};
  for (size_t i = 1; i < named.size(); ++i) {
    const Result<Bound> step = BindFunction(
        written, written->name, {ColumnAt(0, total.type), ColumnAt(1, types[i])}, *scope.settings);
    total = {TimeOperation(written->name, total, {named[i], types[i]}),
             step.ok() ? step->type : total.type};
  }
  return total.named;
}

Expr Path(const Expr& name, const Scope& scope) {
  const std::optional<Expr> call = AsBareCall(name);
  if (name->path.size() == 1 && !call) return name;
  const std::optional<Resolved> found = Resolve(name->path, scope).ValueOr(std::nullopt);
  if (!found) return call.value_or(name);
  Expr value({.kind = Kind::kName, .path = {name->path[found->parts - 1]}});
  for (const std::string& field : std::span(name->path).subspan(found->parts)) {
    value = Expr::Call(".", {value, StringLiteral(field)});
  }
  return value;
}

Expr AsResolved(const Expr& written, const Scope& scope) {
  if (written->kind == Kind::kName) return Path(written, scope);
  if (written->args.empty()) return written;
  Expr::Node node = *WithStarsExpanded(written, scope).ValueOr(written);
  if (node.kind == Kind::kCast) node.type = TargetOf(written, *scope.settings).ValueOr(node.type);
  if (node.name == "[]" && node.args.size() == 2 && node.args[1]->kind == Kind::kLiteral &&
      IsString(*node.args[1]->value->type) && HasFields(*TypeOf(node.args[0], scope))) {
    node.name = ".";
  }
  for (Expr& arg : node.args) arg = AsResolved(arg, scope);
  if (node.args.size() >= 2 && (node.name == "+" || node.name == "-" || node.name == "*")) {
    return Arithmetic(written, node.args, scope);
  }
  return Expr(std::move(node));
}

}  // namespace

std::string ColumnName(const Expr& expr, const Scope& scope) {
  const bool is_named =
      expr->kind == Kind::kAlias || (expr->kind == Kind::kName && !AsBareCall(expr));
  return ColumnName(is_named ? expr : AsResolved(expr, scope));
}

}  // namespace ingate::expr
