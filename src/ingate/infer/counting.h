// Text formats whose parsers count values and keep none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "ingate/csv/layout.h"
#include "ingate/infer/profile.h"
#include "ingate/infer/settings.h"
#include "ingate/json/syntax.h"
#include "ingate/record/text_format.h"
#include "ingate/survey/readings.h"

namespace ingate::infer {

/// With more paths than this in JSON, inference stops rather than fill the memory.
inline constexpr size_t kMostPaths = 250'000;

FileProblem TooManyKeys();

/// Offsets and lines count from the start of the block.
struct BlockCounts {
  /// For CSV, by position.
  std::vector<Profile> columns;
  /// For JSON.
  Profile record;
  /// The records that voted.
  int64_t sampled = 0;
  /// Records by their number of fields or keys.
  std::map<int64_t, Sighting> widths;
};

/// What the parsers of one scan share. The scan knows only parsed blocks, so each block's counts
/// wait here for its client.
class Counting {
 public:
  /// `settings` outlive it. Without `values`, only widths are counted.
  Counting(const Settings& settings, bool values)
      : settings_(settings), readings_(settings.read), values_(values) {}

  const Settings& settings() const { return settings_; }
  const Readings& readings() const { return readings_; }
  bool counts_values() const { return values_; }

  /// Goes by the record's text, so that the sample is the same however the file is cut.
  bool Samples(std::string_view record) const {
    constexpr size_t kSteps = 1 << 30;
    return settings_.sampling_ratio >= 1 ||
           static_cast<double>(std::hash<std::string_view>()(record) % kSteps) <
               settings_.sampling_ratio * kSteps;
  }

  void Leave(const ParsedBlock* block, BlockCounts counts) {
    const std::scoped_lock lock(mutex_);
    waiting_[block] = std::move(counts);
  }

  BlockCounts Collect(const ParsedBlock* block) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(waiting_[block], {});
  }

 private:
  const Settings& settings_;
  Readings readings_;
  bool values_;
  std::mutex mutex_;
  std::map<const ParsedBlock*, BlockCounts> waiting_;
};

/// `layout` has no bindings. `counting` outlives the format.
std::unique_ptr<TextFormat> MakeCountingFormat(csv::Layout layout, Counting* counting);
std::unique_ptr<TextFormat> MakeCountingFormat(json::Syntax syntax, Counting* counting);

}  // namespace ingate::infer
