// What the core's own functions share about running a Bound.
#pragma once

#include <memory>

#include "ingate/expr/function.h"

namespace ingate::expr {

/// Evaluates all arguments, and hands them to `compute`.
std::shared_ptr<const Kernel> EagerKernel(Compute compute, Traits traits);

/// Hands `run` the call with its arguments as they are.
using LazyRun = std::function<Result<Column>(const Bound& call, const Batch&, const Moment&)>;
std::shared_ptr<const Kernel> LazyKernel(LazyRun run, Traits traits);

/// Whether some values would make any part of it fail.
bool CanFail(const Bound& bound);

/// An operator's right side. As in Spark, it raises no error in a row whose left side is null.
Result<Column> EvaluateRightOf(const Column& left, const Bound& right, const Batch& batch,
                               const Moment& moment);

/// Stands for a column of a batch that a kernel puts together for itself.
Bound ColumnAt(int index, TypePtr type, bool nullable = true);

}  // namespace ingate::expr
