#include "ingate/frame/data_frame.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <type_traits>

#include <arrow/table.h>
#include <fmt/core.h>

#include "ingate/base/parallel.h"
#include "ingate/frame/aggregate_functions.h"
#include "ingate/frame/arrow_tables.h"
#include "ingate/frame/explain.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/rewrite.h"
#include "ingate/source/files.h"

namespace ingate {
namespace {

using frame::PlanPtr;

// Lets no exception out.
template <typename Task>
std::invoke_result_t<Task> Safely(const Task& task) {
  std::invoke_result_t<Task> result;
  ARROW_RETURN_NOT_OK(Guarded([&] {
    result = task();
    return Status::OK();
  }));
  return result;
}

Status CheckFileCount(int files) {
  if (files > 0) return Status::OK();
  return UsageError("INVALID_PARAMETER_VALUE",
                    fmt::format("The number of partitions must be positive, not {}.", files));
}

void AddSourcePaths(const frame::Plan& plan, std::set<const frame::Plan*>* seen,
                    std::vector<std::string>* paths) {
  if (!seen->insert(&plan).second) return;
  std::ranges::move(plan.SourcePaths(), std::back_inserter(*paths));
  for (const PlanPtr& input : plan.inputs()) AddSourcePaths(*input, seen, paths);
}

}  // namespace

template <typename Operation>
DataFrame DataFrame::Then(const Operation& operation) const {
  return {session_, Safely([&]() -> Result<PlanPtr> {
            ARROW_RETURN_NOT_OK(status());
            ARROW_ASSIGN_OR_RAISE(PlanPtr plan,
                                  Result<PlanPtr>(operation(*plan_, *session_.settings())));
            if (plan->depth() <= frame::Plan::kMaxDepth) return plan;
            return UsageError("PLAN_TOO_DEEP",
                              fmt::format("A frame may rest on {} operations. Combine some, or go "
                                          "on from df.localCheckpoint().",
                                          frame::Plan::kMaxDepth));
          })};
}

template <typename Operation>
DataFrame DataFrame::With(const DataFrame& other, const Operation& operation) const {
  return Then([&](const PlanPtr& plan, const Settings& settings) -> Result<PlanPtr> {
    ARROW_RETURN_NOT_OK(other.status());
    return operation(plan, *other.plan_, settings);
  });
}

template <typename Task>
auto DataFrame::Run(const RunOptions& run, const Task& task) const {
  return Safely([&]() -> decltype(task(*plan_, frame::Action({}))) {
    ARROW_RETURN_NOT_OK(status());
    ARROW_RETURN_NOT_OK(expr::InitializeCompute());
    return task(*plan_, frame::Action(session_.RuntimeFor(run)));
  });
}

DataFrame DataFrame::Read(const Session& session, const ReadSpec& spec, const RunOptions& run) {
  return {session, Safely([&]() -> Result<PlanPtr> {
            ARROW_ASSIGN_OR_RAISE(
                auto relation,
                source::Relation::Resolve(spec, *session.settings(), session.RuntimeFor(run)));
            return frame::Scan(std::move(relation));
          })};
}

DataFrame DataFrame::FromArrow(const Session& session, const std::shared_ptr<arrow::Table>& table) {
  return {session, Safely([&]() -> Result<PlanPtr> {
            ARROW_ASSIGN_OR_RAISE(const auto converted, frame::InSparkTypes(*table));
            return frame::Local(*converted);
          })};
}

DataFrame DataFrame::Range(const Session& session, int64_t start, int64_t end, int64_t step) {
  return {session, frame::Range(start, end, step)};
}

std::vector<std::string> DataFrame::Functions() {
  std::vector<std::string> all = expr::Signatures();
  for (auto* more :
       {frame::AggregateSignatures, frame::GeneratorSignatures, frame::OriginSignatures}) {
    std::ranges::move(more(), std::back_inserter(all));
  }
  return all;
}

Result<std::shared_ptr<arrow::Schema>> DataFrame::Schema() const {
  ARROW_RETURN_NOT_OK(status());
  return (*plan_)->output().VisibleSchema();
}

Result<Expr> DataFrame::Col(std::string_view name) const {
  ARROW_RETURN_NOT_OK(status());
  return Safely([&] { return frame::Pin(name, (*plan_)->output(), *session_.settings()); });
}

DataFrame DataFrame::Select(const std::vector<Expr>& columns) const {
  std::vector<frame::Choice> choices;
  choices.reserve(columns.size());
  for (const Expr& column : columns) choices.push_back({column});
  return Then([&](auto& plan, auto& settings) { return frame::Select(plan, choices, settings); });
}

DataFrame DataFrame::SelectExpr(const std::vector<std::string>& sql) const {
  std::vector<Expr> columns;
  for (const std::string& text : sql) {
    Result<Expr> column = Expr::Sql(text);
    if (!column.ok()) return {session_, status() & column.status()};
    columns.push_back(*std::move(column));
  }
  return Select(columns);
}

DataFrame DataFrame::Filter(const Expr& condition) const {
  return Then([&](auto& plan, auto& settings) { return frame::Filter(plan, condition, settings); });
}

DataFrame DataFrame::Filter(std::string_view sql) const {
  const Result<Expr> condition = Expr::Sql(sql);
  return condition.ok() ? Filter(*condition) : DataFrame(session_, status() & condition.status());
}

DataFrame DataFrame::WithColumns(const std::vector<std::pair<std::string, Expr>>& columns) const {
  return Then(
      [&](auto& plan, auto& settings) { return frame::WithColumns(plan, columns, settings); });
}

DataFrame DataFrame::WithColumnsRenamed(const OptionList& names) const {
  return Then([&](auto& plan, auto& settings) { return frame::Rename(plan, names, settings); });
}

DataFrame DataFrame::ToDF(const Names& names) const {
  return Then([&](auto& plan, auto&) { return frame::RenameAll(plan, names); });
}

DataFrame DataFrame::Drop(const Names& names, const std::vector<Expr>& columns) const {
  return Then(
      [&](auto& plan, auto& settings) { return frame::Drop(plan, names, columns, settings); });
}

DataFrame DataFrame::Alias(const std::string& qualifier) const {
  return Then([&](auto& plan, auto&) { return frame::Qualify(plan, qualifier); });
}

DataFrame DataFrame::Aggregate(const std::vector<Expr>& keys,
                               const std::vector<Expr>& aggregates) const {
  return Then([&](auto& plan, auto& settings) {
    return frame::Aggregate(plan, keys, aggregates, settings);
  });
}

DataFrame DataFrame::OrderBy(const std::vector<Expr>& keys) const {
  return Then([&](auto& plan, auto& settings) { return frame::Sort(plan, keys, settings); });
}

DataFrame DataFrame::Limit(int64_t rows) const {
  return Then([&](auto& plan, auto&) { return frame::Limit(plan, 0, rows); });
}

DataFrame DataFrame::Offset(int64_t rows) const {
  return Then([&](auto& plan, auto&) { return frame::Limit(plan, rows, std::nullopt); });
}

DataFrame DataFrame::DropDuplicates(const std::optional<Names>& subset) const {
  return Then([&](auto& plan, auto& settings) -> Result<PlanPtr> {
    ARROW_ASSIGN_OR_RAISE(const auto columns, frame::FindSubset(plan->output(), subset, settings));
    return frame::Distinct(plan, columns);
  });
}

DataFrame DataFrame::Union(const DataFrame& other) const { return With(other, frame::Union); }

DataFrame DataFrame::UnionByName(const DataFrame& other, bool allow_missing_columns) const {
  return With(other, [&](auto& a, auto& b, auto& settings) {
    return frame::UnionByName(a, b, allow_missing_columns, settings);
  });
}

DataFrame DataFrame::Subtract(const DataFrame& other) const {
  return With(other,
              [](auto& a, auto& b, auto& settings) { return frame::Sieve(a, b, false, settings); });
}

DataFrame DataFrame::Intersect(const DataFrame& other) const {
  return With(other,
              [](auto& a, auto& b, auto& settings) { return frame::Sieve(a, b, true, settings); });
}

DataFrame DataFrame::Join(const DataFrame& other, const std::optional<Expr>& on,
                          std::string_view how) const {
  return With(other, [&](auto& a, auto& b, auto& settings) {
    return frame::Join(a, b, on, how, settings);
  });
}

DataFrame DataFrame::JoinUsing(const DataFrame& other, const Names& columns,
                               std::string_view how) const {
  return With(other, [&](auto& a, auto& b, auto& settings) {
    return frame::JoinUsing(a, b, columns, how, settings);
  });
}

DataFrame DataFrame::FillNa(const Expr& value, const std::optional<Names>& subset) const {
  return Then(
      [&](auto& plan, auto& settings) { return frame::FillNa(plan, value, subset, settings); });
}

DataFrame DataFrame::FillNa(const std::vector<std::pair<std::string, Expr>>& values) const {
  return Then([&](auto& plan, auto& settings) { return frame::FillNa(plan, values, settings); });
}

DataFrame DataFrame::DropNa(std::optional<int> thresh, const std::optional<Names>& subset) const {
  return Then(
      [&](auto& plan, auto& settings) { return frame::DropNa(plan, thresh, subset, settings); });
}

DataFrame DataFrame::Coalesce(int files) const {
  return Then([&](auto& plan, auto&) -> Result<PlanPtr> {
    ARROW_RETURN_NOT_OK(CheckFileCount(files));
    const std::optional<int> before = plan->Files().exactly;
    return frame::Spread(plan, before ? sink::FileCount{.exactly = std::min(files, *before)}
                                      : sink::FileCount{.at_most = files});
  });
}

DataFrame DataFrame::Repartition(std::optional<int> files, const std::vector<Expr>& keys) const {
  return Then([&](auto& plan, auto& settings) -> Result<PlanPtr> {
    ARROW_RETURN_NOT_OK(CheckFileCount(files.value_or(1)));
    ARROW_RETURN_NOT_OK(frame::BindAll(keys, plan->output(), settings));
    // One file is the plainest way to keep the rows of each key together.
    return frame::Spread(
        plan, keys.empty() ? sink::FileCount{.exactly = files} : sink::FileCount{.at_most = 1});
  });
}

const DataFrame& DataFrame::Cache() const {
  if (plan_.ok()) (*plan_)->cache().Enable(true);
  return *this;
}

void DataFrame::Unpersist() const {
  if (plan_.ok()) (*plan_)->cache().Enable(false);
}

bool DataFrame::is_cached() const { return plan_.ok() && (*plan_)->cache().enabled(); }

Result<int64_t> DataFrame::Count(const RunOptions& run) const {
  return Run(run, [](const PlanPtr& plan, const frame::Action& action) -> Result<int64_t> {
    int64_t count = 0;
    frame::Stage counter(frame::InTurn([&](const Batch& batch) {
      count += batch.rows;
      return Status::OK();
    }));
    ARROW_RETURN_NOT_OK(
        frame::Execute(*plan, {std::vector<bool>(plan->output().size())}, action, &counter));
    return count;
  });
}

Result<std::shared_ptr<arrow::Table>> DataFrame::ToArrow(const RunOptions& run) const {
  return Run(run, [](auto& plan, auto&& action) { return frame::Collect(*plan, action); });
}

Result<std::shared_ptr<arrow::RecordBatchReader>> DataFrame::Stream(const RunOptions& run) const {
  return Run(run, [](auto& plan, auto&& action) { return Result(frame::Stream(plan, action)); });
}

Status DataFrame::Write(const WriteSpec& spec, const RunOptions& run) const {
  return Run(run, [&](const PlanPtr& plan, const frame::Action& action) {
    const sink::Rows rows{plan->output().VisibleSchema(), plan->Files(),
                          [&](BatchSink* sink, const Runtime& runtime) {
                            return frame::ExecuteVisible(*plan, frame::Action(runtime), sink);
                          }};
    return sink::Write(spec, rows, *session_.settings(), action.runtime);
  });
}

Result<std::string> DataFrame::Render(const ShowOptions& options, const RunOptions& run,
                                      Renderer render) const {
  ShowOptions shown = options;
  shown.rows = std::clamp<int64_t>(options.rows, 0, INT32_MAX);
  ARROW_ASSIGN_OR_RAISE(const auto head, Limit(shown.rows + 1).ToArrow(run));
  return Safely([&] { return Result(render(*head, shown, session_.settings()->time_zone)); });
}

Result<std::string> DataFrame::Show(const ShowOptions& options, const RunOptions& run) const {
  return Render(options, run, frame::ToText);
}

Result<std::string> DataFrame::ToHtml(const ShowOptions& options, const RunOptions& run) const {
  return Render(options, run, frame::ToHtml);
}

Result<std::string> DataFrame::Explain(std::string_view mode, const RunOptions& run) const {
  return Run(run, [&](auto& plan, auto&& action) { return frame::Explain(*plan, mode, action); });
}

Result<std::vector<std::string>> DataFrame::InputFiles() const {
  ARROW_RETURN_NOT_OK(status());
  std::set<const frame::Plan*> seen;
  std::vector<std::string> paths;
  AddSourcePaths(**plan_, &seen, &paths);
  std::set<std::string_view> listed;
  std::vector<std::string> uris;
  for (const std::string& path : paths) {
    if (listed.insert(path).second) uris.push_back(source::UriOf(path).insert(5, "//"));
  }
  return uris;
}

}  // namespace ingate
