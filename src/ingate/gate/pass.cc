#include "ingate/gate/pass.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

// A block's last clean row, if it is labelled as a total. It waits, in both forms, until a later
// clean row or the file's end shows what it is.
struct LabelledRow {
  Batch as_clean;
  Rejects as_reject;
  std::vector<double> numbers;
};

}  // namespace

struct Pass::OpenFile {
  FileSurvey survey;
  FaultMessages messages;
  Column path;
  Returns returns;
  ColumnSums sums;
  std::optional<LabelledRow> last_row;
  bool failed_fast = false;
};

struct Pass::Output : BlockOutput {
  Batch clean;
  Rejects rejects;
  std::optional<LabelledRow> labelled;
  Rejects rejects_after_labelled;
  Returns returns;
  ColumnSums sums;
};

Pass::Pass(const RunContext& run, std::vector<DeliveredFile>* files, Staging* staging)
    : run_(run), job_(*run.job), staging_(staging), total_rows_(*job_.schema) {
  for (DeliveredFile& file : *files) {
    if (!file.wanted) continue;
    file.result = file.BlankResult();
    files_.push_back(&file);
    progress_.bytes_total += file.source.size;
  }
  open_files_.resize(files_.size());
}

Pass::~Pass() = default;

Status Pass::Run() {
  return Scan(files_.size(), *job_.schema, {job_.threads, job_.block_bytes, job_.stop}, this);
}

Result<TextSource> Pass::Open(size_t file) {
  const DeliveredFile& delivered = *files_[file];
  ARROW_ASSIGN_OR_RAISE(FileSurvey survey,
                        run_.surveyor->Survey(delivered.source, delivered.recount));
  ARROW_ASSIGN_OR_RAISE(Column path, ConstantText(delivered.source.path));
  FaultMessages messages(run_.surveyor->nodes(), survey.spellings, job_.read.encoding);
  open_files_[file] =
      std::make_unique<OpenFile>(OpenFile{std::move(survey), std::move(messages), std::move(path)});
  return open_files_[file]->survey.source;
}

Result<std::unique_ptr<BlockOutput>> Pass::Convert(size_t file, const ParsedBlock& block) {
  const OpenFile& open = *open_files_[file];
  const auto reject = [&](std::span<const Fault> faults) {
    return Rejects::Make(block, faults, run_.surveyor->nodes(), open.messages);
  };
  auto output = std::make_unique<Output>();
  output->returns = run_.surveyor->Count(open.survey, block);
  std::vector<RowRange> clean = block.RowsWithoutFaults();
  std::span<const Fault> faults = block.faults;

  if (open.survey.may_end_in_total) output->sums = total_rows_.Sum(block);
  const bool may_be_total = open.survey.may_end_in_total && !clean.empty();
  const uint32_t last = may_be_total ? clean.back().end - 1 : 0;
  if (const auto label = may_be_total ? total_rows_.FindLabel(block, last) : std::nullopt) {
    const RowRange row{last, last + 1};
    const Fault fault{block.rows[last], last, *label, Cause::kTotalRow};
    LabelledRow& labelled = output->labelled.emplace();
    ARROW_ASSIGN_OR_RAISE(labelled.as_clean, run_.clean_rows.Build(block, {&row, 1}, open.path));
    ARROW_ASSIGN_OR_RAISE(labelled.as_reject, reject({&fault, 1}));
    labelled.numbers = total_rows_.NumbersOf(block, last);
    --clean.back().end;
    const auto after = std::ranges::partition_point(
        faults, [&](const Fault& other) { return other.record.begin < fault.record.begin; });
    ARROW_ASSIGN_OR_RAISE(output->rejects_after_labelled, reject({after, faults.end()}));
    faults = {faults.begin(), after};
  }
  ARROW_ASSIGN_OR_RAISE(output->clean, run_.clean_rows.Build(block, clean, open.path));
  ARROW_ASSIGN_OR_RAISE(output->rejects, reject(faults));
  return output;
}

Status Pass::Take(size_t file, BlockOutput* output, Place place) {
  auto& block = static_cast<Output&>(*output);
  OpenFile& open = *open_files_[file];
  const TextSource& source = open.survey.source;
  open.returns.Add(block.returns, place.line);
  open.sums.Add(block.sums);

  if (open.last_row && (block.clean.rows > 0 || block.labelled)) {
    TakeClean(file, std::move(open.last_row->as_clean));
    open.last_row.reset();
  }
  CleanRows::SetFirstLine(place.line, &block.clean);
  TakeClean(file, std::move(block.clean));
  ARROW_RETURN_NOT_OK(block.rejects.Locate(source, place));
  ARROW_RETURN_NOT_OK(TakeRejects(file, block.rejects));
  if (block.labelled) {
    CleanRows::SetFirstLine(place.line, &block.labelled->as_clean);
    ARROW_RETURN_NOT_OK(block.labelled->as_reject.Locate(source, place));
    open.last_row = std::move(block.labelled);
    ARROW_RETURN_NOT_OK(block.rejects_after_labelled.Locate(source, place));
    ARROW_RETURN_NOT_OK(TakeRejects(file, block.rejects_after_labelled));
  }
  if (job_.on_progress) {
    progress_.bytes_read = bytes_closed_ + source.input->StoredOffset(place.offset);
    job_.on_progress(progress_);
  }
  return Status::OK();
}

