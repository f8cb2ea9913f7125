#include "ingate/expr/expr.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/syntax.h"
#include "ingate/schema/schema.h"

namespace ingate {
namespace {

// Adding to a chain copies it, so a very long one is kept in pieces.
constexpr size_t kLongestChain = 1024;

// A loop that uses its last result twice doubles the expression each time round.
constexpr int64_t kMostParts = 1'000'000;

}  // namespace

Status expr::TooDeep() {
  return UsageError("EXPRESSION_TOO_DEEP",
                    fmt::format("The expression is nested more than {} deep, or has more than {} "
                                "parts. Compute some of it in a column of its own.",
                                kMaxNesting, WithCommas(kMostParts)));
}

Expr::Expr(Node node) {
  if (node.kind == Kind::kCall && expr::IsChain(node.name) && node.args.size() == 2) {
    const Expr left = node.args[0];
    if (left->kind == Kind::kCall && left->name == node.name && left->args.size() >= 2 &&
        left->args.size() < kLongestChain) {
      node.args.erase(node.args.begin());
      node.args.insert(node.args.begin(), left->args.begin(), left->args.end());
    }
  }
  node.depth = 1;
  node.parts = expr::RepeatsFirst(node.name) && !node.args.empty() ? node.args[0]->parts + 1 : 1;
  for (const Expr& arg : node.args) {
    node.depth = std::max(node.depth, arg->depth + 1);
    node.parts += arg->parts;
  }
  // Only a stump is kept of what Bind will refuse, so that no walk over a tree can go too far.
  if (node.depth > kMaxNesting + 1 || node.parts > kMostParts ||
      (node.kind == Kind::kCall && node.name == expr::kStump)) {
    node = {.kind = Kind::kCall, .name = std::string(expr::kStump), .depth = kMaxNesting + 2};
  }
  node_ = std::make_shared<const Node>(std::move(node));
}

Result<Expr> Expr::Name(std::string_view text) {
  if (text == "*") return Expr({.kind = Kind::kStar});
  Node node{.kind = text.ends_with(".*") ? Kind::kStar : Kind::kName};
  std::string_view rest = text.substr(0, text.size() - (node.kind == Kind::kStar ? 2 : 0));
  for (bool fits = true; fits; rest.remove_prefix(1)) {
    std::string& part = node.path.emplace_back();
    if (rest.starts_with('`')) {
      fits = expr::TakeBackticked(&rest, &part);
    } else {
      part = rest.substr(0, rest.find_first_of(".`"));
      rest.remove_prefix(part.size());
      fits = !part.empty() || text.empty();
    }
    if (fits && rest.empty()) return Expr(std::move(node));
    if (!rest.starts_with('.')) break;
  }
  return UsageError("INVALID_ATTRIBUTE_NAME_SYNTAX",
                    fmt::format("{} is not a column's name. Put a name that holds a dot in "
                                "backticks, and double any backtick within it.",
                                Quoted(text)));
}

Expr Expr::Attribute(int64_t id, std::string name) {
  return Expr({.kind = Kind::kAttribute, .name = std::move(name), .id = id});
}

Expr Expr::Literal(std::shared_ptr<arrow::Scalar> value) {
  return Expr({.kind = Kind::kLiteral, .value = std::move(value)});
}

Expr Expr::Call(std::string name, std::vector<Expr> args, bool distinct) {
  return Expr({.kind = Kind::kCall,
               .name = std::move(name),
               .args = std::move(args),
               .distinct = distinct});
}

Expr Expr::Cast(std::shared_ptr<arrow::DataType> type) const {
  return Expr({.kind = Kind::kCast, .name = "cast", .args = {*this}, .type = std::move(type)});
}

Expr Expr::TryCast(std::shared_ptr<arrow::DataType> type) const {
  return Expr({.kind = Kind::kCast, .name = "try_cast", .args = {*this}, .type = std::move(type)});
}

Expr Expr::Alias(std::string name) const {
  return Expr({.kind = Kind::kAlias, .path = {std::move(name)}, .args = {*this}});
}

Expr Expr::Sorted(bool descending, bool nulls_first) const {
  return Expr({.kind = Kind::kSortOrder,
               .args = {node_->kind == Kind::kSortOrder ? node_->args[0] : *this},
               .descending = descending,
               .nulls_first = nulls_first});
}

Expr Expr::WithArgs(std::vector<Expr> args) const {
  Node node = *node_;
  node.args = std::move(args);
  return Expr(std::move(node));
}

}  // namespace ingate
