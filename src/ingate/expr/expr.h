// An expression as it was written, before it meets a schema.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"

namespace ingate {

/// Immutable, and cheap to copy.
class Expr {
 public:
  enum class Kind : uint8_t {
    kName,       ///< `path`: perhaps a qualifier, then a column, then fields within it.
    kAttribute,  ///< `id`: one column of one frame, whatever else has its `name`.
    kLiteral,    ///< `value`.
    kCall,       ///< `name(args)`. Operators are calls too.
    kCast,       ///< `args[0]` to `type`; `name` is "cast" or "try_cast".
    kAlias,      ///< `args[0]` under the names in `path`; only a generator takes several.
    kStar,       ///< `path.*`, or `*`.
    kSortOrder,  ///< `args[0]`, with `descending` and `nulls_first`.
  };

  struct Node {
    Kind kind = Kind::kLiteral;
    std::string name;
    std::vector<std::string> path;
    std::vector<Expr> args;
    int64_t id = 0;
    std::shared_ptr<arrow::Scalar> value;
    std::shared_ptr<arrow::DataType> type;
    /// As in count(DISTINCT x).
    bool distinct = false;
    bool descending = false;
    bool nulls_first = true;
    /// Set by the constructor. A part counts as often as it is used.
    int depth = 1;
    int64_t parts = 1;
  };

  explicit Expr(Node node);

  /// What `col` takes: "qty", "customer.name", "`a.b`", "data.*" or "*".
  static Result<Expr> Name(std::string_view text);
  static Expr Attribute(int64_t id, std::string name);
  static Expr Literal(std::shared_ptr<arrow::Scalar> value);

  /// A function by its SQL name in lower case, or one of these operators:
  ///   + - * / % div = <=> != < <= > >= and or not & | ^ ~ isnull isnotnull
  ///   in(value, candidates...)  like, ilike and rlike(text, pattern)
  ///   when(condition, value, ...[, otherwise])  [](struct, array or map, then name, index or key)
  /// A chain of and, or, +, - or * becomes one call of all its operands, taken from the left.
  /// With one argument, - is a sign.
  static Expr Call(std::string name, std::vector<Expr> args, bool distinct = false);

  /// Reads SQL, such as "qty >= 1 AND country IN ('RU', 'KR')" or "amount * 2 AS twice".
  static Result<Expr> Sql(std::string_view text);

  Expr Cast(std::shared_ptr<arrow::DataType> type) const;
  Expr TryCast(std::shared_ptr<arrow::DataType> type) const;
  Expr Alias(std::string name) const;
  Expr Sorted(bool descending, bool nulls_first) const;
  Expr WithArgs(std::vector<Expr> args) const;

  const Node* operator->() const { return node_.get(); }
  const Node& operator*() const { return *node_; }

 private:
  std::shared_ptr<const Node> node_;
};

/// The name that Spark gives the expression's column, such as "(qty + 1)".
std::string ColumnName(const Expr& expr);

/// As plans and messages show it: text in quotes, casts and aliases spelled out.
std::string ToSql(const Expr& expr);

}  // namespace ingate
