// Time zones as Java has them, from the system's zone files.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ingate/base/error.h"

namespace ingate {

/// Cheap to copy and safe to share: a region's rules are loaded once and kept.
class TimeZone {
 public:
  /// UTC.
  TimeZone() = default;

  /// A fixed number of seconds east of UTC.
  explicit TimeZone(int32_t offset) : fixed_offset_(offset), name_("") {}

  /// Takes what Spark takes: Europe/Berlin, UTC, GMT, Z, +05:30, UTC+3, and short ids such as PST.
  static Result<TimeZone> Find(std::string_view id);

  /// The same for a zone that is written in a value. There it leaves out the short ids by which
  /// Java means something else than people do, such as BST for Bangladesh.
  static std::optional<TimeZone> FindInValue(std::string_view id);

  /// Seconds east of UTC when clocks here show `local_seconds` since 1970-01-01 00:00. A time that
  /// clocks skip or repeat takes the offset from before the change, as in Java.
  int32_t OffsetAt(int64_t local_seconds) const {
    if (region_ == nullptr) return fixed_offset_;
    const int32_t* offset = FindOffset(periods_, local_seconds);
    return offset != nullptr ? *offset : OffsetFromRules(local_seconds);
  }

  /// Seconds east of UTC at `seconds` since 1970-01-01 00:00 UTC.
  int32_t OffsetAtInstant(int64_t seconds) const {
    if (region_ == nullptr) return fixed_offset_;
    const int32_t* offset = FindOffset(periods_ + kPeriodCount, seconds);
    return offset != nullptr ? *offset : SeasonAt(seconds).offset;
  }

  struct Season {
    int32_t offset = 0;
    bool daylight_saving = false;
    std::string_view abbreviation;  ///< As the zone files have it.
  };

  /// Slower than the offset alone.
  Season SeasonAt(int64_t seconds) const;

  bool is_fixed() const { return region_ == nullptr; }

  /// A region's id, or what stood before a fixed offset: UTC, GMT, UT or nothing.
  std::string_view name() const { return name_; }

  /// Between an instant and what clocks here show at it, both in microseconds.
  int64_t ToLocal(int64_t utc_micros) const;
  int64_t ToInstant(int64_t local_micros) const;

 private:
  struct Region;

  // Time from 1900 on is cut into periods of 48 days, nearly all with at most one change of
  // offset. So a look-up needs no search, in whatever order the values come.
  static constexpr int64_t kTableStart = -2'208'988'800;
  static constexpr uint32_t kPeriodSeconds = 1 << 22;
  static constexpr uint32_t kPeriodCount = 2048;  // To the year 2172.

  struct Period {
    static constexpr uint32_t kSeveralChanges = UINT32_MAX;

    uint32_t change = kPeriodSeconds;  // Seconds into the period.
    std::array<int32_t, 2> offsets{};  // Before the change, and from it on.
  };

  static const int32_t* FindOffset(const Period* periods, int64_t seconds) {
    const auto since_start = static_cast<uint64_t>(seconds - kTableStart);
    if (since_start / kPeriodSeconds >= kPeriodCount) [[unlikely]] {
      return nullptr;
    }
    const Period& period = periods[since_start / kPeriodSeconds];
    if (period.change == Period::kSeveralChanges) [[unlikely]] {
      return nullptr;
    }
    return &period.offsets[since_start % kPeriodSeconds >= period.change ? 1 : 0];
  }

  static std::optional<TimeZone> FindFixed(std::string_view id);
  static std::optional<TimeZone> FindRegion(std::string_view id);
  int32_t OffsetFromRules(int64_t local_seconds) const;

  int32_t fixed_offset_ = 0;
  const char* name_ = "UTC";
  const Region* region_ = nullptr;
  const Period* periods_ = nullptr;  // Those of local time, then those of UTC.
};

}  // namespace ingate
