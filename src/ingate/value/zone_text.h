// Zones as the pattern letters V and z read and print them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/value/time_zone.h"

namespace ingate {

struct WrittenZone {
  /// As in Spark, PST and PDT both stand for the region, whatever the season. Which of the two it
  /// is settles only the hour that clocks repeat.
  int32_t OffsetAt(int64_t local_seconds) const {
    if (zone.OffsetAt(local_seconds + 3600) == named_offset) return *named_offset;
    return zone.OffsetAt(local_seconds);
  }

  TimeZone zone;
  std::optional<int32_t> named_offset;
};

/// Reads an id such as Europe/Berlin or +01:00 at the front of `text`. Returns its size, or 0.
size_t ReadZoneId(std::string_view text, WrittenZone* out);

/// The same, and also English names such as CEST and Pacific Standard Time.
size_t ReadZoneName(std::string_view text, WrittenZone* out);

/// The English names of the zone's standard and daylight saving time, or none if they are unknown.
std::vector<std::string> NamesOfZone(const TimeZone& zone, bool full);

}  // namespace ingate
