#include "ingate/frame/aggregate_functions.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/compute/api_aggregate.h>
#include <arrow/util/bit_util.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/function.h"
#include "ingate/expr/rows.h"
#include "ingate/frame/batches.h"
#include "ingate/frame/exact_sums.h"
#include "ingate/frame/rewrite.h"
#include "ingate/frame/variance.h"

namespace ingate::frame {
namespace {

namespace compute = arrow::compute;
using expr::Bound;
using expr::Call;
using Results = std::span<const ArrayPtr>;

Result<ArrayPtr> AsIs(Results results) { return results[0]; }

Measure Keyed(Reducer reducer, Bound input, KeyUse use = KeyUse::kCarry) {
  return {std::move(reducer), std::move(input),
          [use](const ArrayPtr& values) { return ToKeys(values, use); }};
}

Result<Bound> Invoke(const Call& call, std::string name, Bound argument) {
  return call.Invoke(std::move(name), {std::move(argument)});
}

// A struct of the values, or null where `present` is false.
Result<Bound> StructWhere(const Call& call, Bound present, std::vector<Bound> values) {
  std::vector<Bound> fields;
  for (Bound& value : values) {
    fields.push_back(expr::ConstantOf(std::to_string(fields.size())));
    fields.push_back(std::move(value));
  }
  ARROW_ASSIGN_OR_RAISE(Bound all, call.Invoke("named_struct", std::move(fields)));
  return call.Invoke("when", {std::move(present), std::move(all)});
}

Status ExpectOrdered(const Call& call, size_t index) {
  return CheckComparable(*call.type(index), ToSql(call.expr()->args[index]),
                         "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE");
}

// Spark's flags and fractions are constants.
template <typename T>
Result<T> ConstantAt(Call& call, size_t index, const TypePtr& type, T absent) {
  if (index >= call.size()) return absent;
  ARROW_RETURN_NOT_OK(call.Cast(index, type));
  const ArrayPtr& value = call.args[index].constant;
  if (!value || value->IsNull(0)) return call.WrongType(index, "a constant");
  return expr::Reader<T>({value, true})[0];
}

Aggregation Counting(Measure measure) {
  return {arrow::int64(), false, {std::move(measure)}, AsIs};
}

// A row counts if none of its values is null.
Result<Aggregation> Count(Call& call, bool distinct) {
  Bound counted = call.args[0];
  if (call.size() > 1) {
    ARROW_ASSIGN_OR_RAISE(Bound present, Invoke(call, "isnotnull", call.args[0]));
    for (const Bound& arg : std::span(call.args).subspan(1)) {
      ARROW_ASSIGN_OR_RAISE(Bound also, Invoke(call, "isnotnull", arg));
      ARROW_ASSIGN_OR_RAISE(present, call.Invoke("and", {std::move(present), std::move(also)}));
    }
    ARROW_ASSIGN_OR_RAISE(counted, StructWhere(call, std::move(present), call.args));
  }
  if (!distinct) return Counting({{"hash_count"}, std::move(counted)});
  ARROW_RETURN_NOT_OK(ExpectOrdered(call, 0));
  return Counting(Keyed({"hash_count_distinct"}, std::move(counted), KeyUse::kCompare));
}

Result<Aggregation> CountIf(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({expr::kBoolean}));
  ARROW_ASSIGN_OR_RAISE(Bound one, call.Invoke("when", {call.args[0], expr::ConstantOf(1)}));
  return Counting({{"hash_count"}, std::move(one)});
}

// Picks one of the values.
Aggregation Picking(Reducer reducer, Bound input) {
  const TypePtr type = input.type;
  return {type, true, {Keyed(std::move(reducer), std::move(input))}, [type](Results results) {
            return FromKeys(results[0], type);
          }};
}

// Picks one of the structs, and gives its last field.
Aggregation PickingField(Reducer reducer, Bound input) {
  Aggregation whole = Picking(std::move(reducer), std::move(input));
  const int last = whole.type->num_fields() - 1;
  whole.type = whole.type->field(last)->type();
  whole.finish = [pick = whole.finish, last](Results results) -> Result<ArrayPtr> {
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr picked, pick(results));
    return expr::FieldOf(picked, last);
  };
  return whole;
}

