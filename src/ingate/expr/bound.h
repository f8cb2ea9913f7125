// Expressions checked against a schema, with Spark's types and implicit casts, ready to run.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/batch.h"
#include "ingate/base/error.h"
#include "ingate/expr/expr.h"
#include "ingate/expr/settings.h"

namespace ingate::expr {

/// A column of the batches that an expression will meet.
struct Attribute {
  std::shared_ptr<arrow::Field> field;
  int64_t id = 0;
  /// From DataFrame.alias.
  std::string qualifier;
  /// A name finds it only if it finds no other, and `*` leaves it out.
  bool hidden = false;
  /// It repeats an earlier column, which is the one that a reference finds.
  bool repeat = false;
};

struct Scope {
  /// In the order of the batches' columns.
  std::span<const Attribute> attributes;
  const Settings* settings;
};

/// What stays the same throughout one action.
struct Moment {
  /// Microseconds since 1970, for current_timestamp.
  int64_t now = 0;
};

class Kernel;

/// It refers to nothing in its scope, and is safe to share among threads.
struct Bound {
  std::shared_ptr<arrow::DataType> type;
  bool nullable = true;
  /// One of these three: a column of the batch, a value, or a function of `args`.
  std::optional<int> column;
  std::shared_ptr<arrow::ArrayData> constant;
  std::shared_ptr<const Kernel> kernel;
  /// The function's name as in Expr::Call, or "cast".
  std::string function;
  /// There may be more than two of and, or, +, - and *.
  std::vector<Bound> args;
  /// The constant was written as such. Beside a DECIMAL, an integer then has only its own digits.
  bool literal = false;
};

/// Parts that read no column are computed here, unless that fails. An alias is looked through.
Result<Bound> Bind(const Expr& expr, const Scope& scope);

/// The same, for an expression that must be a BOOLEAN.
Result<Bound> BindCondition(const Expr& expr, const Scope& scope);

/// Gives `*`, `alias.*` or `struct.*` as an expression for each column.
Result<std::vector<Expr>> ExpandStar(const Expr& star, const Scope& scope);

/// Better than the name without a scope: it tells `c.field` from `m[key]`, and expands a `*`.
std::string ColumnName(const Expr& expr, const Scope& scope);

/// The type to which Spark widens both, as for a union; null if there is none.
std::shared_ptr<arrow::DataType> CommonType(const std::shared_ptr<arrow::DataType>& a,
                                            const std::shared_ptr<arrow::DataType>& b,
                                            const Settings& settings);

/// Sets the columns that the expression reads.
void MarkColumns(const Bound& bound, std::vector<bool>* read);

/// The column's type is exactly `bound.type`. It may be constant, or a slice.
Result<Column> Evaluate(const Bound& bound, const Batch& batch, const Moment& moment);

/// The rows for which `condition` is true, of the columns that are `wanted`.
Result<Batch> Filter(const Bound& condition, const Batch& batch, const std::vector<bool>& wanted,
                     const Moment& moment);

/// The column with a value for each row.
Result<std::shared_ptr<arrow::ArrayData>> Expand(const Column& column, int64_t rows);

/// Each function as PySpark spells it, such as "substring(str, pos, len)". A `$` before a parameter
/// says that a Python string given for it is a value rather than a column's name; "name=value" and
/// "name?" are optional, and "*name" takes any number.
std::vector<std::string> Signatures();

/// Registers Arrow's compute functions, once. Call it before using any.
Status InitializeCompute();

}  // namespace ingate::expr
