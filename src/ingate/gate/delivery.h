// A run's files, and which of them are still to be read.
#pragma once

#include <optional>
#include <vector>

#include "ingate/base/error.h"
#include "ingate/gate/job.h"
#include "ingate/gate/ledger.h"
#include "ingate/gate/run_result.h"
#include "ingate/io/listing.h"
#include "ingate/survey/surveyor.h"

namespace ingate {

struct DeliveredFile {
  SourceFile source;
  FileResult result;
  /// False once the file is skipped or set aside.
  bool wanted = true;
  /// Set once a vote of the whole file has overruled its first records.
  std::optional<Recount> recount;

  /// A result that holds only what the listing knows.
  FileResult BlankResult() const {
    return {.path = source.path, .bytes = source.size, .stamp = source.stamp};
  }

  void Skip(FileStatus status, std::string note = "");
};

Result<std::vector<DeliveredFile>> ListDelivery(const Job& job);

/// With ignoreCorruptFiles, sets aside a file that failed as unreadable. Else returns `failure`.
Status SetAsideOrFail(const Job& job, const Status& failure, DeliveredFile* file);

/// Skips the files that the table holds, and applies on_change to known paths with new content.
Status SkipKnownPaths(const Job& job, const Ledger& ledger, std::vector<DeliveredFile>* files);

}  // namespace ingate