Result<Aggregation> Extreme(Call& call, const char* function) {
  ARROW_RETURN_NOT_OK(ExpectOrdered(call, 0));
  return Picking({function}, call.args[0]);
}

Result<Aggregation> ExtremeBy(Call& call, const char* function) {
  ARROW_RETURN_NOT_OK(ExpectOrdered(call, 1));
  ARROW_ASSIGN_OR_RAISE(Bound present, Invoke(call, "isnotnull", call.args[1]));
  ARROW_ASSIGN_OR_RAISE(Bound pair,
                        StructWhere(call, std::move(present), {call.args[1], call.args[0]}));
  return PickingField({function}, std::move(pair));
}

// The value goes in a struct, which is null only where the row is to be passed over.
Result<Aggregation> AtEnd(Call& call, const char* function) {
  ARROW_ASSIGN_OR_RAISE(const bool ignore_nulls, ConstantAt(call, 1, arrow::boolean(), false));
  ARROW_ASSIGN_OR_RAISE(
      Bound present, Invoke(call, "isnotnull", ignore_nulls ? call.args[0] : expr::ConstantOf(1)));
  ARROW_ASSIGN_OR_RAISE(Bound boxed, StructWhere(call, std::move(present), {call.args[0]}));
  return PickingField({function}, std::move(boxed));
}

// Acero's lists of keys, without their nulls, as lists of values.
Result<ArrayPtr> ToLists(const arrow::ArrayData& lists, const TypePtr& type) {
  const auto* bounds = lists.GetValues<int32_t>(1);
  std::vector<int32_t> offsets = {0};
  std::vector<int64_t> kept;
  for (int64_t group = 0; group < lists.length; ++group) {
    for (int32_t i = bounds[group]; i < bounds[group + 1]; ++i) {
      if (lists.child_data[0]->IsValid(i)) kept.push_back(i);
    }
    offsets.push_back(static_cast<int32_t>(kept.size()));
  }
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr indices, ToIndices(std::move(kept)));
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr keys, Take(lists.child_data[0], indices));
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr values, FromKeys(keys, type->field(0)->type()));
  return arrow::ArrayData::Make(
      type, lists.length, {nullptr, arrow::Buffer::FromVector(std::move(offsets))}, {values}, 0);
}

Result<Aggregation> Collect(Call& call, bool distinct) {
  if (distinct) ARROW_RETURN_NOT_OK(ExpectOrdered(call, 0));
  const TypePtr type = arrow::list(arrow::field("element", call.type(0), false));
  return Aggregation{type,
                     false,
                     {distinct ? Keyed({"hash_distinct"}, call.args[0], KeyUse::kCompare)
                               : Keyed({"hash_list"}, call.args[0])},
                     [type](Results results) { return ToLists(*results[0], type); }};
}

// Interpolates between the two nearest values.
double Quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values, [](double a, double b) { return !std::isnan(a) && !(a >= b); });
  const double place = fraction * static_cast<double>(values.size() - 1);
  const double below = values[static_cast<size_t>(std::floor(place))];
  const double above = values[static_cast<size_t>(std::ceil(place))];
  if (below == above) return below;
  return (std::ceil(place) - place) * below + (place - std::floor(place)) * above;
}

Result<Aggregation> Percentile(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({expr::kDouble}));
  ARROW_ASSIGN_OR_RAISE(const double fraction, ConstantAt(call, 1, arrow::float64(), 0.5));
  if (!(fraction >= 0 && fraction <= 1)) {
    return call.Mismatch("VALUE_OUT_OF_RANGE", "The percentage must be from 0 to 1.");
  }
  ARROW_ASSIGN_OR_RAISE(Aggregation all, Collect(call, call.expr()->distinct));
  all.type = arrow::float64();
  all.nullable = true;
  all.finish = [collect = all.finish, fraction](Results results) -> Result<ArrayPtr> {
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr lists, collect(results));
    const Column column{lists};
    return expr::MapRows({lists->length, {&column, 1}, arrow::float64(), {}},
                         [fraction](expr::Cell list) -> std::optional<double> {
                           const auto* ends = list.data->GetValues<int32_t>(1) + list.index;
                           if (ends[0] == ends[1]) return std::nullopt;
                           const auto* values = list.data->child_data[0]->GetValues<double>(1);
                           return Quantile({values + ends[0], values + ends[1]}, fraction);
                         });
  };
  return all;
}

