// Grouping, as Arrow's Acero runs it. It takes keys: see keys.h.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ingate/frame/plan.h"

namespace arrow::compute {
class FunctionOptions;
class FunctionRegistry;
}  // namespace arrow::compute

namespace ingate::frame {

/// One of Acero's grouped aggregates, such as "hash_sum".
struct Reducer {
  std::string function;
  std::shared_ptr<arrow::compute::FunctionOptions> options;
};

/// Where reducers are looked up: Arrow's, and ours, which pyarrow in the same process does not see.
arrow::compute::FunctionRegistry* OwnFunctions();

/// Takes some rows: the keys, then a column for each reducer. One call at a time.
using FeedRows = std::function<Status(const std::vector<ArrayPtr>& columns)>;

/// Gives a row for each group, with the same columns. Rows are reduced in the order in which they
/// are fed, so that sums of floats and first values are the same at any number of threads.
Result<std::vector<Batch>> Group(const std::vector<TypePtr>& types,
                                 const std::vector<Reducer>& reducers,
                                 const std::function<Status(const FeedRows&)>& produce);

}  // namespace ingate::frame
