// SUM and AVG with Spark's types. Arrow's sums wrap around, so they are taken in a wider type.
#pragma once

#include <cstdint>

#include "ingate/expr/function.h"
#include "ingate/frame/aggregate_functions.h"

namespace ingate::frame {

/// A DECIMAL never wraps: it becomes null instead.
enum class OnOverflow : uint8_t { kFail, kWrap, kNull };

Result<Aggregation> Sum(expr::Call& call, OnOverflow on_overflow);
Result<Aggregation> Mean(expr::Call& call, bool fail_on_overflow);

}  // namespace ingate::frame