Result<Aggregation> Spread(Call& call, int degrees_of_freedom, bool take_root) {
  ARROW_RETURN_NOT_OK(call.Expect({expr::kDouble}));
  ARROW_ASSIGN_OR_RAISE(const Reducer reducer, Variance(degrees_of_freedom, take_root));
  return Aggregation{arrow::float64(), true, {{reducer, call.args[0]}}, AsIs};
}

Result<Aggregation> Logical(Call& call, const char* function) {
  ARROW_RETURN_NOT_OK(call.Expect({expr::kBoolean}));
  return Aggregation{arrow::boolean(), true, {{{function}, call.args[0]}}, AsIs};
}

struct Entry {
  std::string_view signature;
  Result<Aggregation> (*bind)(Call&);
  /// Whether DISTINCT changes nothing for it, or `bind` sees to it.
  bool takes_distinct = false;

  std::string_view name() const { return signature.substr(0, signature.find('(')); }
};

constexpr Entry kAggregates[] = {
    {"any_value(col, ignoreNulls?)", [](Call& c) { return AtEnd(c, "hash_first"); }},
    {"approx_count_distinct(col, rsd?)",
     [](Call& c) {
       c.args.resize(1);
       return Count(c, true);
     }},
    {"array_agg(col)", [](Call& c) { return Collect(c, c.expr()->distinct); }, true},
    {"avg(col)", [](Call& c) { return Mean(c, c.settings().ansi); }},
    {"bool_and(col)", [](Call& c) { return Logical(c, "hash_all"); }, true},
    {"bool_or(col)", [](Call& c) { return Logical(c, "hash_any"); }, true},
    {"collect_list(col)", [](Call& c) { return Collect(c, c.expr()->distinct); }, true},
    {"collect_set(col)", [](Call& c) { return Collect(c, true); }, true},
    {"count(col, *cols)", [](Call& c) { return Count(c, c.expr()->distinct); }, true},
    {"count_if(col)", CountIf},
    {"every(col)", [](Call& c) { return Logical(c, "hash_all"); }, true},
    {"first(col, ignorenulls?)", [](Call& c) { return AtEnd(c, "hash_first"); }},
    {"first_value(col, ignoreNulls?)", [](Call& c) { return AtEnd(c, "hash_first"); }},
    {"last(col, ignorenulls?)", [](Call& c) { return AtEnd(c, "hash_last"); }},
    {"last_value(col, ignoreNulls?)", [](Call& c) { return AtEnd(c, "hash_last"); }},
    {"max(col)", [](Call& c) { return Extreme(c, "hash_max"); }, true},
    {"max_by(col, ord)", [](Call& c) { return ExtremeBy(c, "hash_max"); }, true},
    {"mean(col)", [](Call& c) { return Mean(c, c.settings().ansi); }},
    {"median(col)", Percentile, true},
    {"min(col)", [](Call& c) { return Extreme(c, "hash_min"); }, true},
    {"min_by(col, ord)", [](Call& c) { return ExtremeBy(c, "hash_min"); }, true},
    {"percentile(col, percentage)", Percentile, true},
    {"some(col)", [](Call& c) { return Logical(c, "hash_any"); }, true},
    {"std(col)", [](Call& c) { return Spread(c, 1, true); }},
    {"stddev(col)", [](Call& c) { return Spread(c, 1, true); }},
    {"stddev_pop(col)", [](Call& c) { return Spread(c, 0, true); }},
    {"stddev_samp(col)", [](Call& c) { return Spread(c, 1, true); }},
    {"sum(col)",
     [](Call& c) { return Sum(c, c.settings().ansi ? OnOverflow::kFail : OnOverflow::kWrap); }},
    {"try_avg(col)", [](Call& c) { return Mean(c, false); }},
    {"try_sum(col)", [](Call& c) { return Sum(c, OnOverflow::kNull); }},
    {"var_pop(col)", [](Call& c) { return Spread(c, 0, false); }},
    {"var_samp(col)", [](Call& c) { return Spread(c, 1, false); }},
    {"variance(col)", [](Call& c) { return Spread(c, 1, false); }},
};

const Entry* Find(const Expr& expr) {
  if (expr->kind != Expr::Kind::kCall) return nullptr;
  const auto* found = std::ranges::find(kAggregates, expr->name, &Entry::name);
  return found == std::end(kAggregates) ? nullptr : found;
}

