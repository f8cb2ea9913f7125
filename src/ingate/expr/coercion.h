// Which type Spark gives to values that meet, and which casts it makes or allows.
#pragma once

#include <span>

#include "ingate/expr/function.h"

namespace ingate::expr {

/// Equal, down to what may be null and the fields of an interval.
bool IsSameType(const arrow::DataType& a, const arrow::DataType& b);

/// Equal but for the names of fields and what may be null.
bool IsSameShape(const arrow::DataType& a, const arrow::DataType& b);

/// Null if they have none, as for all that follow.
TypePtr CommonType(std::span<const TypePtr> types, const Settings& settings);

/// The type in which an operator or a comparison takes both sides.
TypePtr OperandType(const TypePtr& a, const TypePtr& b, const Settings& settings);

/// The type to which an argument is cast, or its own.
TypePtr ImplicitType(const TypePtr& from, Parameter parameter, const Settings& settings);
bool CastsImplicitly(const arrow::DataType& from, const arrow::DataType& to,
                     const Settings& settings);

/// Whether CAST takes the types.
bool CanCast(const arrow::DataType& from, const arrow::DataType& to, CastMode mode);

/// Whether Spark takes the cast to give null for a value that is none.
bool CastGivesNull(const arrow::DataType& from, const arrow::DataType& to, CastMode mode);

}  // namespace ingate::expr
