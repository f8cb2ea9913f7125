#include "ingate/gate/gate.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/gate/pass.h"
#include "ingate/schema/schema.h"

namespace ingate {
namespace {

class RefusalDetail : public ErrorDetail {
 public:
  explicit RefusalDetail(RunResult result)
      : ErrorDetail(ErrorKind::kRefused), result_(std::move(result)) {}
  const RunResult& result() const { return result_; }

 private:
  RunResult result_;
};

int64_t RowsIn(const std::vector<WrittenFile>& files) {
  int64_t rows = 0;
  for (const WrittenFile& file : files) rows += file.rows;
  return rows;
}

std::vector<Drift> DriftOf(const std::vector<FileResult>& files) {
  std::vector<Drift> drift;
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (const FileResult& file : files) {
    for (const auto& [kind, columns] :
         {std::pair("added", &file.findings.unknown_columns),
          std::pair("absent", &file.findings.absent_columns),
          std::pair("conflict", &file.findings.conflicting_columns)}) {
      // A key and a folder, or a key and a path, may have one name.
      std::set<std::string_view> counted;
      for (const std::string& column : *columns) {
        if (!counted.insert(column).second) continue;
        const auto [place, is_new] = places.try_emplace({kind, column}, drift.size());
        if (is_new) drift.push_back({kind, column, file.path});
        ++drift[place->second].files;
      }
    }
  }
  return drift;
}

class Run {
 public:
  explicit Run(Job job) : job_(std::move(job)) {
    const auto now = std::chrono::system_clock::now();
    result_.run_id = NewRunId(now);
    result_.started = now.time_since_epoch() / std::chrono::microseconds(1);
    result_.dry_run = job_.dry_run;
    result_.destination = job_.destination;
    result_.quarantine = job_.quarantine;
    result_.schema = ToDdl(*job_.schema);
    result_.options = job_.options;
    result_.warn_above = job_.warn_above.ToString();
    result_.fail_above = job_.fail_above.ToString();
  }

  Result<RunResult> Execute(const std::function<void()>& on_wait) && {
    ARROW_ASSIGN_OR_RAISE(files_, ListDelivery(job_));
    ARROW_RETURN_NOT_OK(OpenTable(on_wait));
    Status status = SkipKnownPaths(job_, ledger_, &files_);
    if (status.ok()) status = ReadFiles();
    CountRecords();
    if (status.ok()) status = Judge();
    if (status.ok()) status = Commit();
    result_.seconds = Elapsed();
    if (status.ok()) {
      result_.samples.clear();
      return std::move(result_);
    }
    const ErrorKind kind = KindOf(status);
    return kind == ErrorKind::kRefused || kind == ErrorKind::kUnreadable ? Refuse(status) : status;
  }

 private:
  double Elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - clock_start_).count();
  }

