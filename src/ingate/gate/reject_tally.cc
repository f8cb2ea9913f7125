#include "ingate/gate/reject_tally.h"

#include <algorithm>
#include <functional>

namespace ingate {

void RejectTally::Add(const Rejects& rejects, size_t count, const std::string& path) {
  constexpr size_t kSamples = 20;
  for (size_t i = 0; i < count; ++i) {
    RejectGroup& group = groups_[{rejects.fault(i).column, ReasonName(rejects.fault(i).cause)}];
    if (group.count++ == 0) group.first = rejects.Sample(i, path);
    if (samples_.size() < kSamples) samples_.push_back(rejects.Sample(i, path));
  }
}

void RejectTally::Report(RunResult* result) const {
  for (const auto& [key, group] : groups_) {
    result->reasons[group.first.reason] += group.count;
    result->groups.push_back(group);
  }
  std::ranges::stable_sort(result->groups, std::greater(), &RejectGroup::count);
  result->samples = samples_;
}

}  // namespace ingate
