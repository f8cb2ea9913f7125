// + - * / % div, their try_ forms, signs, and the operators on bits.

#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/arithmetic.h"
#include "ingate/expr/coercion.h"
#include "ingate/expr/columns.h"
#include "ingate/expr/decimal.h"
#include "ingate/expr/evaluate.h"
#include "ingate/expr/rows.h"
#include "ingate/schema/schema.h"
#include "ingate/value/cast_text.h"

namespace ingate::expr {
namespace {

struct OperatorNames {
  std::string_view symbol;
  std::string_view tolerant;
  const char* arrow;
};

constexpr auto kNames = std::to_array<OperatorNames>({
    {"+", "try_add", "add"},
    {"-", "try_subtract", "subtract"},
    {"*", "try_multiply", "multiply"},
    {"/", "try_divide", "divide"},
    {"%", "try_mod"},
    {"div", "try_divide"},
});

const OperatorNames& NamesOf(Operator op) { return kNames[static_cast<size_t>(op)]; }
bool Divides(Operator op) { return op >= Operator::kDivide; }

bool IsZero(const Column& column, int64_t row) {
  const arrow::DataType& type = *column.data->type;
  if (IsDecimal(type)) return Reader<Int128>(column)[row] == 0;
  return VisitNumber(type.id() == arrow::Type::INTERVAL_MONTHS ? *arrow::int32() : type,
                     [&]<typename T>(T) { return Reader<T>(column)[row] == 0; });
}

// Runs `compute` on the arguments as BIGINT or DOUBLE, for a loop to serve the smaller types too.
Result<ArrayPtr> Widely(const Input& input, const TypePtr& wide, const TypePtr& result,
                        const Compute& compute) {
  std::array<Column, 2> args;
  for (size_t i = 0; i < args.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(args[i], Convert(input.args[i], wide));
  }
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr values, compute({input.rows, args, wide, input.moment}));
  ARROW_ASSIGN_OR_RAISE(const Column narrow, Convert({values}, result));
  return narrow.data;
}

Compute CheckedIntegers(Operator op, int bits, bool wraps) {
  const Int128 limit = Int128{1} << (bits - 1);
  return ByRow([op, limit, wraps](int64_t a, int64_t b) -> std::optional<int64_t> {
    if (Divides(op) && b == 0) return std::nullopt;
    if (op == Operator::kRemainder) return b == -1 ? 0 : a % b;
    const Int128 exact = op == Operator::kAdd                   ? Int128{a} + b
                         : op == Operator::kSubtract            ? Int128{a} - b
                         : op == Operator::kMultiply || b == -1 ? Int128{a} * b
                                                                : a / b;
    if (!wraps && (exact < -limit || exact >= limit)) return std::nullopt;
    return static_cast<int64_t>(exact);
  });
}

Compute FloatArithmetic(Operator op) {
  if (op == Operator::kRemainder) {
    return [](const Input& input) {
      return Widely(input, arrow::float64(), input.type, ByRow([](double a, double b) {
                      return b == 0 ? std::optional<double>() : std::fmod(a, b);
                    }));
    };
  }
  return [op](const Input& input) {
    if (!Divides(op) || (input.args[1].constant && !IsZero(input.args[1], 0))) {
      return CallArrow(NamesOf(op).arrow, input.args, input.rows);
    }
    return MapRows(input,
                   [](double a, double b) { return b == 0 ? std::optional<double>() : a / b; });
  };
}

// Past 38 digits, decimals give way to whole digits, down to six.
DecimalSize ResultSize(Operator op, DecimalSize a, DecimalSize b) {
  const int a_whole = a.precision - a.scale;
  const int b_whole = b.precision - b.scale;
  int whole = std::max(a_whole, b_whole) + 1;
  int scale = std::max(a.scale, b.scale);
  if (op == Operator::kQuotient) return {38, 0};
  if (op == Operator::kRemainder) whole = std::min(a_whole, b_whole);
  if (op == Operator::kMultiply)
    std::tie(whole, scale) = std::pair(a_whole + b_whole + 1, a.scale + b.scale);
  if (op == Operator::kDivide) {
    std::tie(whole, scale) = std::pair(a_whole + b.scale, std::max(6, a.scale + b.precision + 1));
  }
  if (whole + scale <= 38) return {whole + scale, scale};
  return {38, std::max(38 - whole, std::min(scale, 6))};
}

Bound BindDecimals(Call& call, Operator op, CastMode mode) {
  constexpr std::string_view kOverflow = "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION";
  const DecimalSize left = DecimalSizeOf(*call.type(0));
  const DecimalSize right = DecimalSizeOf(*call.type(1));
  const DecimalOperation sizes{left.scale, right.scale, ResultSize(op, left, right)};
  if (op == Operator::kQuotient) {
    return Arithmetic(call, op, mode, arrow::int64(), ByRow([sizes](Int128 a, Int128 b) {
                        const std::optional<Int128> quotient = sizes.Quotient(a, b);
                        return quotient ? static_cast<int64_t>(*quotient)
                                        : std::optional<int64_t>();
                      }),
                      kOverflow);
  }
  const auto method = op == Operator::kMultiply    ? &DecimalOperation::Multiply
                      : op == Operator::kDivide    ? &DecimalOperation::Divide
                      : op == Operator::kRemainder ? &DecimalOperation::Remainder
                                                   : &DecimalOperation::Add;
  const bool negates = op == Operator::kSubtract;
  return Arithmetic(call, op, mode, arrow::decimal128(sizes.result.precision, sizes.result.scale),
                    ByRow([sizes, method, negates](Int128 a, Int128 b) {
                      return (sizes.*method)(a, negates ? -b : b);
                    }),
                    kOverflow);
}

// Casts both sides to the type in which the operator takes them, unless they are two DECIMALs.
Result<TypePtr> MatchOperands(Call& call, std::optional<CastMode> mode = {}) {
  const Settings& settings = call.settings();
  const auto cast = [&](Bound& arg, const TypePtr& type) {
    return BindCast(std::move(arg), type, settings, mode).Value(&arg);
  };
  for (Bound& arg : call.args) {
    if (!settings.ansi && IsString(*arg.type)) ARROW_RETURN_NOT_OK(cast(arg, arrow::float64()));
  }
  ARROW_ASSIGN_OR_RAISE(const bool decimals, MatchDecimals(call));
  if (decimals) return call.type(0);
  TypePtr type = OperandType(call.type(0), call.type(1), settings);
  if (!type || !(IsNumeric(*type) || IsVoid(*type))) return WrongOperands(call);
  for (Bound& arg : call.args) ARROW_RETURN_NOT_OK(cast(arg, type));
  return type;
}

Result<Bound> BindPair(Call& call, Operator op, CastMode mode) {
  const auto is_time = [](const Bound& arg) {
    return IsDatetime(*arg.type) || IsInterval(*arg.type);
  };
  if (std::ranges::any_of(call.args, is_time)) return BindTimeArithmetic(call, op, mode);
  // The cast from an integer to a FLOAT that ANSI off makes elsewhere would lose digits.
  if (op == Operator::kDivide && IsIntegral(*call.type(0)) != IsIntegral(*call.type(1))) {
    for (size_t i = 0; i < 2; ++i) {
      if (IsFloating(*call.type(i))) ARROW_RETURN_NOT_OK(call.Cast(i, arrow::float64()));
    }
  }
  ARROW_ASSIGN_OR_RAISE(
      TypePtr type,
      MatchOperands(call, mode == CastMode::kTry ? std::optional(mode) : std::nullopt));
  if (IsDecimal(*type)) return BindDecimals(call, op, mode);
  if (op == Operator::kQuotient && IsFloating(*type)) return WrongOperands(call);
  if (op == Operator::kQuotient || op == Operator::kDivide || IsVoid(*type)) {
    type = op == Operator::kQuotient ? arrow::int64() : arrow::float64();
    ARROW_RETURN_NOT_OK(call.Cast(0, type));
    ARROW_RETURN_NOT_OK(call.Cast(1, type));
  }
  if (IsFloating(*type)) return Arithmetic(call, op, mode, type, FloatArithmetic(op), "");
  return Arithmetic(call, op, mode, type, IntegerArithmetic(op, mode == CastMode::kLegacy),
                    type->bit_width() < 32 ? "BINARY_ARITHMETIC_OVERFLOW" : "ARITHMETIC_OVERFLOW");
}

// Takes the operands of a + b + c one after another, so that a long chain needs no deep stack.
Result<Bound> BindChain(Call& call) {
  std::vector<Bound> first(std::make_move_iterator(call.args.begin()),
                           std::make_move_iterator(call.args.begin() + 2));
  call.args.erase(call.args.begin());
  ARROW_ASSIGN_OR_RAISE(call.args[0], call.Invoke(call.name(), std::move(first)));
  std::vector<Bound> steps;
  for (const Bound& next : std::span(call.args).subspan(1)) {
    const Bound& last = steps.empty() ? call.args[0] : steps.back();
    ARROW_ASSIGN_OR_RAISE(
        Bound step,
        call.Invoke(call.name(), {ColumnAt(0, last.type, last.nullable),
                                  next.constant ? next : ColumnAt(1, next.type, next.nullable)}));
    steps.push_back(std::move(step));
  }
  const auto run = [steps](const Bound& chain, const Batch& batch,
                           const Moment& moment) -> Result<Column> {
    ARROW_ASSIGN_OR_RAISE(Column total, Evaluate(chain.args[0], batch, moment));
    for (size_t i = 0; i < steps.size(); ++i) {
      ARROW_ASSIGN_OR_RAISE(const Column next, Evaluate(chain.args[i + 1], batch, moment));
      ARROW_ASSIGN_OR_RAISE(total, Evaluate(steps[i], {batch.rows, {total, next}}, moment));
    }
    return total;
  };
  return call.Returns(steps.back().type,
                      LazyKernel(run, {.nullable = steps.back().nullable,
                                       .can_fail = std::ranges::any_of(steps, CanFail)}));
}

template <Operator kOp>
Result<Bound> BindOperator(Call& call) {
  if (call.size() > 2) return BindChain(call);
  return BindPair(call, kOp, call.settings().ansi ? CastMode::kAnsi : CastMode::kLegacy);
}

template <Operator kOp>
Result<Bound> BindTry(Call& call) {
  return BindPair(call, kOp, CastMode::kTry);
}

Result<Bound> BindPositive(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kNumeric | kInterval}));
  call.args[0].literal = false;
  return std::move(call.args[0]);
}

