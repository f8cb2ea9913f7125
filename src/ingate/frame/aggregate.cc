#include <algorithm>
#include <map>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/function.h"
#include "ingate/frame/aggregate_functions.h"
#include "ingate/frame/batches.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/rewrite.h"
#include "ingate/frame/step.h"
#include "ingate/record/modes.h"

namespace ingate::frame {
namespace {

// The output has the keys and then the aggregates.
struct Grouping {
  Output output;
  std::vector<expr::Bound> keys;
  std::vector<Expr> written_keys;
  std::vector<Aggregation> aggregations;
  std::vector<Expr> written_aggregations;
};

class AggregatePlan final : public Plan {
 public:
  AggregatePlan(const PlanPtr& input, Grouping grouping)
      : Plan(grouping.output, {input}), grouping_(std::move(grouping)) {}

  std::vector<Demand> Ask(const Demand& demand) const override {
    Demand asked{std::vector<bool>(input().output().size())};
    for (const expr::Bound& key : grouping_.keys) expr::MarkColumns(key, &asked.wanted);
    for (const Measure* measure : MeasuresFor(demand)) {
      expr::MarkColumns(measure->input, &asked.wanted);
    }
    return {std::move(asked)};
  }

  Status Produce(const Step& step) const override {
    const std::vector<const Measure*> measures = MeasuresFor(step.demand());
    ARROW_ASSIGN_OR_RAISE(const std::vector<ArrayPtr> nulls, RowOfNulls(measures));
    std::vector<TypePtr> types;
    types.reserve(nulls.size());
    for (const ArrayPtr& column : nulls) types.push_back(column->type);
    std::vector<Reducer> reducers;
    reducers.reserve(measures.size());
    for (const Measure* measure : measures) reducers.push_back(measure->reducer);

    const auto produce = [&](const FeedRows& feed) {
      bool has_rows = false;
      ARROW_RETURN_NOT_OK(step.Pull(0, [&](const Batch& batch) -> Result<Turn> {
        ARROW_ASSIGN_OR_RAISE(auto columns, Evaluate(measures, batch, step.moment()));
        return [&, columns = std::move(columns)] {
          has_rows = true;
          return feed(columns);
        };
      }));
      // Without keys there is one group even of no rows, and every measure passes over nulls.
      return has_rows || !grouping_.keys.empty() ? Status::OK() : feed(nulls);
    };
    ARROW_ASSIGN_OR_RAISE(const std::vector<Batch> groups, Group(types, reducers, produce));
    return step.Emit(groups.size(), [&](size_t i) { return Finish(groups[i], step.demand()); });
  }

  Result<Label> Describe(const Demand& /*demand*/) const override {
    Label label{"HashAggregate",
                {{"Keys", BracketedSql(grouping_.written_keys)},
                 {"Functions", BracketedSql(grouping_.written_aggregations)}}};
    if (grouping_.keys.empty()) label.rows = 1;
    return label;
  }

 private:
  std::vector<const Measure*> MeasuresFor(const Demand& demand) const {
    std::vector<const Measure*> measures;
    for (size_t i = 0; i < grouping_.aggregations.size(); ++i) {
      if (!demand.wanted[grouping_.keys.size() + i]) continue;
      for (const Measure& measure : grouping_.aggregations[i].measures)
        measures.push_back(&measure);
    }
    return measures;
  }

  // Acero's grouped aggregates need a key.
  std::span<const expr::Bound> keys() const {
    static const expr::Bound kSame = expr::ConstantOf(0);
    return grouping_.keys.empty() ? std::span(&kSame, 1) : std::span(grouping_.keys);
  }

  static Result<ArrayPtr> Prepared(const Measure& measure, const ArrayPtr& values) {
    return measure.prepare ? measure.prepare(values) : values;
  }

  Result<std::vector<ArrayPtr>> RowOfNulls(std::span<const Measure* const> measures) const {
    std::vector<ArrayPtr> columns;
    for (const expr::Bound& key : keys()) {
      ARROW_ASSIGN_OR_RAISE(const Column null, NullColumn(KeyType(key.type)));
      columns.push_back(null.data);
    }
    for (const Measure* measure : measures) {
      ARROW_ASSIGN_OR_RAISE(const Column null, NullColumn(measure->input.type));
      ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), Prepared(*measure, null.data));
    }
    return columns;
  }

