// Walks an Expr, and has each part bound by whoever knows it.

#include "ingate/expr/bind.h"

#include <algorithm>
#include <utility>

#include <arrow/scalar.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/columns.h"
#include "ingate/expr/evaluate.h"
#include "ingate/expr/extraction.h"
#include "ingate/expr/registry.h"
#include "ingate/expr/resolve.h"
#include "ingate/expr/sql_literals.h"
#include "ingate/expr/syntax.h"
#include "ingate/schema/schema.h"
#include "ingate/schema/spark_types.h"

namespace ingate::expr {
namespace {

using Kind = Expr::Kind;

Bound BindColumn(int index, const Scope& scope) {
  const arrow::Field& field = *scope.attributes[index].field;
  return ColumnAt(index, field.type(), field.nullable());
}

Result<Bound> Extract(const Expr& expr, Bound base, Bound key, const Scope& scope) {
  std::vector<Bound> args;
  args.push_back(std::move(base));
  args.push_back(std::move(key));
  Call call(expr, "[]", std::move(args), *scope.settings);
  return BindExtraction(call);
}

Result<Bound> BindName(const Expr& name, const Scope& scope) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<Resolved> found, Resolve(name->path, scope));
  if (!found) {
    const std::optional<Expr> call = AsBareCall(name);
    return call ? Bind(*call, scope) : Unresolved(name->path, scope);
  }
  Bound value = BindColumn(found->column, scope);
  for (size_t part = found->parts; part < name->path.size(); ++part) {
    ARROW_ASSIGN_OR_RAISE(value,
                          Extract(name, std::move(value), ConstantOf(name->path[part]), scope));
  }
  return value;
}

Result<Bound> BindLiteral(const arrow::Scalar& value) {
  ARROW_ASSIGN_OR_RAISE(ArrayPtr data, ArrayOf(value));
  Bound bound = ConstantOf(std::move(data));
  bound.literal = true;
  return bound;
}

Result<Bound> BindWrittenCast(const Expr& cast, const Scope& scope) {
  ARROW_ASSIGN_OR_RAISE(Bound value, Bind(cast->args[0], scope));
  ARROW_ASSIGN_OR_RAISE(const TypePtr type, TargetOf(cast, *scope.settings));
  value.literal = false;
  return BindCast(std::move(value), type, *scope.settings,
                  cast->name == "try_cast" ? std::optional(CastMode::kTry) : std::nullopt);
}

// `alias.*` has its side's copy of the key of a join, which is hidden behind the joined key.
bool IsInStar(const Attribute& attribute, std::span<const std::string> path, const Scope& scope) {
  if (path.empty()) return !attribute.hidden;
  const Settings& settings = *scope.settings;
  if (path.size() > 1 || attribute.qualifier.empty() ||
      !settings.SameName(attribute.qualifier, path[0]))
    return false;
  return !attribute.hidden || std::ranges::any_of(scope.attributes, [&](const Attribute& other) {
    return !other.hidden && other.qualifier != attribute.qualifier &&
           settings.SameName(other.field->name(), attribute.field->name());
  });
}

Result<Bound> BindCall(const Expr& written, const Scope& scope) {
  const std::string& name = written->name;
  const Settings& settings = *scope.settings;
  if (name == kStump) return TooDeep();
  const bool extracts = name == "[]" && written->args.size() == 2;
  const bool is_literal = IsTimestampLiteral(name) && written->args.size() == 1;
  if (!extracts && !is_literal && FindFunction(name) == nullptr) return UnknownFunction(name);
  if (written->distinct) {
    return UsageError(
        "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
        fmt::format("{} is no aggregate, so it takes no DISTINCT.", Backticked(name)));
  }
  ARROW_ASSIGN_OR_RAISE(const Expr call, WithStarsExpanded(written, scope));
  std::vector<Bound> args(call->args.size());
  for (size_t i = 0; i < args.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(args[i], Bind(call->args[i], scope));
  }
  if (extracts) return Extract(call, std::move(args[0]), std::move(args[1]), scope);
  if (!is_literal) return BindFunction(call, AsciiLower(name), std::move(args), settings);
  const bool ntz = settings.timestamp_ntz && name == "TIMESTAMP";
  ARROW_ASSIGN_OR_RAISE(Bound time,
                        BindCast(args[0], ntz ? TimestampNtz() : Timestamp(), settings));
  time.nullable = false;
  return time;
}

}  // namespace

