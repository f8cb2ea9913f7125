#include "ingate/value/time_zone.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <system_error>
#include <vector>

#include <cctz/time_zone.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/value/civil.h"
#include "ingate/value/digits.h"

namespace ingate {
namespace {

constexpr cctz::civil_second kEpoch(1970, 1, 1, 0, 0, 0);
constexpr size_t kMaxIdSize = 64;

// Java's ZoneId.SHORT_IDS.
struct ShortId {
  std::string_view id;
  std::string_view meaning;
  bool misleading = false;
};

constexpr auto kShortIds = std::to_array<ShortId>({
    {"ACT", "Australia/Darwin", true},
    {"AET", "Australia/Sydney"},
    {"AGT", "America/Argentina/Buenos_Aires"},
    {"ART", "Africa/Cairo", true},
    {"AST", "America/Anchorage", true},
    {"BET", "America/Sao_Paulo"},
    {"BST", "Asia/Dhaka", true},
    {"CAT", "Africa/Harare"},
    {"CNT", "America/St_Johns"},
    {"CST", "America/Chicago"},
    {"CTT", "Asia/Shanghai"},
    {"EAT", "Africa/Addis_Ababa"},
    {"ECT", "Europe/Paris", true},
    {"EST", "-05:00"},
    {"HST", "-10:00"},
    {"IET", "America/Indiana/Indianapolis"},
    {"IST", "Asia/Kolkata"},
    {"JST", "Asia/Tokyo"},
    {"MIT", "Pacific/Apia"},
    {"MST", "-07:00"},
    {"NET", "Asia/Yerevan"},
    {"NST", "Pacific/Auckland", true},
    {"PLT", "Asia/Karachi"},
    {"PNT", "America/Phoenix"},
    {"PRT", "America/Puerto_Rico"},
    {"PST", "America/Los_Angeles"},
    {"SST", "Pacific/Guadalcanal", true},
    {"VST", "Asia/Ho_Chi_Minh"},
});

const ShortId* FindShortId(std::string_view id) {
  if (id.size() != 3) return nullptr;
  const auto* found = std::ranges::find(kShortIds, id, &ShortId::id);
  return found == kShortIds.end() ? nullptr : found;
}

// +h, +hh, +hhmm, +hhmmss, +h:m, +hh:mm or +hh:mm:ss.
std::optional<int32_t> ParseOffset(std::string_view text) {
  const char sign = text[0];
  text.remove_prefix(1);
  const bool colons = text.find(':') != std::string_view::npos;
  if (!colons && text.size() > 1 && text.size() % 2 != 0) return std::nullopt;
  std::array<uint32_t, 3> parts{};
  for (uint32_t& part : parts) {
    size_t size = 0;
    for (; size < 2 && size < text.size() && IsDigit(text[size]); ++size) {
      part = (part * 10) + (text[size] - '0');
    }
    if (size == 0) return std::nullopt;
    text.remove_prefix(size);
    if (text.empty()) {
      int32_t offset = 0;
      if (OffsetFromClock(sign, parts[0], parts[1], parts[2], &offset)) return offset;
    }
    if (colons && !text.starts_with(':')) return std::nullopt;
    if (colons) text.remove_prefix(1);
  }
  return std::nullopt;
}

// Each part of a region's id starts with a capital. That keeps out paths, and the files beside the
// zones, such as localtime and right/UTC.
bool IsSpelledAsRegion(std::string_view id) {
  bool starts_part = true;
  for (const char c : id) {
    const bool other = (c >= 'a' && c <= 'z') || IsDigit(c) || c == '_' || c == '-' || c == '+';
    if ((c < 'A' || c > 'Z') && (starts_part || (!other && c != '/'))) return false;
    starts_part = c == '/';
  }
  return !starts_part && id.size() <= kMaxIdSize;
}

// Where cctz looks.
std::filesystem::path ZoneFolder() {
  const char* folder = std::getenv("TZDIR");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return folder != nullptr && *folder != '\0' ? folder : "/usr/share/zoneinfo";
}

int32_t OffsetIn(const cctz::time_zone& rules, int64_t local_seconds) {
  const auto instant = rules.lookup(kEpoch + local_seconds).pre;
  return static_cast<int32_t>(local_seconds - instant.time_since_epoch().count());
}

cctz::time_zone::absolute_lookup LookUpInstant(const cctz::time_zone& rules, int64_t seconds) {
  return rules.lookup(cctz::time_point<cctz::seconds>(cctz::seconds(seconds)));
}

}  // namespace

struct TimeZone::Region {
  explicit Region(const cctz::time_zone& zone) : rules(zone), periods(2 * kPeriodCount) {
    for (size_t i = 0; i < kPeriodCount; ++i) {
      const int64_t start = kTableStart + static_cast<int64_t>(i * kPeriodSeconds);
      const int64_t last = start + kPeriodSeconds - 1;
      periods[i].offsets = {OffsetIn(rules, start), OffsetIn(rules, last)};
      periods[kPeriodCount + i].offsets = {LookUpInstant(rules, start).offset,
                                           LookUpInstant(rules, last).offset};
    }
    cctz::time_zone::civil_transition transition;
    for (auto at = cctz::time_point<cctz::seconds>::min();
         rules.next_transition(at, &transition);) {
      at = rules.lookup(transition.to).trans;
      const bool local = Note(std::max(transition.from, transition.to) - kEpoch, periods.data());
      if (!Note(at.time_since_epoch().count(), &periods[kPeriodCount]) && !local) break;
    }
  }