Result<Bound> BindNegative(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kNumeric | kInterval}));
  const TypePtr type = call.type(0);
  if (IsFloating(*type) || IsDecimal(*type)) return call.Arrow(type, "negate");
  ARROW_ASSIGN_OR_RAISE(Bound zero, BindCast(ConstantOf(0), type, call.settings()));
  call.args.insert(call.args.begin(), std::move(zero));
  const bool wraps = !call.settings().ansi && !IsInterval(*type);
  return Arithmetic(call, Operator::kSubtract, wraps ? CastMode::kLegacy : CastMode::kAnsi, type,
                    IntegerArithmetic(Operator::kSubtract, wraps), "ARITHMETIC_OVERFLOW");
}

Result<Bound> BindBitwise(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const TypePtr type, MatchOperands(call));
  if (!IsIntegral(*type) && !IsVoid(*type)) return WrongOperands(call);
  ARROW_RETURN_NOT_OK(call.Expect({kIntegral}));
  const std::string& name = call.name();
  return call.Arrow(call.type(0), name == "&"   ? "bit_wise_and"
                                  : name == "|" ? "bit_wise_or"
                                                : "bit_wise_xor");
}

Result<Bound> BindComplement(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kIntegral}));
  return call.Arrow(call.type(0), "bit_wise_not");
}

