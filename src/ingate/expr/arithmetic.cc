#include "ingate/expr/arithmetic.h"

#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/coercion.h"
#include "ingate/expr/columns.h"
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

}  // namespace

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
