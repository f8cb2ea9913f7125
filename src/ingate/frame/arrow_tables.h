// Between frames and Arrow's tables and streams.
#pragma once

#include <atomic>
#include <memory>

#include <arrow/type_fwd.h>

#include "ingate/frame/plan.h"
#include "ingate/frame/step.h"

namespace ingate::frame {

/// The same values in Spark's types. A value that would change is an error.
Result<std::shared_ptr<arrow::Table>> InSparkTypes(const arrow::Table& table);

/// Runs the plan into a sink that takes only the visible columns.
Status ExecuteVisible(const Plan& plan, const Action& action, BatchSink* sink);

Result<std::shared_ptr<arrow::Table>> Collect(const Plan& plan, const Action& action);

/// The plan starts at the first read, on threads of its own, and keeps a few batches ahead.
std::shared_ptr<arrow::RecordBatchReader> Stream(PlanPtr plan, Action action);

}  // namespace ingate::frame
