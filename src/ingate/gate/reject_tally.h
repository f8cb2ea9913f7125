#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ingate/gate/rejects.h"
#include "ingate/gate/run_result.h"

namespace ingate {

/// Counts a run's rejects by reason and column, and keeps the first ones as examples.
class RejectTally {
 public:
  /// Counts the first `count` of them.
  void Add(const Rejects& rejects, size_t count, const std::string& path);

  /// Sets the reasons, the groups and the samples.
  void Report(RunResult* result) const;

 private:
  std::map<std::pair<int32_t, std::string_view>, RejectGroup> groups_;
  std::vector<RejectSample> samples_;
};

}  // namespace ingate
