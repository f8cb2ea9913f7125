#include "streams.h"

#include <algorithm>
#include <string>
#include <utility>

#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>

#include "bridge.h"

namespace ingate::python {
namespace {

constexpr const char* kStreamName = "arrow_array_stream";

using BatchPointer = std::shared_ptr<arrow::RecordBatch>;

// Has Python's main thread run `task` soon, and raise what it throws. It needs no GIL.
void Later(std::function<void()> task) {
  using Task = std::function<void()>;
  auto pending = std::make_unique<Task>(std::move(task));
  const auto run = [](void* pointer) {
    try {
      (*std::unique_ptr<Task>(static_cast<Task*>(pointer)))();
      return 0;
    } catch (nb::python_error& error) {
      error.restore();
      return -1;
    }
  };
  if (Py_IsInitialized() != 0 && Py_AddPendingCall(run, pending.get()) == 0) {
    static_cast<void>(pending.release());  // NOLINT(bugprone-unused-return-value): `run` owns it.
  }
}

// A capsule that owns one of Arrow's C structs, unless a consumer has moved it out.
template <typename Struct, typename Export>
nb::capsule MakeCapsule(const char* name, const Export& fill) {
  auto exported = std::make_unique<Struct>();
  Must(fill(exported.get()));
  return nb::capsule(exported.release(), name, [](void* pointer) noexcept {
    const std::unique_ptr<Struct> owned(static_cast<Struct*>(pointer));
    if (owned->release != nullptr) owned->release(owned.get());
  });
}

nb::capsule ExportReader(std::shared_ptr<arrow::RecordBatchReader> reader) {
  return MakeCapsule<ArrowArrayStream>(kStreamName, [&](ArrowArrayStream* out) {
    return arrow::ExportRecordBatchReader(std::move(reader), out);
  });
}

}  // namespace

class FrameReader : public arrow::RecordBatchReader {
 public:
  explicit FrameReader(const DataFrame& frame) : frame_(frame), schema_(Must(frame.Schema())) {}
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  ~FrameReader() override { action_.Stop(); }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  // With the GIL. Null at the end.
  Result<BatchPointer> Take() {
    return action_.Run([&] { return Read(); });
  }

  // Another library calls this, on any thread, and can be told of a failure only as text.
  Status ReadNext(BatchPointer* batch) override {
    const Result<BatchPointer> next =
        PyGILState_GetThisThreadState() != nullptr ? ReadOnPythonThread() : ReadOnOtherThread();
    if (!next.ok()) return {next.status().code(), next.status().message()};
    *batch = *next;
    return Status::OK();
  }

 private:
  Result<BatchPointer> Read() {
    if (batches_ == nullptr) {
      ARROW_ASSIGN_OR_RAISE(batches_, frame_.Stream(action_.options()));
    }
    return batches_->Next();
  }

  Result<BatchPointer> ReadOnPythonThread() {
    const nb::gil_scoped_acquire acquire;
    try {
      return Take();
    } catch (nb::python_error& error) {
      Later([error = std::move(error)] { throw nb::python_error(error); });
      return Interrupted();
    }
  }

  Result<BatchPointer> ReadOnOtherThread() {
    Result<BatchPointer> next = Read();
    for (std::string& message : action_.TakeWarnings()) {
      Later([message = std::move(message)] { Warn(message); });
    }
    return next;
  }

  DataFrame frame_;
  std::shared_ptr<arrow::Schema> schema_;
  Action action_;
  // Last, as its threads use the action until it is destroyed.
  std::shared_ptr<arrow::RecordBatchReader> batches_;
};

RowStream::RowStream(const DataFrame& frame)
    : reader_(std::make_shared<FrameReader>(frame)),
      maker_(*reader_->schema(), RowMaker::kRowsAtOnce) {}

nb::list RowStream::Next() {
  nb::list rows;
  while (batch_ == nullptr || taken_ == batch_->num_rows()) {
    batch_ = Must(reader_->Take());
    taken_ = 0;
    if (batch_ == nullptr) return rows;
  }
  const int64_t count = std::min(RowMaker::kRowsAtOnce, batch_->num_rows() - taken_);
  maker_.Append(*batch_, taken_, count, &rows);
  taken_ += count;
  return rows;
}

nb::capsule ExportStream(const DataFrame& frame) {
  return ExportReader(std::make_shared<FrameReader>(frame));
}

nb::capsule ExportTable(std::shared_ptr<arrow::Table> table) {
  return ExportReader(std::make_shared<arrow::TableBatchReader>(std::move(table)));
}

nb::capsule ExportSchema(const arrow::Schema& schema) {
  return MakeCapsule<ArrowSchema>(
      "arrow_schema", [&](ArrowSchema* out) { return arrow::ExportSchema(schema, out); });
}

std::shared_ptr<arrow::Table> ImportTable(const nb::capsule& stream) {
  const auto reader = Must(
      arrow::ImportRecordBatchReader(static_cast<ArrowArrayStream*>(stream.data(kStreamName))));
  // The producer may need the GIL on threads of its own.
  return Must([&] {
    const WithoutGil release;
    return reader->ToTable();
  }());
}

}  // namespace ingate::python
