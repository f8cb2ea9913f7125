// AND, OR, NOT, CASE and its kin. Each argument is evaluated only for the rows that reach it.

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <arrow/array/data.h>
#include <fmt/format.h>

#include "ingate/expr/arithmetic.h"
#include "ingate/expr/coercion.h"
#include "ingate/expr/columns.h"
#include "ingate/expr/evaluate.h"

namespace ingate::expr {
namespace {

// A row is settled by a true for OR, and by a false for AND.
Result<Column> RunLogic(const Bound& call, const Batch& batch, const Moment& moment) {
  const bool settles = call.function == "or";
  Mask open(batch.rows, true);
  Mask nulls(batch.rows, false);
  for (size_t i = 0; i < call.args.size() && !open.IsEmpty(); ++i) {
    ARROW_ASSIGN_OR_RAISE(const Column value,
                          EvaluateWhere(call.args[i], batch, open.bits(), moment));
    nulls |= ~Mask::Valid(value, batch.rows);
    open -= Mask::Where(value, batch.rows, settles);
  }
  return Column{(settles ? ~open : open).ToArray(&(nulls &= open))};
}

Result<Bound> BindLogic(Call& call) {
  if (call.size() == 2) {
    const TypePtr type = OperandType(call.type(0), call.type(1), call.settings());
    if (!type || !(type->id() == arrow::Type::BOOL || IsVoid(*type))) return WrongOperands(call);
  }
  ARROW_RETURN_NOT_OK(call.Expect({kBoolean}));
  return call.Returns(arrow::boolean(), LazyKernel(RunLogic, {.can_fail = false}));
}

Result<Bound> BindNot(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kBoolean}));
  return call.Arrow(arrow::boolean(), "invert");
}

Result<Column> RunWhen(const Bound& call, const Batch& batch, const Moment& moment) {
  std::vector<Piece> pieces;
  Mask open(batch.rows, true);
  for (size_t i = 0; i < call.args.size() && !open.IsEmpty(); i += 2) {
    const bool has_condition = i + 1 < call.args.size();
    Mask taken = open;
    if (has_condition) {
      ARROW_ASSIGN_OR_RAISE(const Column holds,
                            EvaluateWhere(call.args[i], batch, open.bits(), moment));
      taken &= Mask::Where(holds, batch.rows, true);
      if (taken.IsEmpty()) continue;
    }
    ARROW_ASSIGN_OR_RAISE(Column values, EvaluateWhere(call.args[has_condition ? i + 1 : i], batch,
                                                       taken.bits(), moment));
    open -= taken;
    pieces.push_back({std::move(values), std::move(taken)});
  }
  return Merge(pieces, call.type, batch.rows);
}

Result<Bound> BindWhen(Call& call) {
  std::vector<size_t> values;
  for (size_t i = 0; i + 1 < call.size(); i += 2) {
    if (IsVoid(*call.type(i)) && call.name() == "if")
      ARROW_RETURN_NOT_OK(call.Cast(i, arrow::boolean()));
    if (call.type(i)->id() != arrow::Type::BOOL) return call.WrongType(i, "a BOOLEAN");
    values.push_back(i + 1);
  }
  const bool has_otherwise = call.size() % 2 != 0;
  if (has_otherwise) values.push_back(call.size() - 1);
  ARROW_ASSIGN_OR_RAISE(const TypePtr type, call.Unify(values));
  const bool nullable = !has_otherwise || std::ranges::any_of(values, [&](size_t i) {
    return call.args[i].nullable;
  });
  return call.Returns(type, LazyKernel(RunWhen, {.nullable = nullable, .can_fail = false}));
}

Result<Column> RunCoalesce(const Bound& call, const Batch& batch, const Moment& moment) {
  std::vector<Piece> pieces;
  Mask open(batch.rows, true);
  for (size_t i = 0; i < call.args.size() && !open.IsEmpty(); ++i) {
    ARROW_ASSIGN_OR_RAISE(Column values, EvaluateWhere(call.args[i], batch, open.bits(), moment));
    Mask taken = open;
    if (i + 1 < call.args.size()) taken &= Mask::Valid(values, batch.rows);
    open -= taken;
    if (!taken.IsEmpty()) pieces.push_back({std::move(values), std::move(taken)});
  }
  return Merge(pieces, call.type, batch.rows);
}