// An operator that is another name for a function of a family.
Result<Bound> BindSynonym(Call& call) {
  const std::string& name = call.name();
  return call.Invoke(name == "||"   ? "concat"
                     : name == "<<" ? "shiftleft"
                     : name == ">>" ? "shiftright"
                                    : "shiftrightunsigned",
                     std::move(call.args));
}

constexpr auto kFunctions = std::to_array<Function>({
    SqlOnly("+(a, b, *more)", BindOperator<Operator::kAdd>),
    SqlOnly("-(a, b, *more)", BindOperator<Operator::kSubtract>),
    SqlOnly("*(a, b, *more)", BindOperator<Operator::kMultiply>),
    SqlOnly("/(a, b)", BindOperator<Operator::kDivide>),
    SqlOnly("%(a, b)", BindOperator<Operator::kRemainder>),
    SqlOnly("mod(a, b)", BindOperator<Operator::kRemainder>),
    SqlOnly("div(a, b)", BindOperator<Operator::kQuotient>),
    SqlOnly("&(a, b)", BindBitwise),
    SqlOnly("|(a, b)", BindBitwise),
    SqlOnly("^(a, b)", BindBitwise),
    SqlOnly("~(a)", BindComplement),
    SqlOnly("<<(a, b)", BindSynonym),
    SqlOnly(">>(a, b)", BindSynonym),
    SqlOnly(">>>(a, b)", BindSynonym),
    SqlOnly("||(a, b, *more)", BindSynonym),
    {"negative(col)", BindNegative},
    {"positive(col)", BindPositive},
    {"try_add(left, right)", BindTry<Operator::kAdd>},
    {"try_subtract(left, right)", BindTry<Operator::kSubtract>},
    {"try_multiply(left, right)", BindTry<Operator::kMultiply>},
    {"try_divide(left, right)", BindTry<Operator::kDivide>},
    {"try_mod(left, right)", BindTry<Operator::kRemainder>},
});

}  // namespace

