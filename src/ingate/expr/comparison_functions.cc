// Comparisons, IN, BETWEEN, tests for null and NaN, greatest and least.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/compute/api_scalar.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/arithmetic.h"
#include "ingate/expr/coercion.h"
#include "ingate/expr/columns.h"
#include "ingate/expr/evaluate.h"
#include "ingate/expr/ordering.h"
#include "ingate/schema/schema.h"

namespace ingate::expr {
namespace {

constexpr Traits kNeverNull{.nullable = false, .can_fail = false};

struct Comparison {
  std::string_view name;
  const char* arrow;
  /// Whether it holds if the left is below, equal to or above the right.
  std::array<bool, 3> holds;
};

constexpr auto kComparisons = std::to_array<Comparison>({
    {"=", "equal", {false, true, false}},
    {"!=", "not_equal", {true, false, true}},
    {"<", "less", {true, false, false}},
    {"<=", "less_equal", {true, true, false}},
    {">", "greater", {false, false, true}},
    {">=", "greater_equal", {false, true, true}},
});

const Comparison& ComparisonOf(std::string_view name) {
  return *std::ranges::find(kComparisons, name, &Comparison::name);
}

template <typename T>
bool HasNan(const Column& column) {
  const std::span values(column.data->GetValues<T>(1), column.data->length);
  int nans = 0;  // With no early exit, the loop takes a vector at a time.
  for (const T value : values) nans |= static_cast<int>(std::isnan(value));
  return nans != 0;
}

// Arrow's comparisons are Spark's, but for NaN and nested values.
Result<ArrayPtr> CompareColumns(const Comparison& comparison, const Column& a, const Column& b,
                                int64_t rows) {
  const arrow::DataType& type = *a.data->type;
  const std::array args = {a, b};
  const bool has_nan = IsFloating(type) && VisitFloating(type, [&]<typename T>(T) {
                         return HasNan<T>(a) || HasNan<T>(b);
                       });
  if (!has_nan && !IsNested(type) && !IsVoid(type) && type.id() != arrow::Type::INTERVAL_MONTHS) {
    return CallArrow(comparison.arrow, args, rows);
  }
  return MapRows({rows, args, arrow::boolean(), {}},
                 [holds = comparison.holds](Cell x, Cell y) { return holds[Compare(x, y) + 1]; });
}

Status NeedOrder(const Call& call) {
  if (IsOrdered(*call.type(0))) return Status::OK();
  return call.Mismatch("INVALID_ORDERING_TYPE",
                       fmt::format("Values of {} cannot be compared, as a MAP has no order.",
                                   Printable(ToDdl(*call.type(0)), 200)));
}

Status MatchSides(Call& call, bool equality) {
  for (size_t i = 0; i < 2 && equality && !call.settings().ansi; ++i) {
    if (call.type(i)->id() == arrow::Type::BOOL && IsNumeric(*call.type(1 - i))) {
      ARROW_RETURN_NOT_OK(call.Cast(i, call.type(1 - i)));
    }
  }
  ARROW_RETURN_NOT_OK(MatchDecimals(call));
  if (!IsSameShape(*call.type(0), *call.type(1))) {
    const TypePtr type = OperandType(call.type(0), call.type(1), call.settings());
    if (!type) return WrongOperands(call);
    ARROW_RETURN_NOT_OK(call.Cast(0, type));
    ARROW_RETURN_NOT_OK(call.Cast(1, type));
  }
  return NeedOrder(call);
}

Result<Bound> BindComparison(Call& call) {
  const Comparison& comparison = ComparisonOf(call.name());
  ARROW_RETURN_NOT_OK(MatchSides(call, comparison.holds[0] == comparison.holds[2]));
  const auto compare = [&comparison](const Input& input) {
    return CompareColumns(comparison, input.args[0], input.args[1], input.rows);
  };
  return call.Returns(arrow::boolean(), compare, {.can_fail = false});
}

Result<Bound> BindNullSafeEqual(Call& call) {
  ARROW_RETURN_NOT_OK(MatchSides(call, true));
  const auto compare = [](const Input& input) -> Result<ArrayPtr> {
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr equal, CompareColumns(ComparisonOf("="), input.args[0],
                                                               input.args[1], input.rows));
    Mask same = ~(Mask::Valid(input.args[0], input.rows) |= Mask::Valid(input.args[1], input.rows));
    return (same |= Mask::Where({equal}, input.rows, true)).ToArray();
  };
  return call.Returns(arrow::boolean(), compare, kNeverNull);
}

Result<Bound> BindBetween(Call& call) {
  std::vector<Bound> sides(2);
  ARROW_ASSIGN_OR_RAISE(sides[0], call.Invoke(">=", {call.args[0], call.args[1]}));
  ARROW_ASSIGN_OR_RAISE(sides[1], call.Invoke("<=", {call.args[0], call.args[2]}));
  return call.Invoke("and", std::move(sides));
}

// A hash table sees bits, so each NaN and each zero must have the same.
Result<ArrayPtr> ForHashing(const ArrayPtr& values) {
  if (!IsFloating(*values->type)) return values;
  return VisitFloating(*values->type, [&]<typename T>(T) {
    return MapRows({values->length, {{{values}}}, values->type, {}}, [](T value) {
      return std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value + T{0};
    });
  });
}

Result<Bound> BindInConstants(Call& call) {
  using arrow::compute::SetLookupOptions;
  arrow::ArrayVector values;
  for (const Bound& arg : std::span(call.args).subspan(1))
    values.push_back(arrow::MakeArray(arg.constant));
  ARROW_ASSIGN_OR_RAISE(const auto joined, arrow::Concatenate(values));
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr set, ForHashing(joined->data()));
  const auto look_up = [options = SetLookupOptions(set, SetLookupOptions::INCONCLUSIVE)](
                           const Input& input) -> Result<ArrayPtr> {
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr sought, ForHashing(input.args[0].data));
    return CallArrow("is_in", {{{sought}}}, input.rows, &options);
  };
  return call.Returns(arrow::boolean(), look_up, {.can_fail = false});
}

