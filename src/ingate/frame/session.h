#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "ingate/base/batch_sink.h"
#include "ingate/base/error.h"
#include "ingate/expr/settings.h"

namespace ingate {

/// How one action runs.
struct RunOptions {
  /// A signal handler or another thread sets it to end the action early.
  const std::atomic<bool>* stop = nullptr;
  /// Told of what is no failure, on any thread. Without it, warnings go to standard error.
  std::function<void(const std::string&)> warn;
};

/// Spark's settings. Copies share them, and any thread may use them.
class Session {
 public:
  static constexpr int kMaxThreads = 256;

  Session();

  /// "spark.master" of the form local[N] sets the number of threads.
  Status Set(const std::string& key, const std::string& value) const;
  void Unset(const std::string& key) const;

  /// As they are now, with the defaults filled in.
  std::shared_ptr<const Settings> settings() const;

  Runtime RuntimeFor(const RunOptions& run) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace ingate
