#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "ingate/base/batch.h"
#include "ingate/base/error.h"
#include "ingate/gate/job.h"
#include "ingate/parquet/dataset_writer.h"
#include "ingate/table/table.h"

namespace ingate {

struct StagedFiles {
  std::vector<WrittenFile> clean;
  std::vector<WrittenFile> quarantine;
};

/// Writes one pass's clean rows and rejects where no reader sees them yet. The threads' rules are
/// those of DatasetWriter.
class Staging {
 public:
  /// Starts afresh, whatever an earlier pass staged. A dry run has no transaction.
  static Result<std::unique_ptr<Staging>> Begin(const Job& job, Transaction* transaction);

  Staging(const Job& job, Transaction* transaction) : job_(job), transaction_(transaction) {}

  void AddClean(Batch batch);
  Status AddRejects(Batch batch);
  Status Work();
  Result<StagedFiles> Finish();

 private:
  const Job& job_;
  Transaction* transaction_;
  std::unique_ptr<DatasetWriter> clean_;
  /// Made for the first reject, so that a clean run leaves no quarantine behind.
  std::unique_ptr<DatasetWriter> quarantine_;
  std::atomic<bool> has_quarantine_ = false;
};

}  // namespace ingate
