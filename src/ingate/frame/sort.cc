#include <algorithm>
#include <atomic>
#include <utility>

#include <arrow/array/data.h>

#include "ingate/frame/batches.h"
#include "ingate/frame/keys.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/row_order.h"
#include "ingate/frame/step.h"

namespace ingate::frame {
namespace {

// Gathers rows, whose last columns are their keys, and gives the first `most` in order.
class Sorter {
 public:
  Sorter(const std::vector<Direction>& directions, int64_t most, const Runtime& runtime)
      : directions_(directions), most_(most), runtime_(runtime) {}

  /// On any thread: leaves out rows that are known to come too late.
  Result<Batch> Thin(Batch batch) const {
    const uint64_t cutoff = cutoff_;
    if (cutoff == UINT64_MAX) return batch;
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr rows,
                          ToIndices(RowsUpTo(*KeysOf(batch)[0], directions_[0], cutoff)));
    return Take(batch, rows);
  }

  /// Under a limit, memory stays in proportion to it.
  Status Add(Batch batch) {
    Store(std::move(batch));
    if ((store_.rows() - kBatchRows) / 2 < most_) return Status::OK();
    ARROW_RETURN_NOT_OK(Sort());
    std::vector<Batch> kept(batches());
    for (size_t i = 0; i < kept.size(); ++i) {
      ARROW_ASSIGN_OR_RAISE(kept[i], Gather(i));
    }
    cutoff_ = PrefixOf(*KeysOf(kept.back())[0], kept.back().rows - 1, directions_[0]);
    store_ = {};
    for (Batch& each : kept) Store(std::move(each));
    return Status::OK();
  }

  Status Sort() {
    ARROW_ASSIGN_OR_RAISE(order_, SortedRows(std::exchange(keys_, {}), directions_, runtime_));
    order_.resize(std::min(most_, store_.rows()));
    return store_.Seal(runtime_.threads);
  }

  size_t batches() const { return (order_.size() + kBatchRows - 1) / kBatchRows; }

  Result<Batch> Gather(size_t batch) const {
    const auto first = order_.begin() + static_cast<int64_t>(batch) * kBatchRows;
    return store_.Gather({first, first + std::min(kBatchRows, order_.end() - first)});
  }

 private:
  std::vector<ArrayPtr> KeysOf(const Batch& batch) const {
    std::vector<ArrayPtr> keys;
    for (const Column& key : std::span(batch.columns).last(directions_.size())) {
      keys.push_back(key.data);
    }
    return keys;
  }

  void Store(Batch batch) {
    if (batch.rows == 0) return;
    keys_.push_back(KeysOf(batch));
    // Without a limit the rows are sorted once, and their keys are not needed again.
    if (most_ == INT64_MAX) batch.columns.resize(batch.columns.size() - directions_.size());
    store_.Append(std::move(batch));
  }

  const std::vector<Direction>& directions_;
  const int64_t most_;
  const Runtime& runtime_;
  std::atomic<uint64_t> cutoff_ = UINT64_MAX;
  RowStore store_;
  std::vector<std::vector<ArrayPtr>> keys_;
  std::vector<int64_t> order_;
};

class SortPlan final : public StreamingPlan {
 public:
  SortPlan(const PlanPtr& input, std::vector<expr::Bound> keys, std::vector<Expr> written)
      : StreamingPlan(input->output(), input),
        keys_(std::move(keys)),
        written_(std::move(written)) {
    for (const Expr& key : written_) directions_.push_back({key->descending, key->nulls_first});
  }

  std::vector<Demand> Ask(const Demand& demand) const override {
    Demand asked{demand.wanted, demand.filters};
    for (const expr::Bound& key : keys_) expr::MarkColumns(key, &asked.wanted);
    return {std::move(asked)};
  }

  Status Produce(const Step& step) const override {
    const Demand& demand = step.demand();
    if (demand.limit == 0) return Status::OK();
    Sorter sorter(directions_, demand.limit.value_or(INT64_MAX), step.runtime());
    ARROW_RETURN_NOT_OK(step.Pull(0, [&](Batch batch) -> Result<Turn> {
      ARROW_ASSIGN_OR_RAISE(const auto keys, EvaluateKeys(keys_, batch, step.moment()));
      batch = Only(std::move(batch), demand.wanted);
      for (const ArrayPtr& key : keys) batch.columns.push_back({key});
      ARROW_ASSIGN_OR_RAISE(batch, sorter.Thin(std::move(batch)));
      return [&sorter, rows = std::move(batch)] { return sorter.Add(rows); };
    }));
    ARROW_RETURN_NOT_OK(sorter.Sort());
    return step.Emit(sorter.batches(), [&](size_t i) -> Result<Batch> {
      ARROW_ASSIGN_OR_RAISE(Batch batch, sorter.Gather(i));
      return Only(std::move(batch), demand.wanted);
    });
  }

  Result<Label> Describe(const Demand& demand) const override {
    Label label{"Sort", {{"", BracketedSql(written_)}}};
    if (demand.limit) label.details.emplace_back("Limit", std::to_string(*demand.limit));
    return label;
  }

 private:
  std::vector<expr::Bound> keys_;
  std::vector<Expr> written_;
  std::vector<Direction> directions_;
};

}  // namespace

Result<PlanPtr> Sort(const PlanPtr& input, const std::vector<Expr>& keys,
                     const Settings& settings) {
  if (keys.empty()) return input;
  std::vector<expr::Bound> bounds;
  std::vector<Expr> written;
  std::vector<Expr> values;
  for (const Expr& key : keys) {
    written.push_back(key->kind == Expr::Kind::kSortOrder ? key : key.Sorted(false, true));
    values.push_back(written.back()->args[0]);
  }
  ARROW_ASSIGN_OR_RAISE(const PlanPtr rows, NumberFor(input, values));
  for (const Expr& value : values) {
    ARROW_ASSIGN_OR_RAISE(bounds.emplace_back(),
                          BindWidely(value, rows->output(), settings, expr::Bind));
    ARROW_RETURN_NOT_OK(CheckComparable(*bounds.back().type, ColumnName(value),
                                        "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE"));
  }
  return std::make_shared<SortPlan>(rows, std::move(bounds), std::move(written));
}

}  // namespace ingate::frame
