// A lazy table, with Spark's operations and Spark's results.
//
//   const ingate::Session session;
//   const auto orders = ingate::DataFrame::Read(session, {.format = "csv", .paths = {"orders.csv"},
//                                                         .schema = "id BIGINT, qty INT"});
//   ARROW_ASSIGN_OR_RAISE(const int64_t large, orders.Filter("qty > 100").Count());
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/expr/expr.h"
#include "ingate/frame/session.h"
#include "ingate/frame/show.h"
#include "ingate/sink/write.h"
#include "ingate/source/relation.h"

namespace ingate {

namespace frame {
class Plan;
}

/// Immutable, and cheap to copy. An operation that does not fit the schema gives a frame that holds
/// the error, which every later operation and action passes on.
class DataFrame {
 public:
  using Names = std::vector<std::string>;

  /// Reads nothing but what inferring a schema needs.
  static DataFrame Read(const Session& session, const ReadSpec& spec, const RunOptions& run = {});
  /// Arrow's types become the nearest of Spark's that hold every value.
  static DataFrame FromArrow(const Session& session, const std::shared_ptr<arrow::Table>& table);
  /// One column, `id`.
  static DataFrame Range(const Session& session, int64_t start, int64_t end, int64_t step = 1);

  /// The signatures of all functions, aggregates and generators too: see expr::Signatures.
  static std::vector<std::string> Functions();

  const Status& status() const { return plan_.status(); }
  Result<std::shared_ptr<arrow::Schema>> Schema() const;
  /// `df["name"]`: this frame's own column, also after a join with another of that name.
  Result<Expr> Col(std::string_view name) const;

  DataFrame Select(const std::vector<Expr>& columns) const;
  DataFrame SelectExpr(const std::vector<std::string>& sql) const;
  DataFrame Filter(const Expr& condition) const;
  DataFrame Filter(std::string_view sql) const;
  DataFrame WithColumns(const std::vector<std::pair<std::string, Expr>>& columns) const;
  DataFrame WithColumnsRenamed(const std::vector<std::pair<std::string, std::string>>& names) const;
  DataFrame ToDF(const Names& names) const;
  DataFrame Drop(const Names& names, const std::vector<Expr>& columns = {}) const;
  DataFrame Alias(const std::string& qualifier) const;
  /// groupBy(keys).agg(aggregates).
  DataFrame Aggregate(const std::vector<Expr>& keys, const std::vector<Expr>& aggregates) const;
  DataFrame OrderBy(const std::vector<Expr>& keys) const;
  DataFrame Limit(int64_t rows) const;
  DataFrame Offset(int64_t rows) const;
  /// Keeps the first row of each kind. Without a subset, all columns count.
  DataFrame DropDuplicates(const std::optional<Names>& subset = std::nullopt) const;
  DataFrame Union(const DataFrame& other) const;
  DataFrame UnionByName(const DataFrame& other, bool allow_missing_columns = false) const;
  /// The distinct rows that `other` lacks, and those that it has too.
  DataFrame Subtract(const DataFrame& other) const;
  DataFrame Intersect(const DataFrame& other) const;
  /// `how` is any of Spark's words, such as "inner" or "left_anti". No condition pairs all rows.
  DataFrame Join(const DataFrame& other, const std::optional<Expr>& on, std::string_view how) const;
  DataFrame JoinUsing(const DataFrame& other, const Names& columns, std::string_view how) const;
  /// Fills the columns of the literal's kind: numbers, text or booleans.
  DataFrame FillNa(const Expr& value, const std::optional<Names>& subset = std::nullopt) const;
  DataFrame FillNa(const std::vector<std::pair<std::string, Expr>>& values) const;
  /// Keeps rows with at least `thresh` values that are neither null nor NaN; without it, with all.
  DataFrame DropNa(std::optional<int> thresh = std::nullopt,
                   const std::optional<Names>& subset = std::nullopt) const;
  /// Both only set the number of files that Write makes.
  DataFrame Coalesce(int files) const;
  DataFrame Repartition(std::optional<int> files, const std::vector<Expr>& keys = {}) const;

  /// The next action keeps this frame's rows in memory, also for frames already derived from it.
  const DataFrame& Cache() const;
  void Unpersist() const;
  bool is_cached() const;

  Result<int64_t> Count(const RunOptions& run = {}) const;
  Result<std::shared_ptr<arrow::Table>> ToArrow(const RunOptions& run = {}) const;
  /// The plan runs a few batches ahead of the reader, and stops when that is closed. `run` is kept.
  Result<std::shared_ptr<arrow::RecordBatchReader>> Stream(const RunOptions& run = {}) const;
  Status Write(const WriteSpec& spec, const RunOptions& run = {}) const;
  Result<std::string> Show(const ShowOptions& options = {}, const RunOptions& run = {}) const;
  Result<std::string> ToHtml(const ShowOptions& options = {}, const RunOptions& run = {}) const;
  /// `mode` is simple, extended, formatted, cost, or analyze, which runs the plan.
  Result<std::string> Explain(std::string_view mode = "simple", const RunOptions& run = {}) const;
  /// As file: URIs.
  Result<std::vector<std::string>> InputFiles() const;

 private:
  using PlanPtr = std::shared_ptr<const frame::Plan>;

  DataFrame(Session session, Result<PlanPtr> plan)
      : session_(std::move(session)), plan_(std::move(plan)) {}

  template <typename Operation>
  DataFrame Then(const Operation& operation) const;
  template <typename Operation>
  DataFrame With(const DataFrame& other, const Operation& operation) const;
  template <typename Task>
  auto Run(const RunOptions& run, const Task& task) const;

  using Renderer = std::string (*)(const arrow::Table&, const ShowOptions&, const TimeZone&);
  Result<std::string> Render(const ShowOptions& options, const RunOptions& run,
                             Renderer render) const;

  Session session_;
  Result<PlanPtr> plan_;
};

}  // namespace ingate