  // Returns false if the change comes after the last period.
  static bool Note(int64_t seconds, Period* table) {
    const int64_t change = seconds - kTableStart;
    if (change < 0) return true;
    if (change / kPeriodSeconds >= kPeriodCount) return false;
    Period& period = table[change / kPeriodSeconds];
    period.change = period.change == kPeriodSeconds ? static_cast<uint32_t>(change % kPeriodSeconds)
                                                    : Period::kSeveralChanges;
    return true;
  }

  cctz::time_zone rules;
  std::vector<Period> periods;
};

Result<TimeZone> TimeZone::Find(std::string_view id) {
  const ShortId* short_id = FindShortId(id);
  if (const auto zone = FindInValue(short_id != nullptr ? short_id->meaning : id)) return *zone;
  if (IsSpelledAsRegion(id) && !FindRegion("Etc/UTC")) {
    return CouldNotRun("INVALID_TIMEZONE",
                       fmt::format("Cannot load the time zone {}: {} holds no zone files. Install "
                                   "the tzdata package, or give an offset such as +01:00.",
                                   Quoted(id), Printable(ZoneFolder().native())));
  }
  return UsageError("INVALID_TIMEZONE",
                    fmt::format("{} is not a time zone. Give a region such as Europe/Berlin or "
                                "America/New_York, in that letter case, or UTC, or an offset from "
                                "-18:00 to +18:00.",
                                Quoted(id)));
}

std::optional<TimeZone> TimeZone::FindInValue(std::string_view id) {
  if (const ShortId* short_id = FindShortId(id)) {
    if (short_id->misleading) return std::nullopt;
    id = short_id->meaning;
  }
  if (const std::optional<TimeZone> zone = FindFixed(id)) return zone;
  return FindRegion(id);
}

std::optional<TimeZone> TimeZone::FindFixed(std::string_view id) {
  if (id.empty()) return std::nullopt;
  TimeZone zone(0);
  if (id == "Z") return zone;
  for (const char* prefix : {"UTC", "GMT", "UT"}) {
    if (!id.starts_with(prefix)) continue;
    zone.name_ = prefix;
    id.remove_prefix(zone.name().size());
    break;
  }
  const std::optional<int32_t> offset = id.empty() ? 0 : ParseOffset(id);
  if (!offset) return std::nullopt;
  zone.fixed_offset_ = *offset;
  return zone;
}

std::optional<TimeZone> TimeZone::FindRegion(std::string_view id) {
  // Values may name a zone each, so a thread remembers those that it has seen and takes no lock.
  thread_local std::map<std::string, TimeZone, std::less<>> seen;
  if (const auto found = seen.find(id); found != seen.end()) return found->second;

  // cctz remembers every name that it is asked for, so it is not asked for junk.
  std::error_code ignored;
  if (!IsSpelledAsRegion(id) || !is_regular_file(ZoneFolder() / id, ignored)) return std::nullopt;
  cctz::time_zone rules;
  if (!cctz::load_time_zone(std::string(id), &rules)) return std::nullopt;

  static std::mutex mutex;
  static std::map<std::string, Region> regions;
  const std::scoped_lock lock(mutex);
  TimeZone zone;
  const auto& [name, region] = *regions.try_emplace(std::string(id), rules).first;
  zone.name_ = name.c_str();
  zone.region_ = &region;
  zone.periods_ = region.periods.data();
  seen.emplace(id, zone);
  return zone;
}

TimeZone::Season TimeZone::SeasonAt(int64_t seconds) const {
  if (is_fixed()) return {.offset = fixed_offset_, .abbreviation = name_};
  const auto found = LookUpInstant(region_->rules, seconds);
  return {.offset = found.offset, .daylight_saving = found.is_dst, .abbreviation = found.abbr};
}

// Both wrap around at the ends of the range, some 292,000 years away.
int64_t TimeZone::ToLocal(int64_t utc_micros) const {
  const int64_t offset = OffsetAtInstant(FloorDiv(utc_micros, kMicrosPerSecond));
  return static_cast<int64_t>(Int128{utc_micros} + (offset * kMicrosPerSecond));
}

int64_t TimeZone::ToInstant(int64_t local_micros) const {
  const int64_t offset = OffsetAt(FloorDiv(local_micros, kMicrosPerSecond));
  return static_cast<int64_t>(Int128{local_micros} - (offset * kMicrosPerSecond));
}

int32_t TimeZone::OffsetFromRules(int64_t local_seconds) const {
  return OffsetIn(region_->rules, local_seconds);
}

}  // namespace ingate
