#pragma once

#include <chrono>
#include <cstdio>

#include "ingate/gate/load_options.h"

namespace ingate {

/// One line on a terminal. It appears only if the run lasts, and is gone when the bar is destroyed.
class ProgressBar {
 public:
  explicit ProgressBar(std::FILE* terminal) : terminal_(terminal) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void Show(const Progress& progress);

 private:
  using Clock = std::chrono::steady_clock;

  std::FILE* terminal_;
  Clock::time_point last_shown_ = Clock::now();
  bool shown_ = false;
};

}  // namespace ingate