Family ArithmeticFunctions() { return kFunctions; }

Result<bool> MatchDecimals(Call& call) {
  for (size_t i = 0; i < 2; ++i) {
    if (!IsIntegral(*call.type(i)) || !IsDecimal(*call.type(1 - i))) continue;
    int digits = DecimalSizeOf(*call.type(i)).precision;
    if (call.args[i].literal && call.type(i)->id() != arrow::Type::INT8) {
      ARROW_ASSIGN_OR_RAISE(const std::optional<int64_t> value, call.ConstantInteger(i));
      if (value) digits = CountDigits(*value);
    }
    ARROW_RETURN_NOT_OK(call.Cast(i, arrow::decimal128(digits, 0)));
  }
  return IsDecimal(*call.type(0)) && IsDecimal(*call.type(1));
}

Status WrongOperands(const Call& call) {
  return call.Mismatch(
      IsSameShape(*call.type(0), *call.type(1)) ? "BINARY_OP_WRONG_TYPE" : "BINARY_OP_DIFF_TYPES",
      fmt::format("The operator does not take {} with {}. Add a cast.",
                  Printable(ToDdl(*call.type(0)), 200), Printable(ToDdl(*call.type(1)), 200)));
}

Compute IntegerArithmetic(Operator op, bool wraps) {
  return [op, wraps](const Input& input) -> Result<ArrayPtr> {
    const auto plain = [](const TypePtr& type) {
      return !IsInterval(*type) ? type : type->bit_width() == 32 ? arrow::int32() : arrow::int64();
    };
    std::array<Column, 2> args = {input.args[0], input.args[1]};
    for (Column& arg : args) arg.data = Relabel(arg.data, plain(arg.data->type));
    if (!Divides(op)) {
      Result<ArrayPtr> quick =
          CallArrow(NamesOf(op).arrow + std::string(wraps ? "" : "_checked"), args, input.rows);
      if (quick.ok()) return quick;
    }
    return Widely({input.rows, args, input.type, input.moment}, arrow::int64(), plain(input.type),
                  CheckedIntegers(op, input.type->bit_width(), wraps));
  };
}

Bound Arithmetic(Call& call, Operator op, CastMode mode, TypePtr type, Compute compute,
                 std::string_view overflow) {
  Traits traits{.can_fail = mode == CastMode::kAnsi && (Divides(op) || !overflow.empty())};
  if (Divides(op) || mode == CastMode::kTry || (IsDecimal(*type) && mode != CastMode::kAnsi)) {
    traits.nullable = true;
  }
  const auto explain = [op, overflow, zone = call.settings().time_zone](const Input& input,
                                                                        int64_t row) {
    const OperatorNames& names = NamesOf(op);
    const bool by_zero = Divides(op) && IsZero(input.args[1], row);
    const std::string_view zero = IsInterval(*input.args[0].data->type) ? "INTERVAL_DIVIDED_BY_ZERO"
                                  : op == Operator::kRemainder          ? "REMAINDER_BY_ZERO"
                                                                        : "DIVIDE_BY_ZERO";
    return Refusal(
        by_zero ? zero : overflow,
        fmt::format("{} {} {} {}. Use {} to get null.", Shown(input.args[0], row, zone),
                    names.symbol, Shown(input.args[1], row, zone),
                    by_zero ? "divides by zero" : "does not fit in " + ToDdl(*input.type),
                    names.tolerant));
  };
  if (traits.can_fail) compute = FailingOnNull(std::move(compute), explain);
  return call.Returns(std::move(type), std::move(compute), traits);
}

}  // namespace ingate::expr
