// What the operators share.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ingate/expr/function.h"

namespace ingate::expr {

constexpr Function SqlOnly(std::string_view signature, Result<Bound> (*bind)(Call& call)) {
  return {.signature = signature, .bind = bind, .sql_only = true};
}

enum class Operator : uint8_t { kAdd, kSubtract, kMultiply, kDivide, kRemainder, kQuotient };

/// Beside a DECIMAL, makes an integer one too. Returns whether both then are.
Result<bool> MatchDecimals(Call& call);

/// The error for two operands that `name` cannot take together.
Status WrongOperands(const Call& call);

/// For two FLOATs or two DOUBLEs.
Compute FloatArithmetic(Operator op);

/// For two integers of one type, or two intervals of one kind.
Compute IntegerArithmetic(Operator op, bool wraps);

/// Binds the call to `compute`, which gives null where the result does not fit or the divisor is
/// zero. In ANSI mode that is the error `overflow`, or the one for a zero.
Bound Arithmetic(Call& call, Operator op, CastMode mode, TypePtr type, Compute compute,
                 std::string_view overflow);

/// For operands of which one is a DATE, a TIMESTAMP or an interval.
Result<Bound> BindTimeArithmetic(Call& call, Operator op, CastMode mode);

}  // namespace ingate::expr