Result<Column> RunIn(const Bound& call, const Batch& batch, const Moment& moment) {
  ARROW_ASSIGN_OR_RAISE(const Column value, Evaluate(call.args[0], batch, moment));
  Mask open = Mask::Valid(value, batch.rows);
  Mask nulls = ~open;
  Mask found(batch.rows, false);
  for (size_t i = 1; i < call.args.size() && !open.IsEmpty(); ++i) {
    ARROW_ASSIGN_OR_RAISE(const Column candidate,
                          EvaluateWhere(call.args[i], batch, open.bits(), moment));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr equal,
                          CompareColumns(ComparisonOf("="), value, candidate, batch.rows));
    nulls |= ~Mask::Valid(candidate, batch.rows);
    found |= Mask::Where({equal}, batch.rows, true) &= open;
    open -= found;
  }
  return Column{found.ToArray(&(nulls -= found))};
}

Result<Bound> BindIn(Call& call) {
  if (call.size() == 1) {
    const auto none = [ansi = call.settings().ansi](const Input& input) {
      const Mask nulls = ~Mask::Valid(input.args[0], input.rows);
      return Mask(input.rows, false).ToArray(ansi ? nullptr : &nulls);
    };
    return call.Returns(arrow::boolean(), none, {.can_fail = false});
  }
  const auto alike = [&](const Bound& arg) { return IsSameShape(*arg.type, *call.type(0)); };
  if (!std::ranges::all_of(call.args, alike)) ARROW_RETURN_NOT_OK(call.Unify());
  ARROW_RETURN_NOT_OK(NeedOrder(call));
  const arrow::DataType& type = *call.type(0);
  const bool constants = std::all_of(call.args.begin() + 1, call.args.end(),
                                     [](const Bound& arg) { return arg.constant != nullptr; });
  // A few comparisons of numbers are quicker than a hash.
  const size_t few = type.byte_width() > 0 ? 8 : 1;
  if (constants && call.size() - 1 > few && !IsNested(type) && !IsVoid(type) && !IsInterval(type)) {
    return BindInConstants(call);
  }
  return call.Returns(arrow::boolean(), LazyKernel(RunIn, {.can_fail = false}));
}

Result<Bound> BindNullTest(Call& call) {
  const auto test = [null = call.name() == "isnull"](const Input& input) {
    const Mask valid = Mask::Valid(input.args[0], input.rows);
    return (null ? ~valid : valid).ToArray();
  };
  return call.Returns(arrow::boolean(), test, kNeverNull);
}

Result<Bound> BindIsNan(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kDouble}));
  const auto test = [](const Input& input) -> Result<ArrayPtr> {
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr nans, CallArrow("is_nan", input.args, input.rows));
    return Mask::Where({nans}, input.rows, true).ToArray();
  };
  return call.Returns(arrow::boolean(), test, kNeverNull);
}

// Nulls are passed over.
Result<Bound> BindExtreme(Call& call) {
  if (call.size() < 2) return call.WrongCount("2 or more");
  if (std::ranges::any_of(call.args, [](auto& arg) { return IsString(*arg.type); })) {
    for (const Bound& arg : call.args) {
      if (IsString(*arg.type) || IsVoid(*arg.type)) continue;
      return call.Mismatch("DATA_DIFF_TYPES",
                           "Text cannot be ranked among other values. Add a cast.");
    }
  }
  ARROW_ASSIGN_OR_RAISE(const TypePtr type, call.Unify());
  ARROW_RETURN_NOT_OK(NeedOrder(call));
  const Comparison& beats = ComparisonOf(call.name() == "greatest" ? ">" : "<");
  const auto pick = [&beats](const Input& input) -> Result<ArrayPtr> {
    Column best = input.args[0];
    for (const Column& next : input.args.subspan(1)) {
      ARROW_ASSIGN_OR_RAISE(const ArrayPtr better, CompareColumns(beats, next, best, input.rows));
      const Mask taken = ~Mask::Valid(best, input.rows) |= Mask::Where({better}, input.rows, true);
      ARROW_ASSIGN_OR_RAISE(best, Merge({{{next, taken}, {best, ~taken}}}, input.type, input.rows));
    }
    return Expand(best, input.rows);
  };
  return call.Returns(
      type, pick,
      {.nullable = std::ranges::all_of(call.args, &Bound::nullable), .can_fail = false});
}

constexpr auto kFunctions = std::to_array<Function>({
    SqlOnly("=(a, b)", BindComparison),
    SqlOnly("!=(a, b)", BindComparison),
    SqlOnly("<(a, b)", BindComparison),
    SqlOnly("<=(a, b)", BindComparison),
    SqlOnly(">(a, b)", BindComparison),
    SqlOnly(">=(a, b)", BindComparison),
    SqlOnly("<=>(a, b)", BindNullSafeEqual),
    SqlOnly("in(value, *candidates)", BindIn),
    SqlOnly("between(value, lower, upper)", BindBetween),
    {"equal_null(col1, col2)", BindNullSafeEqual},
    {"isnull(col)", BindNullTest},
    {"isnotnull(col)", BindNullTest},
    {"isnan(col)", BindIsNan},
    {"greatest(*cols)", BindExtreme},
    {"least(*cols)", BindExtreme},
});

}  // namespace

Family ComparisonFunctions() { return kFunctions; }

}  // namespace ingate::expr
