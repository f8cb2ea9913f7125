// Whole columns made, moved and relabelled, mostly by Arrow.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "ingate/expr/function.h"
#include "ingate/expr/mask.h"
#include "ingate/schema/nullable.h"

namespace ingate::expr {

Result<ArrayPtr> ArrayOf(const arrow::Scalar& value);
Result<ArrayPtr> NullArray(const TypePtr& type, int64_t rows);

/// A null index gives null.
Result<ArrayPtr> Take(const ArrayPtr& values, const ArrayPtr& indexes);

/// The values in the rows of `kept`, moved up to the rows of `kept` again, with nulls between.
Result<ArrayPtr> Spread(const ArrayPtr& values, const Mask& kept);

/// The rows of `kept`, of the columns that are `wanted`.
Result<Batch> KeepRows(const Batch& batch, const Mask& kept, const std::vector<bool>& wanted);

/// A struct's field, which is null wherever the struct is.
Result<ArrayPtr> FieldOf(const ArrayPtr& structs, int index);

/// The values of some rows of a result.
struct Piece {
  Column values;
  Mask rows;
};

/// The pieces share no row, and a row in none of them is null.
Result<Column> Merge(std::span<const Piece> pieces, const TypePtr& type, int64_t rows);

/// Between numbers, as C++ converts them.
Result<Column> Convert(const Column& column, const TypePtr& type);

/// The value as messages show it.
std::string Shown(const Column& column, int64_t row, const TimeZone& zone = {});

/// Loops are quicker if they give null where they fail. This turns such a null, in a row whose
/// arguments have none, into the error that `explain` gives, unless that is no error.
Compute FailingOnNull(Compute compute, std::function<Status(const Input&, int64_t row)> explain);

}  // namespace ingate::expr
