// Time zones as Java has them, from the system's zone files.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ingate/base/error.h"

namespace ingate {

/// Cheap to copy and safe to share: a region's rules are loaded once and kept.
class TimeZone {
 public:
  /// UTC.
  TimeZone() = default;

  /// A fixed number of seconds east of UTC.
  explicit TimeZone(int32_t offset) : fixed_offset_(offset) {}

  /// Takes what Spark takes: Europe/Berlin, UTC, GMT, Z, +05:30, UTC+3, and short ids such as PST.
  static Result<TimeZone> Find(std::string_view id);

  /// The same for a zone that is written in a value. There it leaves out the short ids by which
  /// Java means something else than people do, such as BST for Bangladesh.
  static std::optional<TimeZone> FindInValue(std::string_view id);

  /// Seconds east of UTC when clocks here show `local_seconds` since 1970-01-01 00:00. A time that
  /// clocks skip or repeat takes the offset from before the change, as in Java.
  int32_t OffsetAt(int64_t local_seconds) const {
    if (region_ == nullptr) return fixed_offset_;
    const auto since_start = static_cast<uint64_t>(local_seconds - kTableStart);
    const uint64_t index = since_start / kPeriodSeconds;
    if (index < periods_.size()) [[likely]] {
      const Period& period = periods_[index];
      if (period.change != Period::kSeveralChanges) [[likely]] {
        return period.offsets[since_start % kPeriodSeconds >= period.change ? 1 : 0];
      }
    }
    return OffsetFromRules(local_seconds);
  }

 private:
  struct Region;

  // Local time from 1900 on is cut into periods of 48 days, nearly all with at most one change of
  // offset. So a look-up needs no search, in whatever order the values come.
  static constexpr int64_t kTableStart = -2'208'988'800;
  static constexpr uint32_t kPeriodSeconds = 1 << 22;

  struct Period {
    static constexpr uint32_t kSeveralChanges = UINT32_MAX;

    uint32_t change = kPeriodSeconds;  // Seconds into the period.
    std::array<int32_t, 2> offsets{};  // Before the change, and from it on.
  };

  static std::optional<TimeZone> FindRegion(std::string_view id);
  int32_t OffsetFromRules(int64_t local_seconds) const;

  int32_t fixed_offset_ = 0;
  const Region* region_ = nullptr;
  std::span<const Period> periods_;
};

}  // namespace ingate