  Status OpenTable(const std::function<void()>& on_wait) {
    if (job_.destination.empty()) return Status::OK();
    TableWrite write{.destination = job_.destination,
                     .quarantine = job_.quarantine,
                     .mode = job_.write_mode,
                     .schema = job_.table_schema,
                     .partition_by = job_.partition_by,
                     .run_id = result_.run_id,
                     .stop = job_.stop,
                     .on_wait = on_wait};
    for (const DeliveredFile& file : files_) write.source_paths.push_back(file.source.path);
    if (job_.dry_run) {
      ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> held_runs, InspectTable(write));
      return Ledger::Read(held_runs).Value(&ledger_);
    }
    ARROW_ASSIGN_OR_RAISE(transaction_, Transaction::Begin(std::move(write)));
    return Ledger::Read(transaction_->held_runs()).Value(&ledger_);
  }

  Status ReadFiles() {
    std::vector<SourceFile> sources;
    for (const DeliveredFile& file : files_) {
      if (file.wanted) sources.push_back(file.source);
    }
    ARROW_ASSIGN_OR_RAISE(const auto format, job_.format ? job_.format : FormatOfFiles(sources));
    const Surveyor surveyor({job_.schema.get(), &job_.names, &job_.read}, format, job_.stop);
    RunContext run{.job = &job_, .ledger = &ledger_, .surveyor = &surveyor};
    ARROW_ASSIGN_OR_RAISE(run.clean_rows, CleanRows::Make(*job_.schema, result_.started));
    ARROW_ASSIGN_OR_RAISE(run.run_id, ConstantText(result_.run_id));
    for (;;) {
      staging_.reset();
      if (std::ranges::none_of(files_, &DeliveredFile::wanted)) return Status::OK();
      ARROW_ASSIGN_OR_RAISE(staging_, Staging::Begin(job_, transaction_.get()));
      Pass pass(run, &files_, staging_.get());
      const Status status = pass.Run();
      if (status.ok() && pass.must_repeat()) continue;
      pass.tally().Report(&result_);
      return status;
    }
  }

  void CountRecords() {
    result_.status = RunStatus::kNothingNew;
    for (DeliveredFile& file : files_) {
      const FileResult& counts = result_.files.emplace_back(std::move(file.result));
      result_.total += counts.total;
      result_.clean += counts.clean;
      result_.quarantined += counts.quarantined;
      result_.dropped += counts.dropped;
      if (counts.status == FileStatus::kLoaded) result_.status = RunStatus::kLoaded;
    }
    result_.drift = DriftOf(result_.files);
    result_.alert_triggered = job_.warn_above.ExceededBy(result_.bad(), result_.total);
  }

  Status Judge() const {
    if (!job_.fail_above.ExceededBy(result_.bad(), result_.total)) {
      if (job_.write_mode != WriteMode::kOverwrite || result_.clean > 0) return Status::OK();
      return Refusal("NO_RECORDS",
                     "The sources hold no good records, and an overwrite never empties a table.");
    }
    const RejectSample& example = result_.groups.front().first;
    return Refusal(
        "TOO_MANY_BAD_RECORDS",
        Trim(fmt::format(
            "{} of {} ({:.2f}%) {} bad, over --fail-above {}. The commonest fault is first "
            "at {}:{}: {}. {}",
            WithCommas(result_.bad()), Counted(result_.total, "record"), result_.bad_pct(),
            result_.bad() == 1 ? "is" : "are", result_.fail_above, Printable(example.path),
            example.line, example.message, example.Hint())));
  }

  // Whether a run without new rows has learnt something that spares later runs a question or a
  // long read.
  bool WorthRemembering() const {
    constexpr int64_t kLongRead = 16 << 20;
    int64_t reread = 0;
    for (const FileResult& file : result_.files) {
      if (file.status == FileStatus::kDuplicateSkipped) return true;
      if (!file.stamp.empty()) reread += file.text_digest.count;
    }
    return reread >= kLongRead;
  }

  Status Commit() {
    StagedFiles staged;
    if (transaction_ && result_.status == RunStatus::kLoaded) {
      ARROW_ASSIGN_OR_RAISE(staged, staging_->Finish());
    }
    // The parser, the pass and the writers each counted on their own.
    const bool all_written = !transaction_ || (RowsIn(staged.clean) == result_.clean &&
                                               RowsIn(staged.quarantine) == result_.quarantined);
    if (result_.total != result_.clean + result_.bad() || !all_written) {
      return CouldNotRun("INTERNAL_ERROR",
                         "The records read and written do not add up. Nothing was published.");
    }
    ARROW_RETURN_NOT_OK(job_.stop.Check());
    if (!transaction_) return Status::OK();
    RunResult record = result_;
    record.seconds = Elapsed();
    record.samples.clear();
    // What its stamp sufficed to recognise is on record already.
    std::erase_if(record.files, [](const FileResult& file) {
      return file.status == FileStatus::kAlreadyLoaded && file.text_digest.count == 0;
    });
    if (result_.status == RunStatus::kLoaded || WorthRemembering()) {
      return transaction_->Commit(staged.clean, staged.quarantine, ToJson(record));
    }
    const bool set_aside = std::ranges::any_of(record.files, [](const FileResult& file) {
      return file.status == FileStatus::kUnreadable;
    });
    return set_aside ? transaction_->RecordOnly(ToJson(record)) : Status::OK();
  }

  Status Refuse(const Status& cause) {
    staging_.reset();
    result_.status = RunStatus::kRefused;
    result_.refusal = cause.message();
    std::string message = cause.message();
    if (transaction_) {
      const Status recorded = transaction_->RecordOnly(ToJson(result_));
      if (!recorded.ok()) message += " Its run record was not saved: " + recorded.message();
    }
    return {cause.code(), std::move(message), std::make_shared<RefusalDetail>(std::move(result_))};
  }

  const std::chrono::steady_clock::time_point clock_start_ = std::chrono::steady_clock::now();
  const Job job_;
  RunResult result_;
  std::vector<DeliveredFile> files_;
  Ledger ledger_;
  std::unique_ptr<Transaction> transaction_;
  std::unique_ptr<Staging> staging_;
};

}  // namespace

Result<RunResult> RunGate(const LoadOptions& options, bool dry_run) {
  ARROW_ASSIGN_OR_RAISE(Job job, MakeJob(options, dry_run));
  return Run(std::move(job)).Execute(options.on_wait);
}

const RunResult* RefusedRun(const Status& status) {
  const auto* detail = dynamic_cast<const RefusalDetail*>(status.detail().get());
  return detail != nullptr ? &detail->result() : nullptr;
}

}  // namespace ingate
