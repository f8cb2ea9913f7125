#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ingate/gate/clean_rows.h"
#include "ingate/gate/delivery.h"
#include "ingate/gate/job.h"
#include "ingate/gate/ledger.h"
#include "ingate/gate/reject_tally.h"
#include "ingate/gate/staging.h"
#include "ingate/gate/total_row.h"
#include "ingate/scan/scan.h"
#include "ingate/survey/surveyor.h"

namespace ingate {

/// What stays the same from one pass of a run to the next.
struct RunContext {
  const Job* job;
  const Ledger* ledger;
  const Surveyor* surveyor;
  CleanRows clean_rows;
  Column run_id;
};

/// Reads the wanted files once, and sends each record to the table or the quarantine.
///
/// Only at a file's end may it turn out that its rows do not belong in the table as they were
/// written: it is damaged, a duplicate, or spelled otherwise than its first records. The pass then
/// goes on without writing, to find any other such file, and asks to be repeated.
class Pass : private ScanClient {
 public:
  /// The arguments outlive the pass, which updates `files`.
  Pass(const RunContext& run, std::vector<DeliveredFile>* files, Staging* staging);
  ~Pass() override;

  Status Run();

  bool must_repeat() const { return must_repeat_; }
  const RejectTally& tally() const { return tally_; }

 private:
  struct OpenFile;
  struct Output;

  Result<TextSource> Open(size_t file) override;
  Result<std::unique_ptr<BlockOutput>> Convert(size_t file, const ParsedBlock& block) override;
  Status Take(size_t file, BlockOutput* output, Place place) override;
  Status Close(size_t file, Result<FileTotals> totals) override;
  Status Work() override { return staging_->Work(); }

  void TakeClean(size_t file, Batch batch);
  Status TakeRejects(size_t file, const Rejects& rejects);
  Status SettleLastRow(size_t file);
  Status Conclude(size_t file, const Result<FileTotals>& totals);
  Status ApplyOnceOnly(DeliveredFile* file);

  const RunContext& run_;
  const Job& job_;
  Staging* staging_;
  TotalRows total_rows_;
  std::vector<DeliveredFile*> files_;
  std::vector<std::unique_ptr<OpenFile>> open_files_;
  /// The paths of the files that this pass has loaded, by their records.
  std::map<Digest, std::string> loaded_;
  RejectTally tally_;
  Progress progress_;
  int64_t bytes_closed_ = 0;
  bool must_repeat_ = false;
};

}  // namespace ingate
