#include "ingate/frame/step.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <utility>

#include "ingate/base/parallel.h"
#include "ingate/frame/batches.h"
#include "ingate/frame/work_clock.h"

namespace ingate::frame {
namespace {

Status Nothing() { return Status::OK(); }

// Stands between a plan and its consumer.
class Meter final : public BatchSink {
 public:
  Meter(BatchSink* next, Tally* tally) : next_(next), tally_(tally) {}

  Result<Turn> Prepare(Batch batch) override {
    const int64_t rows = batch.rows;
    const int64_t bytes = BytesOf(batch);
    ARROW_ASSIGN_OR_RAISE(Turn turn, Timed([&] { return next_->Prepare(std::move(batch)); }));
    return [this, rows, bytes, turn = std::move(turn)] {
      tally_->rows += rows;
      tally_->bytes += bytes;
      return Timed(turn);
    };
  }

  Status Work() override {
    return Timed([&] { return next_->Work(); });
  }

 private:
  template <typename Task>
  std::invoke_result_t<Task> Timed(const Task& task) {
    const int64_t start = ThreadNanoseconds();
    auto result = task();
    tally_->consumer_nanoseconds += ThreadNanoseconds() - start;
    return result;
  }

  BatchSink* next_;
  Tally* tally_;
};

Status ProduceOrReplay(const Plan& plan, const Demand& demand, const Action& action,
                       BatchSink* sink, Tally* tally) {
  const Step step(plan, demand, action, sink, tally);
  if (!UsesCache(plan, demand)) return plan.Produce(step);
  Cache::Rows rows = plan.cache().rows();
  if (tally != nullptr) tally->from_cache = rows != nullptr;
  if (!rows) {
    std::vector<Batch> batches;
    Stage keep(InTurn([&](Batch batch) {
      batches.push_back(std::move(batch));
      return Status::OK();
    }));
    const Demand all = CacheDemand(plan);
    ARROW_RETURN_NOT_OK(plan.Produce(Step(plan, all, action, &keep, tally)));
    rows = std::make_shared<const std::vector<Batch>>(std::move(batches));
    plan.cache().Fill(rows);
  }
  return step.Emit(rows->size(), [&](size_t i) { return Only((*rows)[i], demand.wanted); });
}

}  // namespace

Action::Action(Runtime action_runtime) : runtime(std::move(action_runtime)) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  moment.now = std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

bool UsesCache(const Plan& plan, const Demand& demand) {
  const auto dropped = demand.wanted.begin() + static_cast<ptrdiff_t>(plan.output().kept());
  return plan.cache().enabled() &&
         std::find(dropped, demand.wanted.end(), true) == demand.wanted.end();
}

Demand CacheDemand(const Plan& plan) {
  Demand demand{.wanted = std::vector<bool>(plan.output().kept(), true)};
  demand.wanted.resize(plan.output().size());
  return demand;
}

Status Execute(const Plan& plan, const Demand& demand, const Action& action, BatchSink* sink,
               Tally* tally) {
  if (tally == nullptr) return ProduceOrReplay(plan, demand, action, sink, nullptr);
  tally->inputs.resize(plan.inputs().size());
  Meter meter(sink, tally);
  const int64_t start = ProcessNanoseconds();
  Status status = ProduceOrReplay(plan, demand, action, &meter, tally);
  tally->total_nanoseconds = ProcessNanoseconds() - start;
  return status;
}

Prepare InTurn(std::function<Status(Batch)> take) {
  return [take = std::move(take)](Batch batch) -> Result<Turn> {
    if (batch.rows == 0) return Nothing;
    return [&take, batch = std::move(batch)]() mutable { return take(std::move(batch)); };
  };
}

Step::Step(const Plan& plan, const Demand& demand, const Action& action, BatchSink* sink,
           Tally* tally)
    : plan_(plan),
      demand_(demand),
      asked_(plan.Ask(demand)),
      action_(action),
      sink_(sink),
      tally_(tally) {}

Status Step::Pull(size_t input, Prepare prepare) const {
  Stage stage(std::move(prepare), sink_);
  return Execute(*plan_.inputs()[input], asked_[input], action_, &stage,
                 tally_ != nullptr ? &tally_->inputs[input] : nullptr);
}

Result<Turn> Step::Pass(Batch batch) const {
  if (batch.rows == 0) return Nothing;
  return sink_->Prepare(std::move(batch));
}

Status Step::Deliver(Batch batch) const {
  ARROW_RETURN_NOT_OK(runtime().stop.Check());
  ARROW_ASSIGN_OR_RAISE(const Turn turn, Pass(std::move(batch)));
  return turn();
}

Status Step::DeliverPart(Batch batch) const {
  ARROW_RETURN_NOT_OK(Deliver(std::move(batch)));
  return sink_->Work();
}

Status Step::Emit(size_t count, const std::function<Result<Batch>(size_t)>& make) const {
  std::mutex mutex;
  std::condition_variable changed;
  size_t next = 0;
  Status failure;
  return ParallelFor(count, runtime().threads, [&](size_t index) {
    Turn turn;
    Status own = Guarded([&] {
      ARROW_RETURN_NOT_OK(runtime().stop.Check());
      ARROW_ASSIGN_OR_RAISE(Batch batch, make(index));
      return Pass(std::move(batch)).Value(&turn);
    });
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return next == index; });
    if (failure.ok()) failure = own.ok() ? Guarded(turn) : own;
    own = failure;
    ++next;
    lock.unlock();
    changed.notify_all();
    return own.ok() ? sink_->Work() : own;
  });
}

}  // namespace ingate::frame
