#include "bridge.h"

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <future>
#include <set>
#include <thread>

#include "ingate/base/text.h"

namespace ingate::python {
namespace {

constexpr auto kSignalPoll = std::chrono::milliseconds(10);

nb::object Errors(const char* name) { return nb::module_::import_("ingate.errors").attr(name); }

// Stops the tasks of daemon threads at exit, before the statics that they use are destroyed.
class RunningTasks {
 public:
  // With the GIL.
  static RunningTasks& Instance() {
    static RunningTasks* const kTasks = [] {
      Py_AtExit([] { Instance().StopAll(); });
      return new RunningTasks;  // NOLINT(cppcoreguidelines-owning-memory): it outlives all threads.
    }();
    return *kTasks;
  }

  std::future<void> Start(const std::function<void()>& task, Action* action) {
    const std::scoped_lock lock(mutex_);
    std::future<void> run = std::async(std::launch::async, [this, &task, action] {
      const auto end = [this](Action* ended) { End(ended); };
      const std::unique_ptr<Action, decltype(end)> running(action, end);
      task();
    });
    // The threads that were running are not in a forked child.
    if (process_ != getpid()) actions_.clear();
    process_ = getpid();
    actions_.insert(action);
    return run;
  }

 private:
  void End(Action* action) {
    const std::scoped_lock lock(mutex_);
    actions_.erase(action);
    ended_.notify_all();
  }

  void StopAll() {
    if (process_ != getpid()) return;
    std::unique_lock lock(mutex_);
    for (Action* action : actions_) action->Stop();
    ended_.wait(lock, [&] { return actions_.empty(); });
  }

  std::mutex mutex_;
  std::condition_variable ended_;
  std::set<Action*> actions_;
  pid_t process_ = 0;
};

}  // namespace

WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

void Raise(const Status& status) {
  const nb::object error = Errors("_of_status")(KindOf(status), ToText(status.message()));
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

nb::str ToText(const std::string& text) {
  const std::string valid = AsUtf8(text);
  return nb::str(valid.data(), valid.size());
}

void Warn(const std::string& message) { Errors("_warn")(ToText(message)); }

RunOptions Action::options() {
  return {.stop = &stop_, .warn = [this](const std::string& message) {
            const std::scoped_lock lock(mutex_);
            warnings_.push_back(message);
          }};
}

std::vector<std::string> Action::TakeWarnings() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(warnings_, {});
}

void Action::Wait(const std::function<void()>& task) {
  std::future<void> run = RunningTasks::Instance().Start(task, this);
  const auto finished = [&] {
    const WithoutGil release;
    return run.wait_for(kSignalPoll) == std::future_status::ready;
  };
  try {
    for (bool done = false; !done;) {
      done = finished();
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      for (const std::string& message : TakeWarnings()) Warn(message);
    }
  } catch (...) {
    Stop();
    const WithoutGil release;
    run.wait();
    throw;
  }
  run.get();
}

}  // namespace ingate::python
