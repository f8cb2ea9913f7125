// Runs plans. The threads of a leaf push each batch up through the plans above it, so that it stays
// in one core's cache from the file to the sink.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "ingate/base/batch_sink.h"
#include "ingate/frame/plan.h"
#include "ingate/source/relation.h"

namespace ingate::frame {

using Turn = BatchSink::Turn;
using Prepare = std::function<Result<Turn>(Batch)>;

/// Rows in a batch that a plan makes up itself.
inline constexpr int64_t kBatchRows = 32'768;

struct Action {
  explicit Action(Runtime action_runtime);

  Runtime runtime;
  expr::Moment moment;
};

/// What explain("analyze") shows of one plan.
struct Tally {
  int64_t rows = 0;
  int64_t bytes = 0;
  /// Processor time while the plan ran, with that of its inputs and its consumers.
  int64_t total_nanoseconds = 0;
  std::atomic<int64_t> consumer_nanoseconds = 0;
  bool from_cache = false;
  std::optional<source::ScanCounts> scan;
  std::deque<Tally> inputs;
};

/// Whether the plan's cache serves this demand, and what it needs to be filled.
bool UsesCache(const Plan& plan, const Demand& demand);
Demand CacheDemand(const Plan& plan);

Status Execute(const Plan& plan, const Demand& demand, const Action& action, BatchSink* sink,
               Tally* tally = nullptr);

/// A sink made of a function. It lends its threads to `next`, if there is one.
class Stage final : public BatchSink {
 public:
  explicit Stage(frame::Prepare prepare, BatchSink* next = nullptr)
      : prepare_(std::move(prepare)), next_(next) {}

  Result<Turn> Prepare(Batch batch) override { return prepare_(std::move(batch)); }
  Status Work() override { return next_ != nullptr ? next_->Work() : Status::OK(); }

 private:
  frame::Prepare prepare_;
  BatchSink* next_;
};

/// For a stage that does all its work in row order.
Prepare InTurn(std::function<Status(Batch)> take);

/// One plan's part in an action.
class Step {
 public:
  Step(const Plan& plan, const Demand& demand, const Action& action, BatchSink* sink, Tally* tally);

  const Demand& demand() const { return demand_; }
  const Demand& asked(size_t input) const { return asked_[input]; }
  const Runtime& runtime() const { return action_.runtime; }
  const expr::Moment& moment() const { return action_.moment; }
  BatchSink* sink() const { return sink_; }
  /// Null unless the action is measured.
  Tally* tally() const { return tally_; }

  /// Runs an input.
  Status Pull(size_t input, Prepare prepare) const;

  /// Passes a batch on from within a Prepare.
  Result<Turn> Pass(Batch batch) const;
  /// Passes a batch on from within a turn.
  Status Deliver(Batch batch) const;
  /// The same for one of many parts of a batch, which must not pile up in the sink.
  Status DeliverPart(Batch batch) const;
  /// Makes batches on all threads, and passes them on in order.
  Status Emit(size_t count, const std::function<Result<Batch>(size_t)>& make) const;

 private:
  const Plan& plan_;
  const Demand& demand_;
  std::vector<Demand> asked_;
  const Action& action_;
  BatchSink* sink_;
  Tally* tally_;
};

}  // namespace ingate::frame
