#include "ingate/sink/write.h"

#include <chrono>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/parallel.h"
#include "ingate/base/text.h"
#include "ingate/io/files.h"
#include "ingate/parquet/dataset_writer.h"
#include "ingate/parquet/parquet_format.h"
#include "ingate/sink/plan.h"
#include "ingate/sink/row_printer.h"
#include "ingate/sink/text_files.h"
#include "ingate/table/table.h"

namespace ingate::sink {
namespace {

class WriterSink final : public BatchSink {
 public:
  explicit WriterSink(DatasetWriter* writer) : writer_(writer) {}

  Result<Turn> Prepare(Batch batch) override {
    ARROW_ASSIGN_OR_RAISE(batch, writer_->Prepare(std::move(batch)));
    return Turn([this, batch = std::move(batch)]() mutable {
      rows_ += batch.rows;
      writer_->Append(std::move(batch));
      return Status::OK();
    });
  }

  Status Work() override { return writer_->Work(); }

  int64_t rows() const { return rows_; }

 private:
  DatasetWriter* writer_;
  int64_t rows_ = 0;
};

Result<std::unique_ptr<Transaction>> Begin(const WritePlan& plan, const std::string& run_id,
                                           const Runtime& runtime) {
  TableWrite write{.destination = plan.path,
                   .schema = plan.schema,
                   .partition_by = plan.partition_by,
                   .run_id = run_id,
                   .stop = runtime.stop,
                   .plain = plan.commit};
  write.on_wait = [&] {
    if (runtime.warn) runtime.warn("Waiting for another write to " + Printable(plan.path) + ".");
  };
  if (plan.format == Format::kCsv) {
    write.plain->check_file = [&](const std::string& path) { return CheckCsvFile(plan, path); };
  }
  return Transaction::Begin(std::move(write));
}

Status WritePlanned(const WritePlan& plan, const Rows& rows, const Runtime& runtime) {
  ARROW_ASSIGN_OR_RAISE(auto format, plan.format == Format::kParquet
                                         ? MakeParquetFormat(*plan.schema, plan.stored, plan.codec)
                                         : MakeTextFiles(plan));
  const std::string run_id = NewRunId(std::chrono::system_clock::now());
  auto begun = Begin(plan, run_id, runtime);
  if (plan.ignores_existing && IsPathTaken(begun.status())) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto transaction, std::move(begun));
  ARROW_ASSIGN_OR_RAISE(std::string folder, transaction->StageClean());

  WriteOptions options{.partition_by = plan.partition_by,
                       .max_partitions = plan.max_partitions,
                       .threads = runtime.threads,
                       .write_empty = transaction->needs_a_file(),
                       .stop = runtime.stop,
                       .format = std::move(format),
                       .style = {.zone = plan.print.shared.time_zone,
                                 .limit_setting = "the option maxPartitions",
                                 .to_make_null = "apply nullif to the column"},
                       .files = rows.files.exactly,
                       .max_rows_in_file = plan.max_rows_in_file};
  // All cores work on one file as well as on many.
  if (!options.files && rows.files.at_most) options.files = 1;
  ARROW_ASSIGN_OR_RAISE(const auto writer,
                        DatasetWriter::Make(plan.schema, std::move(folder), std::move(options)));
  WriterSink sink(writer.get());
  Runtime reading = runtime;
  if (plan.commit.existing != PlainWrite::Existing::kKeep) {
    ARROW_ASSIGN_OR_RAISE(reading.replaced, AbsolutePath(plan.path));
  }
  ARROW_RETURN_NOT_OK(rows.produce(&sink, reading));
  ARROW_ASSIGN_OR_RAISE(const std::vector<WrittenFile> files, writer->Finish());

  int64_t written = 0;
  for (const WrittenFile& file : files) written += file.rows;
  if (written != sink.rows()) {
    return CouldNotRun("INTERNAL_ERROR",
                       "The rows taken and written do not add up. Nothing was published.");
  }
  return transaction->Commit(
      files, {},
      fmt::format(R"({{"run_id": "{}", "status": "written", "clean": {}, "files": []}})", run_id,
                  written));
}

}  // namespace

Status Write(const WriteSpec& spec, const Rows& rows, const Settings& settings,
             const Runtime& runtime) {
  return Guarded([&]() -> Status {
    ARROW_ASSIGN_OR_RAISE(const WritePlan plan, PlanWrite(spec, *rows.schema, settings));
    return WritePlanned(plan, rows, runtime);
  });
}

}  // namespace ingate::sink
