// How batches pass from stage to stage: worked on by all cores, and handed on in order.
#pragma once

#include <functional>
#include <string>

#include "ingate/base/batch.h"
#include "ingate/base/error.h"
#include "ingate/base/stop.h"

namespace ingate {

class BatchSink {
 public:
  /// What is left to do with a batch. The producer calls the turns in row order, one at a time, and
  /// stops at the first that fails.
  using Turn = std::function<Status()>;

  virtual ~BatchSink() = default;

  /// On any thread, in any order, while the batch is still in that core's cache. It has no side
  /// effects, as the batch may be discarded; its failure counts only once the batch's turn comes.
  virtual Result<Turn> Prepare(Batch batch) = 0;

  /// After each turn, on the same thread, while others take later turns.
  virtual Status Work() { return Status::OK(); }
};

/// What one action runs with.
struct Runtime {
  int threads = 1;
  StopToken stop;
  /// Tells the user of something that is no failure. On any thread; may be empty.
  std::function<void(const std::string&)> warn;
  /// The folder that the action overwrites, without links. No file in it may be passed over.
  std::string replaced;
};

/// What a turn returns when it needs no more rows. The producer stops and returns it in turn.
Status Enough();
bool IsEnough(const Status& status);

}  // namespace ingate
