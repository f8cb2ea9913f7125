#include "ingate/frame/variance.h"

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include <arrow/array/builder_primitive.h>
#include <arrow/compute/function.h>
#include <arrow/compute/kernel.h>
#include <arrow/compute/registry.h>
#include <fmt/core.h>

namespace ingate::frame {
namespace {

namespace compute = arrow::compute;

// Welford's running form.
struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;

  void Add(double value) {
    const double delta = value - mean;
    const double step = delta / ++count;
    mean += step;
    squares += delta * (delta - step);
  }
};

struct State : compute::KernelState {
  std::vector<Moments> groups;
  int degrees_of_freedom = 0;
  bool take_root = false;
};

State& StateOf(compute::KernelContext* context) { return static_cast<State&>(*context->state()); }

Status Resize(compute::KernelContext* context, int64_t groups) {
  StateOf(context).groups.resize(groups);
  return Status::OK();
}

Status Consume(compute::KernelContext* context, const compute::ExecSpan& batch) {
  std::vector<Moments>& groups = StateOf(context).groups;
  const arrow::ArraySpan& values = batch[0].array;
  const auto* ids = batch[1].array.GetValues<uint32_t>(1);
  for (int64_t row = 0; row < batch.length; ++row) {
    if (values.IsValid(row)) groups[ids[row]].Add(values.GetValues<double>(1)[row]);
  }
  return Status::OK();
}

// The kernel is ordered, so Acero gives it one thread and has nothing to merge.
Status Merge(compute::KernelContext*, compute::KernelState&&, const arrow::ArrayData&) {
  return Status::NotImplemented("merging ordered variances");
}

Status Finalize(compute::KernelContext* context, arrow::Datum* out) {
  const State& state = StateOf(context);
  arrow::DoubleBuilder results;
  for (const Moments& group : state.groups) {
    const double divisor = group.count - state.degrees_of_freedom;
    const double variance = divisor > 0 ? group.squares / divisor : 0;
    ARROW_RETURN_NOT_OK(divisor > 0
                            ? results.Append(state.take_root ? std::sqrt(variance) : variance)
                            : results.AppendNull());
  }
  return results.Finish().Value(out);
}

std::string NameOf(int degrees_of_freedom, bool take_root) {
  return fmt::format("hash_ingate_{}_{}", take_root ? "stddev" : "variance", degrees_of_freedom);
}

Status Register(int degrees_of_freedom, bool take_root) {
  const auto init = [=](compute::KernelContext*, const compute::KernelInitArgs&) {
    auto state = std::make_unique<State>();
    state->degrees_of_freedom = degrees_of_freedom;
    state->take_root = take_root;
    return Result<std::unique_ptr<compute::KernelState>>(std::move(state));
  };
  const auto function = std::make_shared<compute::HashAggregateFunction>(
      NameOf(degrees_of_freedom, take_root), compute::Arity::Binary(),
      compute::FunctionDoc::Empty());
  ARROW_RETURN_NOT_OK(function->AddKernel({{arrow::float64(), arrow::uint32()},
                                           arrow::float64(),
                                           init,
                                           Consume,
                                           Resize,
                                           Merge,
                                           Finalize,
                                           true}));
  return OwnFunctions()->AddFunction(function);
}

}  // namespace

Result<Reducer> Variance(int degrees_of_freedom, bool take_root) {
  static const Status kRegistered =
      Register(0, false) & Register(0, true) & Register(1, false) & Register(1, true);
  ARROW_RETURN_NOT_OK(kRegistered);
  return Reducer{NameOf(degrees_of_freedom, take_root)};
}

}  // namespace ingate::frame
