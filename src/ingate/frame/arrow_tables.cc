#include "ingate/frame/arrow_tables.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <numeric>
#include <optional>
#include <thread>
#include <utility>

#include <arrow/chunked_array.h>
#include <arrow/compute/cast.h>
#include <arrow/datum.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <fmt/core.h>

#include "ingate/base/parallel.h"
#include "ingate/base/text.h"
#include "ingate/columnar/plain_types.h"
#include "ingate/frame/batches.h"

namespace ingate::frame {
namespace {

using RecordBatchPtr = std::shared_ptr<arrow::RecordBatch>;

Result<std::shared_ptr<arrow::ChunkedArray>> InSparkType(
    const std::shared_ptr<arrow::ChunkedArray>& column, const TypePtr& plain) {
  ARROW_RETURN_NOT_OK(column->ValidateFull());
  ARROW_ASSIGN_OR_RAISE(const TypePtr type, columnar::SparkType(plain));
  ARROW_ASSIGN_OR_RAISE(arrow::Datum cast, arrow::compute::Cast(column, plain));
  ARROW_ASSIGN_OR_RAISE(cast, arrow::compute::Cast(cast, type));
  return cast.chunked_array();
}

Stage RecordBatches(const std::shared_ptr<arrow::Schema>& schema,
                    std::function<Status(RecordBatchPtr)> take) {
  return Stage([schema, take = std::move(take)](const Batch& batch) -> Result<Turn> {
    std::vector<ArrayPtr> columns;
    for (const Column& column : batch.columns) {
      ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), expr::Expand(column, batch.rows));
    }
    return [&take, rows = arrow::RecordBatch::Make(schema, batch.rows, std::move(columns))] {
      return take(rows);
    };
  });
}

class PlanReader final : public arrow::RecordBatchReader {
 public:
  PlanReader(PlanPtr plan, Action action)
      : plan_(std::move(plan)),
        schema_(plan_->output().VisibleSchema()),
        action_(std::move(action)) {
    action_.runtime.stop = action_.runtime.stop.Or(&closed_);
  }

  ~PlanReader() override { Stop(); }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  Status ReadNext(RecordBatchPtr* batch) override {
    std::unique_lock lock(mutex_);
    if (closed_) return UsageError("STREAM_CLOSED", "The frame's stream was closed.");
    if (!producer_.joinable()) producer_ = std::thread([this] { Produce(); });
    changed_.wait(lock, [&] { return !ready_.empty() || outcome_; });
    *batch = nullptr;
    if (ready_.empty()) return *outcome_;
    *batch = std::move(ready_.front());
    ready_.pop_front();
    changed_.notify_all();
    return Status::OK();
  }

  Status Close() override {
    Stop();
    return Status::OK();
  }

 private:
  static constexpr size_t kBatchesAhead = 8;

  void Produce() {
    Stage queue = RecordBatches(schema_, [this](RecordBatchPtr batch) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return ready_.size() < kBatchesAhead || closed_; });
      ready_.push_back(std::move(batch));
      changed_.notify_all();
      return closed_ ? Enough() : Status::OK();
    });
    const Status status = Guarded([&] { return ExecuteVisible(*plan_, action_, &queue); });
    const std::scoped_lock lock(mutex_);
    outcome_ = status;
    changed_.notify_all();
  }

  void Stop() {
    std::unique_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
    std::thread producer = std::move(producer_);
    lock.unlock();
    if (producer.joinable()) producer.join();
  }

  PlanPtr plan_;
  std::shared_ptr<arrow::Schema> schema_;
  Action action_;
  std::atomic<bool> closed_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<RecordBatchPtr> ready_;
  std::optional<Status> outcome_;
  std::thread producer_;
};

}  // namespace

Result<std::shared_ptr<arrow::Table>> InSparkTypes(const arrow::Table& table) {
  std::vector<int> all(table.num_columns());
  std::iota(all.begin(), all.end(), 0);
  ARROW_ASSIGN_OR_RAISE(const auto plain, columnar::PlainSchema(*table.schema(), all));
  arrow::FieldVector fields;
  arrow::ChunkedArrayVector columns;
  for (const int i : all) {
    const arrow::Field& field = *plain->field(i);
    const auto column = InSparkType(table.column(i), field.type());
    if (!column.ok()) {
      return UsageError("UNSUPPORTED_ARROWTYPE",
                        fmt::format("Column {} cannot be taken as it is: {}. Cast it first.",
                                    Quoted(field.name()), Printable(column.status().message())));
    }
    columns.push_back(*column);
    fields.push_back(arrow::field(field.name(), columns.back()->type(),
                                  field.nullable() || columns.back()->null_count() > 0));
  }
  return arrow::Table::Make(arrow::schema(std::move(fields)), std::move(columns), table.num_rows());
}

Status ExecuteVisible(const Plan& plan, const Action& action, BatchSink* sink) {
  const std::vector<int> visible = plan.output().Visible();
  Stage pick([&](const Batch& batch) { return sink->Prepare(Pick(batch, visible)); }, sink);
  return Execute(plan, WholeRows(plan.output()), action, &pick);
}

Result<std::shared_ptr<arrow::Table>> Collect(const Plan& plan, const Action& action) {
  const auto schema = plan.output().VisibleSchema();
  std::vector<RecordBatchPtr> batches;
  Stage keep = RecordBatches(schema, [&](RecordBatchPtr batch) {
    batches.push_back(std::move(batch));
    return Status::OK();
  });
  ARROW_RETURN_NOT_OK(ExecuteVisible(plan, action, &keep));
  return arrow::Table::FromRecordBatches(schema, batches);
}

std::shared_ptr<arrow::RecordBatchReader> Stream(PlanPtr plan, Action action) {
  return std::make_shared<PlanReader>(std::move(plan), std::move(action));
}

}  // namespace ingate::frame
