#include "ingate/frame/acero.h"

#include <optional>
#include <utility>

#include <arrow/acero/exec_plan.h>
#include <arrow/acero/options.h>
#include <arrow/compute/registry.h>
#include <arrow/util/async_generator.h>
#include <arrow/util/thread_pool.h>

#include "ingate/frame/work_clock.h"

namespace ingate::frame {
namespace {

namespace acero = arrow::acero;
namespace compute = arrow::compute;

std::shared_ptr<arrow::Schema> SchemaOf(const std::vector<TypePtr>& types) {
  arrow::FieldVector fields;
  for (const TypePtr& type : types) fields.push_back(arrow::field("", type));
  return arrow::schema(std::move(fields));
}

}  // namespace

compute::FunctionRegistry* OwnFunctions() {
  static const auto kRegistry = compute::FunctionRegistry::Make(compute::GetFunctionRegistry());
  return kRegistry.get();
}

Result<std::vector<Batch>> Group(const std::vector<TypePtr>& types,
                                 const std::vector<Reducer>& reducers,
                                 const std::function<Status(const FeedRows&)>& produce) {
  std::vector<arrow::FieldRef> keys;
  while (keys.size() + reducers.size() < types.size())
    keys.emplace_back(static_cast<int>(keys.size()));
  std::vector<compute::Aggregate> aggregates;
  for (const Reducer& reducer : reducers) {
    const arrow::FieldRef column(static_cast<int>(keys.size() + aggregates.size()));
    aggregates.emplace_back(reducer.function, reducer.options, column);
  }
  arrow::PushGenerator<std::optional<compute::ExecBatch>> rows;
  auto feeder = rows.producer();
  ARROW_ASSIGN_OR_RAISE(const auto thread, arrow::internal::ThreadPool::Make(1));
  ARROW_ASSIGN_OR_RAISE(const auto clock, thread->Submit(ClockOfThisThread));
  int64_t spent = 0;
  const auto finished = acero::DeclarationToExecBatchesAsync(
      acero::Declaration::Sequence(
          {{"source",
            acero::SourceNodeOptions(SchemaOf(types), rows, compute::Ordering::Implicit())},
           {"aggregate", acero::AggregateNodeOptions(std::move(aggregates), std::move(keys))}}),
      compute::ExecContext(arrow::default_memory_pool(), thread.get(), OwnFunctions()));

  const Status status = produce([&](const std::vector<ArrayPtr>& columns) {
    feeder.Push(
        std::optional(compute::ExecBatch({columns.begin(), columns.end()}, columns[0]->length)));
    // Acero's aggregate puts no back-pressure on its source.
    thread->WaitForIdle();
    const int64_t before = std::exchange(spent, Nanoseconds(*clock.result()));
    ChargeThisThread(spent - before);
    return finished.is_finished() ? finished.status() : Status::OK();
  });
  feeder.Close();
  finished.Wait();
  thread->WaitForIdle();
  ARROW_RETURN_NOT_OK(status);
  ARROW_RETURN_NOT_OK(finished.status());

  std::vector<Batch> groups;
  for (const compute::ExecBatch& each : finished.result()->batches) {
    if (each.length == 0) continue;
    Batch& batch = groups.emplace_back(Batch{each.length});
    for (const arrow::Datum& column : each.values) batch.columns.push_back({column.array()});
  }
  return groups;
}

}  // namespace ingate::frame
