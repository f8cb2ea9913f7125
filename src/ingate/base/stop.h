#pragma once

#include <atomic>

#include "ingate/base/error.h"

namespace ingate {

/// A view of the caller's flag, which a signal handler or another thread sets to end a run early.
class StopToken {
 public:
  StopToken() = default;
  explicit StopToken(const std::atomic<bool>* flag) : flag_(flag) {}

  bool requested() const { return flag_ != nullptr && flag_->load(std::memory_order_relaxed); }
  Status Check() const { return requested() ? Interrupted() : Status::OK(); }

 private:
  const std::atomic<bool>* flag_ = nullptr;
};

}  // namespace ingate
