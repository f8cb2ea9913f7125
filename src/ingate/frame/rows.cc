// Plans that keep, leave out or number their input's rows.
#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/frame/batches.h"
#include "ingate/frame/key_numbers.h"
#include "ingate/frame/keys.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/step.h"

namespace ingate::frame {
namespace {

class FilterPlan final : public StreamingPlan {
 public:
  FilterPlan(const PlanPtr& input, expr::Bound condition, Expr written)
      : StreamingPlan(input->output(), input),
        condition_(std::move(condition)),
        written_(std::move(written)) {}

  std::vector<Demand> Ask(const Demand& demand) const override {
    Demand asked{demand.wanted, Conjuncts(condition_)};
    std::ranges::copy(demand.filters, std::back_inserter(asked.filters));
    expr::MarkColumns(condition_, &asked.wanted);
    return {std::move(asked)};
  }

  Status Produce(const Step& step) const override {
    return step.Pull(0, [&](Batch batch) -> Result<Turn> {
      if (batch.rows > 0) {
        ARROW_ASSIGN_OR_RAISE(batch,
                              expr::Filter(condition_, batch, step.demand().wanted, step.moment()));
      }
      return step.Pass(std::move(batch));
    });
  }

  Result<Label> Describe(const Demand& /*demand*/) const override {
    return Label{"Filter", {{"", ToSql(written_)}}};
  }

 private:
  expr::Bound condition_;
  Expr written_;
};

class LimitPlan final : public StreamingPlan {
 public:
  LimitPlan(const PlanPtr& input, int64_t offset, std::optional<int64_t> rows)
      : StreamingPlan(input->output(), input), offset_(offset), rows_(rows) {}

  std::vector<Demand> Ask(const Demand& demand) const override {
    const int64_t rows = std::min(rows_.value_or(kAll), demand.limit.value_or(kAll));
    return {{.wanted = demand.wanted,
             .limit = rows < kAll - offset_ ? std::optional(offset_ + rows) : std::nullopt}};
  }

  Status Produce(const Step& step) const override {
    int64_t to_skip = offset_;
    int64_t to_pass = rows_.value_or(kAll);
    if (to_pass == 0) return Status::OK();
    bool satisfied = false;
    const Status status =
        step.Pull(0, InTurn([&](Batch batch) {
                    const int64_t skipped = std::min(to_skip, batch.rows);
                    const int64_t passed = std::min(to_pass, batch.rows - skipped);
                    to_skip -= skipped;
                    to_pass -= passed;
                    ARROW_RETURN_NOT_OK(step.Deliver(Slice(std::move(batch), skipped, passed)));
                    satisfied = to_pass == 0;
                    return satisfied ? Enough() : Status::OK();
                  }));
    return satisfied && IsEnough(status) ? Status::OK() : status;
  }

  Result<Label> Describe(const Demand& /*demand*/) const override {
    return Label{rows_ ? "Limit" : "Offset", {{"", std::to_string(rows_.value_or(offset_))}}};
  }

 private:
  static constexpr int64_t kAll = std::numeric_limits<int64_t>::max();

  int64_t offset_;
  std::optional<int64_t> rows_;
};

class DistinctPlan final : public Plan {
 public:
  DistinctPlan(const PlanPtr& input, std::vector<expr::Bound> keys)
      : Plan(WithoutDropped(input->output()), {input}), keys_(std::move(keys)) {}

  std::vector<Demand> Ask(const Demand& demand) const override {
    Demand asked{demand.wanted};
    asked.wanted.resize(input().output().size());
    for (const expr::Bound& key : keys_) expr::MarkColumns(key, &asked.wanted);
    return {std::move(asked)};
  }

  Status Produce(const Step& step) const override {
    ARROW_ASSIGN_OR_RAISE(KeyNumbers numbers, KeyNumbers::Make(keys_));
    std::vector<bool> seen;
    const auto keep_new = [&](const Batch& batch, const std::vector<ArrayPtr>& keys) {
      ARROW_ASSIGN_OR_RAISE(const std::vector<int64_t> found, numbers.Add(keys, batch.rows));
      seen.resize(numbers.size());
      std::vector<int64_t> rows;
      for (int64_t row = 0; row < batch.rows; ++row) {
        if (!seen[found[row]]) rows.push_back(row);
        seen[found[row]] = true;
      }
      if (std::ssize(rows) == batch.rows) return step.Deliver(batch);
      ARROW_ASSIGN_OR_RAISE(const ArrayPtr indices, ToIndices(std::move(rows)));
      ARROW_ASSIGN_OR_RAISE(Batch kept, Take(batch, indices));
      return step.Deliver(std::move(kept));
    };
    return step.Pull(0, [&](Batch batch) -> Result<Turn> {
      ARROW_ASSIGN_OR_RAISE(std::vector<ArrayPtr> keys, EvaluateKeys(keys_, batch, step.moment()));
      // As in Spark, -0.0 comes out as the 0.0 that it equals.
      for (size_t i = 0; i < keys.size(); ++i) {
        if (!expr::IsFloating(*keys_[i].type)) continue;
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr values, FromKeys(keys[i], keys_[i].type));
        batch.columns[*keys_[i].column] = {values};
      }
      return [&keep_new, rows = Only(std::move(batch), step.demand().wanted),
              keys = std::move(keys)] { return keep_new(rows, keys); };
    });
  }

