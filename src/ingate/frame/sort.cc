#include <algorithm>
#include <utility>

#include <arrow/array/data.h>

#include "ingate/frame/acero.h"
#include "ingate/frame/batches.h"
#include "ingate/frame/keys.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/step.h"

namespace ingate::frame {
namespace {

// Rows and their keys, as they are gathered.
class Sorter {
 public:
  explicit Sorter(const std::vector<Direction>& directions) : directions_(directions) {}

  int64_t rows() const { return store_.rows(); }

  void Add(Batch batch, std::vector<ArrayPtr> keys) {
    store_.Append(std::move(batch));
    keys_.push_back(std::move(keys));
  }

  /// Forgets all but the first rows in sorted order.
  Status Keep(int64_t most) {
    RowStore keys;
    for (const std::vector<ArrayPtr>& each : keys_) {
      Batch batch{each[0]->length};
      for (const ArrayPtr& key : each) batch.columns.push_back({key});
      keys.Append(std::move(batch));
    }
    ARROW_RETURN_NOT_OK(Sort(most));
    ARROW_RETURN_NOT_OK(keys.Seal());
    RowStore kept;
    for (size_t i = 0; i < batches(); ++i) {
      ARROW_ASSIGN_OR_RAISE(Batch batch, Gather(i));
      kept.Append(std::move(batch));
      ARROW_ASSIGN_OR_RAISE(batch, keys.Gather(RowsOf(i)));
      keys_.emplace_back();
      for (const Column& key : batch.columns) keys_.back().push_back(key.data);
    }
    store_ = std::move(kept);
    return Status::OK();
  }

  Status Sort(int64_t most) {
    ARROW_ASSIGN_OR_RAISE(order_, SortedRows(std::exchange(keys_, {}), directions_));
    order_.resize(std::min(most, rows()));
    return store_.Seal();
  }

  size_t batches() const { return (order_.size() + kBatchRows - 1) / kBatchRows; }
  Result<Batch> Gather(size_t batch) const { return store_.Gather(RowsOf(batch)); }

 private:
  std::vector<int64_t> RowsOf(size_t batch) const {
    const auto first = order_.begin() + static_cast<int64_t>(batch) * kBatchRows;
    return {first, first + std::min(kBatchRows, order_.end() - first)};
  }

  const std::vector<Direction>& directions_;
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
    const int64_t most = step.demand().limit.value_or(INT64_MAX);
    Sorter sorter(directions_);
    ARROW_RETURN_NOT_OK(step.Pull(0, [&](Batch batch) -> Result<Turn> {
      ARROW_ASSIGN_OR_RAISE(std::vector<ArrayPtr> keys, EvaluateKeys(keys_, batch, step.moment()));
      return [&, rows = Only(std::move(batch), step.demand().wanted), keys = std::move(keys)] {
        sorter.Add(rows, keys);
        // Under a limit, memory stays in proportion to it.
        return (sorter.rows() - kBatchRows) / 2 > most ? sorter.Keep(most) : Status::OK();
      };
    }));
    if (sorter.rows() == 0) return Status::OK();
    ARROW_RETURN_NOT_OK(sorter.Sort(most));
    return step.Emit(sorter.batches(), [&](size_t i) { return sorter.Gather(i); });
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
  for (const Expr& key : keys) {
    written.push_back(key->kind == Expr::Kind::kSortOrder ? key : key.Sorted(false, true));
    const Expr& value = written.back()->args[0];
    ARROW_ASSIGN_OR_RAISE(bounds.emplace_back(),
                          BindWidely(value, input->output(), settings, expr::Bind));
    ARROW_RETURN_NOT_OK(CheckComparable(*bounds.back().type, ColumnName(value),
                                        "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE"));
  }
  return std::make_shared<SortPlan>(input, std::move(bounds), std::move(written));
}

}  // namespace ingate::frame
