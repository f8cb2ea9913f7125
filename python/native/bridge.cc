#include "bridge.h"

#include <chrono>
#include <future>

#include "ingate/base/text.h"

namespace ingate::python {
namespace {

constexpr auto kSignalPoll = std::chrono::milliseconds(10);

nb::object Errors(const char* name) { return nb::module_::import_("ingate.errors").attr(name); }

}  // namespace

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
  std::future<void> run = std::async(std::launch::async, std::cref(task));
  const auto finished = [&] {
    const nb::gil_scoped_release release;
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
    const nb::gil_scoped_release release;
    run.wait();
    throw;
  }
  run.get();
}

}  // namespace ingate::python