  Result<Label> Describe(const Demand& /*demand*/) const override {
    std::vector<std::string> names;
    names.reserve(keys_.size());
    for (const expr::Bound& key : keys_) {
      names.push_back(output().attributes[*key.column].field->name());
    }
    return Label{"Deduplicate", {{"", Bracketed(names)}}};
  }

 private:
  static Output WithoutDropped(Output output) {
    output.attributes.resize(output.kept());
    output.dropped = 0;
    return output;
  }

  std::vector<expr::Bound> keys_;
};

class NumberPlan final : public StreamingPlan {
 public:
  using StreamingPlan::StreamingPlan;

  std::vector<Demand> Ask(const Demand& demand) const override {
    return {{.wanted = {demand.wanted.begin() + 1, demand.wanted.end()}, .limit = demand.limit}};
  }

  Status Produce(const Step& step) const override {
    int64_t next = 0;
    return step.Pull(0, InTurn([&](Batch batch) {
                       const ArrayPtr ids =
                           step.demand().wanted[0] ? Sequence(next, 1, batch.rows) : nullptr;
                       batch.columns.insert(batch.columns.begin(), {ids});
                       next += batch.rows;
                       return step.Deliver(std::move(batch));
                     }));
  }

  Result<Label> Describe(const Demand& /*demand*/) const override { return Label{"NumberRows"}; }
};

class SpreadPlan final : public Plan {
 public:
  SpreadPlan(const PlanPtr& input, sink::FileCount files)
      : Plan(input->output(), {input}), files_(files) {}

  std::vector<Demand> Ask(const Demand& demand) const override { return {demand}; }

  Status Produce(const Step& step) const override {
    return step.Pull(0, [&](Batch batch) { return step.Pass(std::move(batch)); });
  }

  Result<Label> Describe(const Demand& /*demand*/) const override {
    if (files_.at_most) return Label{"Coalesce", {{"", std::to_string(*files_.at_most)}}};
    if (files_.exactly) return Label{"Repartition", {{"", std::to_string(*files_.exactly)}}};
    return Label{"Repartition"};
  }

  sink::FileCount Files() const override { return files_; }

 private:
  sink::FileCount files_;
};

}  // namespace

Result<PlanPtr> Filter(const PlanPtr& input, const Expr& condition, const Settings& settings) {
  Expr test = condition;
  ARROW_ASSIGN_OR_RAISE(const PlanPtr rows, NumberFor(input, {&test, 1}));
  ARROW_ASSIGN_OR_RAISE(expr::Bound bound,
                        BindWidely(test, rows->output(), settings, expr::BindCondition));
  return std::make_shared<FilterPlan>(rows, std::move(bound), condition);
}

Result<PlanPtr> Limit(const PlanPtr& input, int64_t offset, std::optional<int64_t> rows) {
  if (offset < 0 || rows.value_or(0) < 0) {
    return UsageError("INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE",
                      fmt::format("A number of rows cannot be {}.", rows.value_or(offset)));
  }
  return std::make_shared<LimitPlan>(input, offset, rows);
}

Result<PlanPtr> Distinct(const PlanPtr& input, const std::vector<int>& columns) {
  std::vector<expr::Bound> keys;
  for (const int column : columns) {
    Item item = KeepColumn(input->output(), column);
    ARROW_RETURN_NOT_OK(CheckComparable(*item.bound.type, item.attribute.field->name(),
                                        "UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE"));
    keys.push_back(std::move(item.bound));
  }
  return std::make_shared<DistinctPlan>(input, std::move(keys));
}

PlanPtr Number(const PlanPtr& input) {
  Output output = input->output();
  output.attributes.insert(output.attributes.begin(),
                           NewAttribute(arrow::field("_row_id", arrow::int64(), false), true));
  return std::make_shared<NumberPlan>(std::move(output), input);
}

PlanPtr Spread(const PlanPtr& input, sink::FileCount files) {
  return std::make_shared<SpreadPlan>(input, files);
}

}  // namespace ingate::frame
