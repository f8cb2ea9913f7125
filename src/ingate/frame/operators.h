// Each function checks an operation against its input's columns, and gives the plan for it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ingate/frame/plan.h"
#include "ingate/source/relation.h"

namespace ingate::frame {

using Names = std::vector<std::string>;

// leaves.cc
PlanPtr Scan(std::shared_ptr<const source::Relation> relation);
Result<PlanPtr> Local(const arrow::Table& table);
Result<PlanPtr> Range(int64_t start, int64_t end, int64_t step);

// project.cc
/// A column of a projection: one of the input's, or a computed one.
struct Item {
  expr::Attribute attribute;
  expr::Bound bound;
  /// Unset for a column that passes as it is.
  std::optional<Expr> written;
};
Item KeepColumn(const Output& input, int column);
std::vector<Item> KeepVisible(const Output& input);
/// A plain reference to a column keeps the column's id.
Result<Item> BindItem(const Expr& expr, const expr::Scope& scope);
/// The input's hidden columns pass too.
PlanPtr Project(const PlanPtr& input, std::vector<Item> items);

// select.cc
/// An expression, or the place of one of the input's visible columns.
struct Choice {
  std::optional<Expr> expr;
  int column = 0;
};
/// Also for expressions that hold stars, aggregates or a generator.
Result<PlanPtr> Select(const PlanPtr& input, const std::vector<Choice>& written,
                       const Settings& settings);
/// Replaces input_file_name and the like, which stand for hidden columns.
Result<Expr> ResolveOrigin(const Expr& expr, const Output& input);
/// Numbers the rows if rand or the like is among the expressions, which then read those numbers.
Result<PlanPtr> NumberFor(const PlanPtr& input, std::span<Expr> exprs);
/// For a filter or a sort, which may use a dropped column, or an aggregate that was computed.
Result<expr::Bound> BindWidely(const Expr& expr, const Output& input, const Settings& settings,
                               Result<expr::Bound> (*bind)(const Expr&, const expr::Scope&));
Result<std::vector<Expr>> ExpandStars(const std::vector<Expr>& exprs, const expr::Scope& scope);
Result<std::vector<expr::Bound>> BindAll(const std::vector<Expr>& exprs, const Output& input,
                                         const Settings& settings);
/// The hidden `_metadata` columns.
std::vector<int> MetadataColumns(const Output& output);
std::vector<std::string> OriginSignatures();

// columns.cc
using NamedExprs = std::vector<std::pair<std::string, Expr>>;
/// The visible columns that have this name.
std::vector<int> FindColumns(const Output& output, std::string_view name, const Settings& settings);
/// Those of the subset, each of which must exist; without one, all.
Result<std::vector<int>> FindSubset(const Output& output, const std::optional<Names>& subset,
                                    const Settings& settings);
Result<PlanPtr> WithColumns(const PlanPtr& input, const NamedExprs& columns,
                            const Settings& settings);
PlanPtr Rename(const PlanPtr& input, const OptionList& names, const Settings& settings);
Result<PlanPtr> RenameAll(const PlanPtr& input, const Names& names);
Result<PlanPtr> Drop(const PlanPtr& input, const Names& names, const std::vector<Expr>& columns,
                     const Settings& settings);
PlanPtr Qualify(const PlanPtr& input, const std::string& qualifier);
/// See DataFrame::Col.
Result<Expr> Pin(std::string_view name, const Output& output, const Settings& settings);
/// An expression for one column, which need not have a name or an id of its own.
Result<expr::Bound> BindOver(const Output& output, int column,
                             const std::function<Expr(const Expr&)>& make,
                             const Settings& settings);

// missing_values.cc
Result<PlanPtr> FillNa(const PlanPtr& input, const Expr& value, const std::optional<Names>& subset,
                       const Settings& settings);
Result<PlanPtr> FillNa(const PlanPtr& input, const NamedExprs& values, const Settings& settings);
Result<PlanPtr> DropNa(const PlanPtr& input, std::optional<int> thresh,
                       const std::optional<Names>& subset, const Settings& settings);

// rows.cc
Result<PlanPtr> Filter(const PlanPtr& input, const Expr& condition, const Settings& settings);
Result<PlanPtr> Limit(const PlanPtr& input, int64_t offset, std::optional<int64_t> rows);
Result<PlanPtr> Distinct(const PlanPtr& input, const std::vector<int>& columns);
/// Puts a hidden BIGINT first, which counts the rows from 0.
PlanPtr Number(const PlanPtr& input);
PlanPtr Spread(const PlanPtr& input, sink::FileCount files);

// generate.cc
bool IsGenerator(const Expr& expr);
std::vector<std::string> GeneratorSignatures();
struct Generated {
  PlanPtr plan;
  /// So many hidden columns come first, and then the input's.
  int columns = 0;
};
/// `aliases` is empty for the generator's own names.
Result<Generated> Generate(const PlanPtr& input, const Expr& generator, const Names& aliases,
                           const Settings& settings);

// aggregate.cc
Result<PlanPtr> Aggregate(const PlanPtr& input, const std::vector<Expr>& keys,
                          const std::vector<Expr>& results, const Settings& settings);

// sort.cc
Result<PlanPtr> Sort(const PlanPtr& input, const std::vector<Expr>& keys, const Settings& settings);

// union.cc
Result<PlanPtr> Union(const PlanPtr& left, const PlanPtr& right, const Settings& settings);
Result<PlanPtr> UnionByName(const PlanPtr& left, const PlanPtr& right, bool allow_missing,
                            const Settings& settings);
/// The distinct rows of `left` that `right` has, or that it lacks.
Result<PlanPtr> Sieve(const PlanPtr& left, const PlanPtr& right, bool shared,
                      const Settings& settings);

// join.cc
Result<PlanPtr> Join(const PlanPtr& left, const PlanPtr& right, const std::optional<Expr>& on,
                     std::string_view how, const Settings& settings);
Result<PlanPtr> JoinUsing(const PlanPtr& left, const PlanPtr& right, const Names& columns,
                          std::string_view how, const Settings& settings);
/// A semi join, or else an anti join, on the first columns of both, with null equal to null.
PlanPtr JoinWholeRows(const PlanPtr& left, const PlanPtr& right, int columns, bool shared);

}  // namespace ingate::frame
