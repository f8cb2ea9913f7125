// How errors, warnings and Ctrl-C cross between Python and the library. All of it needs the GIL.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>

#include "ingate/base/error.h"
#include "ingate/frame/session.h"

namespace ingate::python {

namespace nb = nanobind;

/// Throws the exception that ingate.errors has for the status.
[[noreturn]] void Raise(const Status& status);

inline void Must(const Status& status) {
  if (!status.ok()) [[unlikely]]
    Raise(status);
}

template <typename T>
T Must(Result<T> result) {
  Must(result.status());
  return std::move(result).ValueUnsafe();
}

/// Takes what a function of Python's C API returned, and throws its error if it failed.
inline nb::object Own(PyObject* object) {
  if (object == nullptr) [[unlikely]]
    throw nb::python_error();
  return nb::steal(object);
}

/// Paths and settings cross as bytes, since a path need not be UTF-8.
inline std::string FromBytes(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// Bytes that are not UTF-8 are spelled out.
nb::str ToText(const std::string& text);

void Warn(const std::string& message);

/// Releases the GIL while it lives. An interpreter that has ended meanwhile unwinds a daemon thread
/// that asks for the GIL, which would abort the process; such a thread sleeps here instead.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Runs tasks without the GIL and on a thread of their own, so that the caller's can answer Ctrl-C.
class Action {
 public:
  /// Valid while the action lives.
  RunOptions options();

  /// If a signal's handler or a warning raises, the task is stopped and that exception is thrown.
  template <typename Task>
  auto Run(const Task& task) {
    std::optional<decltype(task())> result;
    Wait([&] { result.emplace(task()); });
    return *std::move(result);
  }

  void Stop() { stop_ = true; }
  std::vector<std::string> TakeWarnings();

 private:
  void Wait(const std::function<void()>& task);

  std::atomic<bool> stop_ = false;
  std::mutex mutex_;
  std::vector<std::string> warnings_;
};

/// Runs `task(RunOptions)` as one action, and gives its value or raises its error.
template <typename Task>
auto Act(const Task& task) {
  Action action;
  const RunOptions options = action.options();
  return Must(action.Run([&] { return task(options); }));
}

void BindGate(nb::module_& module);
void BindExpr(nb::module_& module);
void BindFrame(nb::module_& module);

}  // namespace ingate::python