void Pass::TakeClean(size_t file, Batch batch) {
  files_[file]->result.clean += batch.rows;
  progress_.records += batch.rows;
  if (!must_repeat_) staging_->AddClean(std::move(batch));
}

Status Pass::TakeRejects(size_t file, const Rejects& rejects) {
  if (rejects.size() == 0) return Status::OK();
  FileResult& result = files_[file]->result;
  const ReadMode mode = job_.read.mode;
  const int64_t count = mode == ReadMode::kFailFast ? 1 : std::ssize(rejects);
  tally_.Add(rejects, count, result.path);
  (mode == ReadMode::kDropMalformed ? result.dropped : result.quarantined) += count;
  progress_.records += count;
  progress_.bad_records += count;
  if (mode == ReadMode::kFailFast) {
    open_files_[file]->failed_fast = true;
    const RejectSample first = rejects.Sample(0, result.path);
    return Refusal("MALFORMED_RECORD_IN_PARSING",
                   fmt::format("{}{}:{}: {}. Without mode=FAILFAST it would go to the quarantine.",
                               InnerCondition(rejects.fault(0).cause), Printable(first.path),
                               first.line, first.message));
  }
  if (mode == ReadMode::kDropMalformed || must_repeat_) return Status::OK();
  return staging_->AddRejects(rejects.ToBatch(run_.run_id, open_files_[file]->path));
}

Status Pass::SettleLastRow(size_t file) {
  OpenFile& open = *open_files_[file];
  if (!open.last_row) return Status::OK();
  if (TotalRows::HoldsSum(open.last_row->numbers, open.sums)) {
    return TakeRejects(file, open.last_row->as_reject);
  }
  TakeClean(file, std::move(open.last_row->as_clean));
  return Status::OK();
}

Status Pass::Close(size_t file, Result<FileTotals> totals) {
  DeliveredFile* delivered = files_[file];
  bytes_closed_ += delivered->source.size;
  Status status = open_files_[file] ? Conclude(file, totals) : totals.status();
  const bool has_rows = delivered->result.clean + delivered->result.bad() > 0;
  if (status.ok()) {
    if (delivered->result.status == FileStatus::kLoaded) status = ApplyOnceOnly(delivered);
  } else {
    delivered->result.total = delivered->result.clean + delivered->result.bad();
  }
  if (!status.ok()) status = SetAsideOrFail(job_, status, delivered);
  must_repeat_ |= !delivered->wanted && has_rows;
  // After a failure, other threads may still be converting the file's later blocks.
  if (totals.ok()) open_files_[file].reset();
  return status;
}

Status Pass::Conclude(size_t file, const Result<FileTotals>& totals) {
  DeliveredFile& delivered = *files_[file];
  FileResult& result = delivered.result;
  const OpenFile& open = *open_files_[file];
  result.findings = open.survey.findings;
  run_.surveyor->AddDrift(open.returns, &result.findings);
  result.skipped_lines = open.survey.skipped;
  Status status = totals.ok() ? SettleLastRow(file) : totals.status();
  if (!status.ok() && !open.failed_fast) return status;

  if (!delivered.recount) {
    ARROW_ASSIGN_OR_RAISE(
        delivered.recount,
        run_.surveyor->Reconsider(delivered.source, open.survey, open.returns, totals.ok()));
    if (delivered.recount) {
      must_repeat_ = true;
      return Status::OK();
    }
  }
  // An earlier file may hold the first bad record once it is read again.
  if (open.failed_fast) return must_repeat_ ? Status::OK() : status;

  result.status = FileStatus::kLoaded;
  result.total = totals->records;
  result.skipped_lines += totals->skipped;
  result.text_digest = totals->text;
  result.record_digest = totals->record_digest;
  if (result.total > 0) result.record_digest += DigestHeader(result.findings.header);
  if (result.total > 0) result.record_digest += DigestPartition(delivered.source.folders);
  return Status::OK();
}

Status Pass::ApplyOnceOnly(DeliveredFile* file) {
  if (job_.write_mode == WriteMode::kOverwrite) return Status::OK();
  const FileResult read = file->result;
  // Only a pipe gets this far with known content.
  if (run_.ledger->HasText(read.path, read.text_digest)) {
    file->Skip(FileStatus::kAlreadyLoaded);
    return Status::OK();
  }
  if (read.total == 0) return Status::OK();
  const Ledger::Load* earlier = run_.ledger->FindRecords(read.record_digest);
  const auto [twin, is_first] = loaded_.emplace(read.record_digest, read.path);
  if ((earlier == nullptr && is_first) || job_.on_duplicate == OnKnown::kAppend)
    return Status::OK();

  const std::string note =
      earlier == nullptr ? fmt::format("it holds the same records as {}", Printable(twin->second))
                         : fmt::format("it holds the records that run {} loaded from {}",
                                       Printable(earlier->run_id), Printable(earlier->path));
  if (job_.on_duplicate == OnKnown::kRefuse) {
    return Refusal("DUPLICATE_DELIVERY",
                   fmt::format("{}: {}. Say what that means: --on-duplicate skip leaves it, and "
                               "--on-duplicate append loads the records again.",
                               Printable(read.path), note));
  }
  file->Skip(FileStatus::kDuplicateSkipped, note);
  file->result.text_digest = read.text_digest;
  file->result.record_digest = read.record_digest;
  return Status::OK();
}

}  // namespace ingate
