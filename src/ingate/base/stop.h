#pragma once

#include <atomic>

#include "ingate/base/error.h"

namespace ingate {

/// A view of the caller's flag, which a signal handler or another thread sets to end a run early.
class StopToken {
 public:
  StopToken() = default;
  explicit StopToken(const std::atomic<bool>* flag) : flag_(flag) {}

  /// A token that also answers to a second flag.
  StopToken Or(const std::atomic<bool>* other) const {
    StopToken both = *this;
    both.other_ = other;
    return both;
  }

  bool requested() const { return IsSet(flag_) || IsSet(other_); }
  Status Check() const { return requested() ? Interrupted() : Status::OK(); }

 private:
  static bool IsSet(const std::atomic<bool>* flag) {
    return flag != nullptr && flag->load(std::memory_order_relaxed);
  }

  const std::atomic<bool>* flag_ = nullptr;
  const std::atomic<bool>* other_ = nullptr;
};

}  // namespace ingate