Result<Bound> BindCoalesce(Call& call) {
  if (call.size() == 0) return call.WrongCount("1 or more");
  ARROW_ASSIGN_OR_RAISE(const TypePtr type, call.Unify());
  const bool nullable = std::ranges::all_of(call.args, &Bound::nullable);
  return call.Returns(type, LazyKernel(RunCoalesce, {.nullable = nullable, .can_fail = false}));
}

// The value is evaluated once, or NULLIF within NULLIF would double the work at each level.
Result<Bound> BindNullIf(Call& call) {
  if (call.size() == 1) call.args.push_back(ConstantOf(0));
  const Bound value = ColumnAt(0, call.type(0));
  const Bound other = call.args[1].constant ? call.args[1] : ColumnAt(1, call.type(1));
  ARROW_ASSIGN_OR_RAISE(const Bound equal, call.Invoke("=", {value, other}));
  ARROW_ASSIGN_OR_RAISE(const Bound choice, call.Invoke("if", {equal, NullOf(value.type), value}));
  const auto choose = [choice](const Input& input) -> Result<ArrayPtr> {
    const Batch batch{input.rows, {input.args.begin(), input.args.end()}};
    ARROW_ASSIGN_OR_RAISE(const Column values, Evaluate(choice, batch, input.moment));
    return Expand(values, input.rows);
  };
  return call.Returns(value.type, choose, {.nullable = true, .can_fail = CanFail(choice)});
}

Result<Bound> BindNanvl(Call& call) {
  for (size_t i = 0; i < 2; ++i) {
    const bool single = call.type(i)->id() == arrow::Type::FLOAT || IsVoid(*call.type(i));
    if (!single && !CastsImplicitly(*call.type(i), *arrow::float64(), call.settings())) {
      return call.WrongType(i, "a DOUBLE or a FLOAT");
    }
    if (!single) ARROW_RETURN_NOT_OK(call.Cast(i, arrow::float64()));
  }
  if (IsVoid(*call.type(0))) ARROW_RETURN_NOT_OK(call.Cast(0, arrow::float64()));
  ARROW_ASSIGN_OR_RAISE(const Bound is_nan, call.Invoke("isnan", {call.args[0]}));
  return call.Invoke("if", {is_nan, call.args[1], call.args[0]});
}

Result<Bound> BindNvl2(Call& call) {
  ARROW_ASSIGN_OR_RAISE(call.args[0], call.Invoke("isnotnull", {call.args[0]}));
  return BindWhen(call);
}

Result<Bound> BindZeroIfNull(Call& call) {
  call.args.push_back(ConstantOf(0));
  return BindCoalesce(call);
}

std::string ShowIf(std::span<const std::string> args) {
  return fmt::format("(IF({}))", fmt::join(args, ", "));
}

constexpr auto kFunctions = std::to_array<Function>({
    SqlOnly("and(a, b, *more)", BindLogic),
    SqlOnly("or(a, b, *more)", BindLogic),
    SqlOnly("not(a)", BindNot),
    SqlOnly("when(condition, value, *more)", BindWhen),
    {.signature = "if(condition, a, b)", .bind = BindWhen, .show = ShowIf, .sql_only = true},
    {"coalesce(*cols)", BindCoalesce},
    {"nvl(col1, col2)", BindCoalesce},
    {"ifnull(col1, col2)", BindCoalesce},
    {"zeroifnull(col)", BindZeroIfNull},
    {"nullif(col1, col2)", BindNullIf},
    {"nullifzero(col)", BindNullIf},
    {"nvl2(col1, col2, col3)", BindNvl2},
    {"nanvl(col1, col2)", BindNanvl},
});

}  // namespace

Family ConditionalFunctions() { return kFunctions; }

}  // namespace ingate::expr
