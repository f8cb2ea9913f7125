// ColumnName and ToSql: an expression back to text.

#include <algorithm>
#include <array>
#include <span>

#include <arrow/scalar.h>
#include <fmt/format.h>

#include "ingate/base/text.h"
#include "ingate/expr/columns.h"
#include "ingate/expr/expr.h"
#include "ingate/expr/registry.h"
#include "ingate/expr/syntax.h"
#include "ingate/schema/schema.h"
#include "ingate/value/cast_text.h"
#include "ingate/value/format.h"

namespace ingate {
namespace expr {
namespace {

using Kind = Expr::Kind;
using Names = std::span<const std::string>;

constexpr auto kInfixes =
    std::to_array<std::string_view>({"+", "-", "*", "/", "%", "div", "=", "<=>", "<", "<=", ">",
                                     ">=", "&", "|", "^", "<<", ">>", ">>>"});

struct Form {
  std::string_view name;
  size_t arity;
  std::string_view pattern;
};

constexpr auto kForms = std::to_array<Form>({
    {"!=", 2, "(NOT ({} = {}))"},
    {"not", 1, "(NOT {})"},
    {"-", 1, "(- {})"},
    {"positive", 1, "(+ {})"},
    {"~", 1, "~{}"},
    {"isnull", 1, "({} IS NULL)"},
    {"isnotnull", 1, "({} IS NOT NULL)"},
    {"[]", 2, "{}[{}]"},
    // Only naming.cc makes these, for a field and for a time that an interval moves.
    {".", 2, "{}.{}"},
    {" + ", 2, "{} + {}"},
    {" - ", 2, "{} - {}"},
});

// "((a + b) + c)", from "(", " + " and the operands.
std::string Chained(std::string_view opening, std::string_view infix, Names args) {
  std::string text;
  for (size_t i = 1; i < args.size(); ++i) text += opening;
  text += args[0];
  for (const std::string& arg : args.subspan(1)) text.append(infix).append(arg) += ')';
  return text;
}

std::string Case(Names args) {
  std::string text = "CASE";
  for (; args.size() >= 2; args = args.subspan(2)) {
    text += fmt::format(" WHEN {} THEN {}", args[0], args[1]);
  }
  return text + (args.empty() ? "" : " ELSE " + args[0]) + " END";
}

std::optional<std::string> OperatorText(const std::string& name, Names args) {
  if (args.empty()) return std::nullopt;
  if (const auto* form = std::ranges::find(kForms, name, &Form::name);
      form != kForms.end() && form->arity == args.size()) {
    return fmt::format(fmt::runtime(form->pattern), args.front(), args.back());
  }
  if (std::ranges::find(kInfixes, name) != kInfixes.end())
    return Chained("(", ' ' + name + ' ', args);
  if (name == "and" || name == "or") return Chained("(", name == "or" ? " OR " : " AND ", args);
  if (name == "||") return Chained("concat(", ", ", args);
  if (name == "in") return fmt::format("({} IN ({}))", args[0], fmt::join(args.subspan(1), ", "));
  if (name == "when") return Case(args);
  return std::nullopt;
}

std::string InQuotes(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) {
    if (c == '\'' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '\'';
}

// As Java's BigDecimal spells a number below 0.000001.
std::string WithExponent(std::string plain) {
  const size_t point = plain.find('.');
  if (point == std::string::npos || plain.find_first_not_of("-0") != point) return plain;
  const size_t first = std::min(plain.find_first_not_of('0', point + 1), plain.size() - 1);
  if (first - point <= 6) return plain;
  return fmt::format("{}{}{}{}E-{}", plain[0] == '-' ? "-" : "", plain[first],
                     first + 1 < plain.size() ? "." : "", plain.substr(first + 1), first - point);
}

class Printer {
 public:
  explicit Printer(bool as_sql) : as_sql_(as_sql) {}

  std::string Print(const Expr& expr) const {
    switch (expr->kind) {
      case Kind::kName:
        return fmt::to_string(fmt::join(expr->path, "."));
      case Kind::kAttribute:
        return expr->name;
      case Kind::kLiteral:
        return PrintLiteral(*expr->value);
      case Kind::kCast:
        if (!as_sql_ && IsNested(*expr->type)) return Print(expr->args[0]);
        return fmt::format("{}({} AS {})", expr->name == "cast" ? "CAST" : "TRY_CAST",
                           Print(expr->args[0]), ToDdl(*expr->type));
      case Kind::kAlias:
        return fmt::format(fmt::runtime(expr->path.size() == 1 ? "{} AS {}" : "{} AS ({})"),
                           Print(expr->args[0]), fmt::join(expr->path, ", "));
      case Kind::kStar:
        return fmt::format("{}{}*", fmt::join(expr->path, "."), expr->path.empty() ? "" : ".");
      case Kind::kSortOrder:
        return fmt::format("{} {} NULLS {}", Print(expr->args[0]),
                           expr->descending ? "DESC" : "ASC", expr->nulls_first ? "FIRST" : "LAST");
      case Kind::kCall:
        break;
    }
    return PrintCall(*expr);
  }

 private:
  std::string PrintLiteral(const arrow::Scalar& value) const {
    const Result<ArrayPtr> data = ArrayOf(value);
    if (!value.is_valid || !data.ok()) return "NULL";
    std::string text = FormatValue(**data, 0);
    switch (value.type->id()) {
      case arrow::Type::STRING:
        return as_sql_ ? InQuotes(text) : text;
      case arrow::Type::BINARY:
        return fmt::format("X'{:02X}'",
                           fmt::join(std::vector<uint8_t>(text.begin(), text.end()), ""));
      case arrow::Type::DECIMAL128:
        return as_sql_ ? text : WithExponent(std::move(text));
      case arrow::Type::DATE32:
      case arrow::Type::TIMESTAMP:
        return fmt::format("{} '{}'", ToDdl(*value.type), text);
      default:
        return text;
    }
  }

  std::string PrintCall(const Expr::Node& call) const {
    if (call.name == kStump) return call.name;
    if (call.args.size() == 1 && IsTimestampLiteral(call.name)) {
      const TimeZone utc;
      std::string text = "TIMESTAMP '";
      AppendTimestamp(CastToTimestamp(ColumnName(call.args[0]), &utc).value_or(0), &text);
      return text + '\'';
    }
    std::vector<std::string> args;
    args.reserve(call.args.size());
    for (const Expr& arg : call.args) args.push_back(Print(arg));
    if (std::optional<std::string> text = OperatorText(call.name, args)) return *std::move(text);
    if (call.name == "count" && !call.distinct && args.size() == 1 && args[0] == "*") args[0] = "1";

    std::string_view name = call.name;
    if (const Entry* entry = FindFunction(name); entry != nullptr && entry->Takes(args.size())) {
      for (const Expr& value : entry->DefaultsAfter(args.size())) args.push_back(Print(value));
      if (entry->function.show != nullptr) return entry->function.show(args);
      if (!entry->function.display.empty()) name = entry->function.display;
    }
    return fmt::format("{}({}{})", name, call.distinct ? "DISTINCT " : "", fmt::join(args, ", "));
  }

  bool as_sql_;
};

}  // namespace

std::string Backticked(std::span<const std::string> path) {
  return fmt::format("`{}`", Printable(fmt::to_string(fmt::join(path, "`.`")), 200));
}

std::string Backticked(const std::string& name) { return Backticked({&name, 1}); }

}  // namespace expr

std::string ColumnName(const Expr& expr) {
  const Expr* inner = &expr;
  while ((*inner)->kind == Expr::Kind::kCast) inner = (*inner)->args.data();
  switch ((*inner)->kind) {
    case Expr::Kind::kName:
    case Expr::Kind::kAlias:
      return (*inner)->path.back();
    case Expr::Kind::kAttribute:
      return (*inner)->name;
    default:
      return expr::Printer(false).Print(expr);
  }
}

std::string ToSql(const Expr& expr) { return expr::Printer(true).Print(expr); }

}  // namespace ingate
