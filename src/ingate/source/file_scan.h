// One scan of a relation: parsed blocks become batches, under the mode.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "ingate/base/batch_sink.h"
#include "ingate/base/error.h"
#include "ingate/source/bad_records.h"
#include "ingate/source/dataset.h"

namespace ingate::source {

/// What outlasts a scan.
struct Memory {
  /// Null without badRecordsPath.
  std::unique_ptr<BadRecords> bad_records;

  std::mutex mutex;
  /// The columns of which the user has been warned.
  std::set<std::string> named;
};

Status ScanFiles(const Dataset& dataset, const Request& request, const Runtime& runtime,
                 Memory* memory, BatchSink* sink, ScanCounts* counts);

}  // namespace ingate::source