  Result<std::vector<ArrayPtr>> Evaluate(std::span<const Measure* const> measures,
                                         const Batch& batch, const expr::Moment& moment) const {
    ARROW_ASSIGN_OR_RAISE(std::vector<ArrayPtr> columns, EvaluateKeys(keys(), batch, moment));
    for (const Measure* measure : measures) {
      ARROW_ASSIGN_OR_RAISE(const auto values, EvaluateAll({&measure->input, 1}, batch, moment));
      ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), Prepared(*measure, values[0]));
    }
    return columns;
  }

  Result<Batch> Finish(const Batch& groups, const Demand& demand) const {
    Batch out{groups.rows, std::vector<Column>(output().size())};
    const size_t key_count = grouping_.keys.size();
    size_t next = keys().size();
    for (size_t i = 0; i < out.columns.size(); ++i) {
      if (!demand.wanted[i]) continue;
      if (i < key_count) {
        ARROW_ASSIGN_OR_RAISE(out.columns[i].data,
                              FromKeys(groups.columns[i].data, grouping_.keys[i].type));
        continue;
      }
      const Aggregation& aggregation = grouping_.aggregations[i - key_count];
      std::vector<ArrayPtr> results(aggregation.measures.size());
      for (ArrayPtr& result : results) result = groups.columns[next++].data;
      ARROW_ASSIGN_OR_RAISE(out.columns[i].data, aggregation.finish(results));
    }
    return out;
  }

  Grouping grouping_;
};

// Splits the results into what the grouping computes and what a projection makes of that.
class Analysis {
 public:
  Analysis(const Output& input, const Settings& settings) : input_(input), settings_(settings) {}

  Grouping& grouping() { return grouping_; }

  Status AddKey(const Expr& key) {
    if (Holds(key, IsAggregate)) {
      return UsageError("GROUP_BY_AGGREGATE",
                        fmt::format("Rows cannot be grouped by {}.", Printable(ToSql(key))));
    }
    ARROW_ASSIGN_OR_RAISE(const Expr resolved, ResolveOrigin(key, input_));
    ARROW_ASSIGN_OR_RAISE(Item item, BindItem(resolved, input_.Scope(settings_)));
    ARROW_RETURN_NOT_OK(CheckComparable(*item.bound.type, ColumnName(key),
                                        "GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE"));
    known_.emplace(Identity(key->kind == Expr::Kind::kAlias ? key->args[0] : key),
                   Refer(item.attribute));
    grouping_.output.attributes.push_back(std::move(item.attribute));
    grouping_.keys.push_back(std::move(item.bound));
    grouping_.written_keys.push_back(key);
    return Status::OK();
  }

  /// The result in terms of the grouping's output.
  Result<Expr> Split(const Expr& result) {
    ARROW_ASSIGN_OR_RAISE(const Expr named, Rewrite(result, [](const Expr& part) -> Rewritten {
                            return IsAggregate(part) ? std::optional(AsNamed(part)) : std::nullopt;
                          }));
    ARROW_ASSIGN_OR_RAISE(const Expr split,
                          Rewrite(result, [&](const Expr& part) { return Replace(part); }));
    return result->kind == Expr::Kind::kAlias || IsGenerator(result)
               ? split
               : split.Alias(expr::ColumnName(named, input_.Scope(settings_)));
  }

 private:
  // Equal for two spellings of one expression.
  std::string Identity(const Expr& expr) const {
    const auto numbered = [&](const Expr& part) -> Rewritten {
      if (part->kind != Expr::Kind::kName && part->kind != Expr::Kind::kAttribute)
        return std::nullopt;
      const Result<expr::Bound> bound = expr::Bind(part, input_.Scope(settings_));
      return bound.ok() && bound->column ? Expr::Attribute(0, fmt::format("#{}", *bound->column))
                                         : part;
    };
    return ToSql(*Rewrite(expr, numbered));
  }

