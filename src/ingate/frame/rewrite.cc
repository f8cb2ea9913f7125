#include "ingate/frame/rewrite.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <arrow/scalar.h>

namespace ingate::frame {
namespace {

bool IsSame(const Expr& a, const Expr& b) { return &*a == &*b; }

}  // namespace

Expr Text(std::string text) {
  return Expr::Literal(std::make_shared<arrow::StringScalar>(std::move(text)));
}

Expr Integer(int value) { return Expr::Literal(std::make_shared<arrow::Int32Scalar>(value)); }

bool Holds(const Expr& expr, bool (*matches)(const Expr&)) {
  return matches(expr) ||
         std::ranges::any_of(expr->args, [&](const Expr& arg) { return Holds(arg, matches); });
}

Result<Expr> Rewrite(const Expr& expr, const Rewriter& replace) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<Expr> replacement, replace(expr));
  if (replacement) return *replacement;
  std::vector<Expr> args;
  for (const Expr& arg : expr->args) {
    ARROW_ASSIGN_OR_RAISE(Expr rewritten, Rewrite(arg, replace));
    args.push_back(std::move(rewritten));
  }
  return std::ranges::equal(args, expr->args, IsSame) ? expr : expr.WithArgs(std::move(args));
}

Result<Expr> RewriteKeepingName(const Expr& expr, const Rewriter& replace) {
  ARROW_ASSIGN_OR_RAISE(Expr rewritten, Rewrite(expr, replace));
  if (IsSame(rewritten, expr) || expr->kind == Expr::Kind::kAlias) return rewritten;
  return rewritten.Alias(ColumnName(expr));
}

}  // namespace ingate::frame