std::optional<Expr> AsBareCall(const Expr& name) {
  const std::string word = name->path.size() == 1 ? AsciiLower(name->path[0]) : "";
  if (word != "current_date" && word != "current_timestamp") return std::nullopt;
  return Expr::Call(word, {});
}

Result<TypePtr> TargetOf(const Expr& cast, const Settings& settings) {
  if (!settings.timestamp_ntz || cast->path.empty()) return cast->type;
  return ParseAnyType(cast->path[0], {.timestamp_ntz = true, .sized_text = true});
}

Result<Expr> WithStarsExpanded(const Expr& call, const Scope& scope) {
  const auto is_star = [](const Expr& arg) { return arg->kind == Kind::kStar; };
  if (std::ranges::none_of(call->args, is_star)) return call;
  const Entry* entry = FindFunction(call->name);
  if (entry == nullptr || IsChain(call->name)) return call;
  std::vector<Expr> args;
  for (const Expr& arg : call->args) {
    std::vector<Expr> expanded = {arg};
    if (is_star(arg)) {
      ARROW_ASSIGN_OR_RAISE(expanded, ExpandStar(arg, scope));
    }
    args.insert(args.end(), expanded.begin(), expanded.end());
  }
  return call.WithArgs(std::move(args));
}

Result<Bound> Bind(const Expr& expr, const Scope& scope) {
  switch (expr->kind) {
    case Kind::kName:
      return BindName(expr, scope);
    case Kind::kAttribute:
      return ResolveAttribute(expr, scope).Map([&](int index) { return BindColumn(index, scope); });
    case Kind::kLiteral:
      return BindLiteral(*expr->value);
    case Kind::kCall:
      return BindCall(expr, scope);
    case Kind::kCast:
      return BindWrittenCast(expr, scope);
    case Kind::kAlias:
      if (expr->path.size() == 1) return Bind(expr->args[0], scope);
      return UsageError("MULTI_ALIAS_WITHOUT_GENERATOR",
                        fmt::format("In {}: Only a generator such as explode takes several names.",
                                    Printable(ToSql(expr), 200)));
    case Kind::kStar:
      return UsageError("INVALID_USAGE_OF_STAR_OR_REGEX",
                        "A * stands for several columns, and one is needed here. Name it.");
    case Kind::kSortOrder:
      break;
  }
  return UsageError(
      "UNSUPPORTED_EXPR_FOR_OPERATOR",
      fmt::format("{} is an order, which only a sort takes.", Printable(ToSql(expr), 200)));
}

Result<Bound> BindCondition(const Expr& expr, const Scope& scope) {
  ARROW_ASSIGN_OR_RAISE(Bound bound, Bind(expr, scope));
  if (bound.type->id() == arrow::Type::BOOL) return bound;
  return UsageError("DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN",
                    fmt::format("A condition must be a BOOLEAN, but the type of {} is {}.",
                                Printable(ToSql(expr), 200), Printable(ToDdl(*bound.type), 200)));
}

Result<std::vector<Expr>> ExpandStar(const Expr& star, const Scope& scope) {
  const std::vector<std::string>& path = star->path;
  std::vector<Expr> columns;
  for (const bool hidden : {true, false}) {
    for (const Attribute& attribute : scope.attributes) {
      if (attribute.hidden != hidden || !IsInStar(attribute, path, scope)) continue;
      columns.emplace_back(Expr::Node{.kind = Kind::kAttribute,
                                      .name = attribute.field->name(),
                                      .path = {attribute.qualifier},
                                      .id = attribute.id});
    }
  }
  if (path.empty() || !columns.empty()) return columns;

  ARROW_ASSIGN_OR_RAISE(const std::optional<Resolved> found, Resolve(path, scope));
  if (!found) {
    return UsageError("CANNOT_RESOLVE_STAR_EXPAND",
                      fmt::format("{} is neither a column nor a frame's alias.", Backticked(path)));
  }
  const Expr base({.kind = Kind::kName, .path = path});
  ARROW_ASSIGN_OR_RAISE(const Bound bound, Bind(base, scope));
  if (bound.type->id() != arrow::Type::STRUCT) {
    return UsageError("INVALID_USAGE_OF_STAR_OR_REGEX",
                      fmt::format("Only a STRUCT has fields for *, but the type of {} is {}.",
                                  Backticked(path), Printable(ToDdl(*bound.type), 200)));
  }
  for (const auto& field : bound.type->fields()) {
    columns.push_back(Expr::Call("[]", {base, StringLiteral(field->name())}).Alias(field->name()));
  }
  return columns;
}

}  // namespace ingate::expr
