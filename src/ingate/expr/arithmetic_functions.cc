// + - * / % div, their try_ forms, signs, and the operators on bits.

#include <array>
#include <utility>

#include "ingate/expr/arithmetic.h"
#include "ingate/expr/coercion.h"
#include "ingate/expr/decimal.h"
#include "ingate/expr/evaluate.h"
#include "ingate/expr/rows.h"

namespace ingate::expr {
namespace {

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

// For a result whose type has room for every digit.
Compute ExactDecimals(Operator op, const DecimalOperation& sizes) {
  if (op == Operator::kMultiply) return ByRow([](Int128 a, Int128 b) { return a * b; });
  const Int128 left = PowerOfTen(sizes.result.scale - sizes.left_scale);
  const Int128 right =
      PowerOfTen(sizes.result.scale - sizes.right_scale) * (op == Operator::kAdd ? 1 : -1);
  return ByRow([left, right](Int128 a, Int128 b) { return (a * left) + (b * right); });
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
  const TypePtr type = arrow::decimal128(sizes.result.precision, sizes.result.scale);
  if (op < Operator::kDivide && sizes.result.precision < 38) {
    return Arithmetic(call, op, mode, type, ExactDecimals(op, sizes), "");
  }
  const auto method = op == Operator::kMultiply    ? &DecimalOperation::Multiply
                      : op == Operator::kDivide    ? &DecimalOperation::Divide
                      : op == Operator::kRemainder ? &DecimalOperation::Remainder
                                                   : &DecimalOperation::Add;
  const bool negates = op == Operator::kSubtract;
  return Arithmetic(call, op, mode, type, ByRow([sizes, method, negates](Int128 a, Int128 b) {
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
      ARROW_ASSIGN_OR_RAISE(const Column next,
                            EvaluateRightOf(total, chain.args[i + 1], batch, moment));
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

Result<Bound> BindMinus(Call& call) {
  return call.size() == 1 ? BindNegative(call) : BindOperator<Operator::kSubtract>(call);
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

// As in Java, only the low bits of the count matter.
Result<Bound> BindShift(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kInt | kLong, kInt}));
  const bool left = call.name() == "<<" || call.name() == "shiftleft";
  const bool keeps_sign = call.name() == ">>" || call.name() == "shiftright";
  const auto bind = [&]<typename T>(T) {
    return RowWise(call, call.type(0), [left, keeps_sign](T value, int32_t count) {
      const auto bits = static_cast<std::make_unsigned_t<T>>(value);
      count &= (8 * sizeof(T)) - 1;
      return keeps_sign ? value >> count : static_cast<T>(left ? bits << count : bits >> count);
    });
  };
  return call.type(0)->id() == arrow::Type::INT32 ? bind(int32_t{}) : bind(int64_t{});
}

Result<Bound> BindConcatenation(Call& call) { return call.Invoke("concat", std::move(call.args)); }

constexpr auto kFunctions = std::to_array<Function>({
    SqlOnly("+(a, b, *more)", BindOperator<Operator::kAdd>),
    SqlOnly("-(a, *more)", BindMinus),
    SqlOnly("*(a, b, *more)", BindOperator<Operator::kMultiply>),
    SqlOnly("/(a, b)", BindOperator<Operator::kDivide>),
    SqlOnly("%(a, b)", BindOperator<Operator::kRemainder>),
    SqlOnly("mod(a, b)", BindOperator<Operator::kRemainder>),
    SqlOnly("div(a, b)", BindOperator<Operator::kQuotient>),
    SqlOnly("&(a, b)", BindBitwise),
    SqlOnly("|(a, b)", BindBitwise),
    SqlOnly("^(a, b)", BindBitwise),
    SqlOnly("~(a)", BindComplement),
    SqlOnly("<<(a, b)", BindShift),
    SqlOnly(">>(a, b)", BindShift),
    SqlOnly(">>>(a, b)", BindShift),
    SqlOnly("||(a, b, *more)", BindConcatenation),
    {"shiftleft(col, numBits)", BindShift},
    {"shiftright(col, numBits)", BindShift},
    {"shiftrightunsigned(col, numBits)", BindShift},
    {"negative(col)", BindNegative},
    {"negate(col)", BindNegative, "negative"},
    {"positive(col)", BindPositive},
    {"try_add(left, right)", BindTry<Operator::kAdd>},
    {"try_subtract(left, right)", BindTry<Operator::kSubtract>},
    {"try_multiply(left, right)", BindTry<Operator::kMultiply>},
    {"try_divide(left, right)", BindTry<Operator::kDivide>},
    {"try_mod(left, right)", BindTry<Operator::kRemainder>},
});

}  // namespace

Family ArithmeticFunctions() { return kFunctions; }

}  // namespace ingate::expr
