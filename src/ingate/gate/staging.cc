#include "ingate/gate/staging.h"

#include <string>
#include <utility>

#include "ingate/base/parallel.h"
#include "ingate/gate/rejects.h"

namespace ingate {

Result<std::unique_ptr<Staging>> Staging::Begin(const Job& job, Transaction* transaction) {
  auto staging = std::make_unique<Staging>(job, transaction);
  if (transaction == nullptr) return staging;
  ARROW_ASSIGN_OR_RAISE(std::string folder, transaction->StageClean());
  ARROW_ASSIGN_OR_RAISE(staging->clean_,
                        DatasetWriter::Make(job.table_schema, std::move(folder),
                                            {.partition_by = job.partition_by,
                                             .max_partitions = job.max_partitions,
                                             .threads = job.threads,
                                             .write_empty = transaction->needs_a_file(),
                                             .stop = job.stop}));
  return staging;
}

void Staging::AddClean(Batch batch) {
  if (clean_ && batch.rows > 0) clean_->Append(std::move(batch));
}

Status Staging::AddRejects(Batch batch) {
  if (transaction_ == nullptr) return Status::OK();
  if (!quarantine_) {
    ARROW_ASSIGN_OR_RAISE(std::string folder, transaction_->StageQuarantine());
    ARROW_ASSIGN_OR_RAISE(quarantine_,
                          DatasetWriter::Make(QuarantineSchema(), std::move(folder),
                                              {.threads = job_.threads, .stop = job_.stop}));
    has_quarantine_ = true;
  }
  quarantine_->Append(std::move(batch));
  return Status::OK();
}

Status Staging::Work() {
  if (clean_) ARROW_RETURN_NOT_OK(clean_->Work());
  return has_quarantine_ ? quarantine_->Work() : Status::OK();
}

Result<StagedFiles> Staging::Finish() {
  StagedFiles files;
  if (!clean_) return files;
  // Side by side, so that the two waits for the disk overlap.
  ARROW_RETURN_NOT_OK(ParallelFor(quarantine_ ? 2 : 1, job_.threads, [&](size_t task) {
    return task == 0 ? clean_->Finish().Value(&files.clean)
                     : quarantine_->Finish().Value(&files.quarantine);
  }));
  return files;
}

}  // namespace ingate