Status CheckCount(const Entry& entry, const Call& call) {
  const auto count = [&](char c) {
    return static_cast<size_t>(std::ranges::count(entry.signature, c));
  };
  const size_t most = count('*') > 0 ? SIZE_MAX : count(',') + 1;
  const size_t least = count(',') + 1 - count('?') - count('*');
  if (call.size() >= least && call.size() <= most) return Status::OK();
  return call.WrongCount(least == most ? std::to_string(least) : fmt::format("at least {}", least));
}

// Reduces each group's distinct values, which Acero gives as lists with their nulls.
Result<ArrayPtr> FinishDistinct(const Aggregation& plain, const arrow::ArrayData& lists) {
  const auto* bounds = lists.GetValues<int32_t>(1);
  std::vector<int64_t> owners;
  for (int64_t group = 0; group < lists.length; ++group) {
    owners.insert(owners.end(), bounds[group + 1] - bounds[group], group);
  }
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr values,
                        FromKeys(lists.child_data[0]->Slice(bounds[0], std::ssize(owners)),
                                 plain.measures[0].input.type));
  std::vector<ArrayPtr> columns(1);
  ARROW_ASSIGN_OR_RAISE(columns[0], ToIndices(std::move(owners)));
  std::vector<TypePtr> types = {arrow::int64()};
  std::vector<Reducer> reducers;
  for (const Measure& measure : plain.measures) {
    ARROW_ASSIGN_OR_RAISE(columns.emplace_back(),
                          measure.prepare ? measure.prepare(values) : values);
    types.push_back(columns.back()->type);
    reducers.push_back(measure.reducer);
  }
  ARROW_ASSIGN_OR_RAISE(
      const std::vector<Batch> reduced,
      Group(types, reducers, [&](const FeedRows& feed) { return feed(columns); }));
  RowStore store;
  std::vector<int64_t> order(lists.length);
  for (const Batch& batch : reduced) {
    const auto* groups = batch.columns[0].data->GetValues<int64_t>(1);
    for (int64_t row = 0; row < batch.rows; ++row) order[groups[row]] = store.rows() + row;
    store.Append(batch);
  }
  ARROW_RETURN_NOT_OK(store.Seal());
  ARROW_ASSIGN_OR_RAISE(const Batch ordered, store.Gather(std::move(order)));
  std::vector<ArrayPtr> results;
  for (const Column& column : std::span(ordered.columns).subspan(1)) results.push_back(column.data);
  return plain.finish(results);
}

}  // namespace

bool IsAggregate(const Expr& expr) { return Find(expr) != nullptr; }

std::vector<std::string> AggregateSignatures() {
  std::vector<std::string> signatures;
  for (const Entry& entry : kAggregates) signatures.emplace_back(entry.signature);
  return signatures;
}

Expr AsNamed(const Expr& aggregate) {
  Expr::Node node = *aggregate;
  if (node.name == "mean") node.name = "avg";
  if (node.name == "percentile") node.args.push_back(Integer(1));
  if (Find(aggregate)->signature.ends_with("?)") && node.args.size() > 1) node.args.pop_back();
  return Expr(std::move(node));
}

Result<Aggregation> BindAggregate(const Expr& aggregate, std::vector<Bound> args,
                                  const Settings& settings) {
  const Entry& entry = *Find(aggregate);
  Call call(aggregate, aggregate->name, std::move(args), settings);
  ARROW_RETURN_NOT_OK(CheckCount(entry, call));
  ARROW_ASSIGN_OR_RAISE(Aggregation plain, entry.bind(call));
  if (!aggregate->distinct || entry.takes_distinct) return plain;
  if (!expr::IsNumeric(*plain.measures[0].input.type) || aggregate->name == "count_if") {
    return UsageError("UNSUPPORTED_FEATURE",
                      fmt::format("{} does not take DISTINCT.", Printable(aggregate->name)));
  }
  const auto with_null = std::make_shared<compute::CountOptions>(compute::CountOptions::ALL);
  return Aggregation{
      plain.type,
      true,
      {Keyed({"hash_distinct", with_null}, plain.measures[0].input, KeyUse::kCompare)},
      [plain](Results results) { return FinishDistinct(plain, *results[0]); }};
}

}  // namespace ingate::frame