  Rewritten Replace(const Expr& part) {
    if (part->kind == Expr::Kind::kAlias) return std::nullopt;
    const std::string identity = Identity(part);
    if (const auto known = known_.find(identity); known != known_.end()) return known->second;
    if (!IsAggregate(part)) return std::nullopt;
    ARROW_ASSIGN_OR_RAISE(Expr added, AddAggregate(part));
    known_.emplace(identity, added);
    return added;
  }

  Result<Expr> AddAggregate(const Expr& written) {
    const std::vector<Expr>& args = written->args;
    if (std::ranges::any_of(args, [](const Expr& arg) { return Holds(arg, IsAggregate); })) {
      return UsageError("NESTED_AGGREGATE_FUNCTION",
                        fmt::format("{} holds another aggregate. Compute that one first.",
                                    Printable(ToSql(written))));
    }
    const bool counts_rows = written->name == "count" && !written->distinct && args.size() == 1 &&
                             args[0]->kind == Expr::Kind::kStar && args[0]->path.empty();
    ARROW_ASSIGN_OR_RAISE(
        std::vector<Expr> expanded,
        counts_rows ? std::vector{Integer(1)} : ExpandStars(args, input_.Scope(settings_)));
    const Expr call = written.WithArgs(std::move(expanded));
    ARROW_ASSIGN_OR_RAISE(std::vector<expr::Bound> bound, BindAll(call->args, input_, settings_));
    ARROW_ASSIGN_OR_RAISE(Aggregation aggregation,
                          BindAggregate(call, std::move(bound), settings_));
    grouping_.output.attributes.push_back(NewAttribute(
        arrow::field(ColumnName(AsNamed(call)), aggregation.type, aggregation.nullable)));
    grouping_.aggregations.push_back(std::move(aggregation));
    grouping_.written_aggregations.push_back(call);
    return Refer(grouping_.output.attributes.back());
  }

  const Output& input_;
  const Settings& settings_;
  Grouping grouping_;
  std::map<std::string, Expr> known_;
};

// Finds a column of the input that is neither a key nor within an aggregate. A name that the input
// lacks may be one of the `aliases` of earlier results.
Status CheckGrouped(const Expr& split, const Output& input, const Output& grouped,
                    const Names& aliases, const Settings& settings, bool has_keys) {
  const auto check = [&](const Expr& part) -> Rewritten {
    const bool is_column = part->kind == Expr::Kind::kName || part->kind == Expr::Kind::kAttribute;
    if (!is_column || expr::Bind(part, grouped.Scope(settings)).ok()) return std::nullopt;
    const Status found = expr::Bind(part, input.Scope(settings)).status();
    const auto names_part = [&](const std::string& alias) {
      return !part->path.empty() && settings.SameName(alias, part->path[0]);
    };
    if (!found.ok() && std::ranges::any_of(aliases, names_part)) return std::nullopt;
    ARROW_RETURN_NOT_OK(found);
    return UsageError(has_keys ? "MISSING_AGGREGATION" : "MISSING_GROUP_BY",
                      fmt::format("{} has several values in a group. Group by it, or put it in an "
                                  "aggregate such as first.",
                                  Printable(ToSql(part))));
  };
  return Rewrite(split, check).status();
}

}  // namespace

Result<PlanPtr> Aggregate(const PlanPtr& input, const std::vector<Expr>& keys,
                          const std::vector<Expr>& results, const Settings& settings) {
  Analysis analysis(input->output(), settings);
  ARROW_ASSIGN_OR_RAISE(const std::vector<Expr> all_keys,
                        ExpandStars(keys, input->output().Scope(settings)));
  std::vector<Choice> choices;
  for (const Expr& key : all_keys) {
    ARROW_RETURN_NOT_OK(analysis.AddKey(key));
    choices.push_back({.column = static_cast<int>(choices.size())});
  }
  Names aliases;
  for (const Expr& result : results) {
    ARROW_ASSIGN_OR_RAISE(const Expr split, analysis.Split(result));
    ARROW_RETURN_NOT_OK(CheckGrouped(split, input->output(), analysis.grouping().output, aliases,
                                     settings, !keys.empty()));
    choices.push_back({split});
    if (result->kind == Expr::Kind::kAlias) aliases.push_back(result->path[0]);
  }
  return Select(std::make_shared<AggregatePlan>(input, std::move(analysis.grouping())), choices,
                settings);
}

}  // namespace ingate::frame
