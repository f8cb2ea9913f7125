#include "ingate/value/zone_text.h"

#include <algorithm>
#include <array>

#include "ingate/base/text.h"

namespace ingate {
namespace {

struct ZoneName {
  std::string_view abbreviation;
  std::string_view full;
  std::string_view id;
  int32_t offset_minutes;
};

constexpr auto kZoneNames = std::to_array<ZoneName>({
    {"UTC", "Coordinated Universal Time", "UTC", 0},
    {"GMT", "Greenwich Mean Time", "UTC", 0},
    {"EST", "Eastern Standard Time", "America/New_York", -300},
    {"EDT", "Eastern Daylight Time", "America/New_York", -240},
    {"CST", "Central Standard Time", "America/Chicago", -360},
    {"CDT", "Central Daylight Time", "America/Chicago", -300},
    {"MST", "Mountain Standard Time", "America/Denver", -420},
    {"MDT", "Mountain Daylight Time", "America/Denver", -360},
    {"PST", "Pacific Standard Time", "America/Los_Angeles", -480},
    {"PDT", "Pacific Daylight Time", "America/Los_Angeles", -420},
    {"AKST", "Alaska Standard Time", "America/Anchorage", -540},
    {"AKDT", "Alaska Daylight Time", "America/Anchorage", -480},
    {"HST", "Hawaii-Aleutian Standard Time", "Pacific/Honolulu", -600},
    {"BRT", "Brasilia Standard Time", "America/Sao_Paulo", -180},
    {"WET", "Western European Standard Time", "Atlantic/Canary", 0},
    {"WEST", "Western European Summer Time", "Atlantic/Canary", 60},
    {"CET", "Central European Standard Time", "Europe/Paris", 60},
    {"CEST", "Central European Summer Time", "Europe/Paris", 120},
    {"EET", "Eastern European Standard Time", "Europe/Bucharest", 120},
    {"EEST", "Eastern European Summer Time", "Europe/Bucharest", 180},
    {"MSK", "Moscow Standard Time", "Europe/Moscow", 180},
    {"SAST", "South Africa Standard Time", "Africa/Johannesburg", 120},
    {"IST", "India Standard Time", "Asia/Kolkata", 330},
    {"HKT", "Hong Kong Standard Time", "Asia/Hong_Kong", 480},
    {"SGT", "Singapore Standard Time", "Asia/Singapore", 480},
    {"JST", "Japan Standard Time", "Asia/Tokyo", 540},
    {"KST", "Korean Standard Time", "Asia/Seoul", 540},
    {"AWST", "Australian Western Standard Time", "Australia/Perth", 480},
    {"AEST", "Australian Eastern Standard Time", "Australia/Sydney", 600},
    {"AEDT", "Australian Eastern Daylight Time", "Australia/Sydney", 660},
    {"NZST", "New Zealand Standard Time", "Pacific/Auckland", 720},
    {"NZDT", "New Zealand Daylight Time", "Pacific/Auckland", 780},
});

bool MayBeInId(char c) {
  const bool letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
  return letter || (c >= '/' && c <= ':') || c == '_' || c == '+' || c == '-';
}

std::string_view IdAtFront(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, MayBeInId)};
}

}  // namespace

size_t ReadZoneId(std::string_view text, WrittenZone* out) {
  const std::string_view id = IdAtFront(text);
  const std::optional<TimeZone> zone = TimeZone::FindInValue(id);
  if (!zone) return 0;
  *out = {.zone = *zone};
  return id.size();
}

size_t ReadZoneName(std::string_view text, WrittenZone* out) {
  const std::string_view word = IdAtFront(text);
  for (const ZoneName& name : kZoneNames) {
    const bool full = AsciiEqualsIgnoreCase(text.substr(0, name.full.size()), name.full);
    if (!full && !AsciiEqualsIgnoreCase(word, name.abbreviation)) continue;
    if (ReadZoneId(name.id, out) == 0) return 0;
    out->named_offset = name.offset_minutes * 60;
    return full ? name.full.size() : word.size();
  }
  return ReadZoneId(text, out);
}

std::vector<std::string> NamesOfZone(const TimeZone& zone, bool full) {
  constexpr int64_t kJanuary2025 = 1'736'000'000;
  constexpr int64_t kJuly2025 = 1'752'000'000;
  std::vector<std::string> names(2);
  for (const int64_t instant : {kJanuary2025, kJuly2025}) {
    const TimeZone::Season season = zone.SeasonAt(instant);
    const auto* name = std::ranges::find(kZoneNames, season.abbreviation, &ZoneName::abbreviation);
    if (name == kZoneNames.end() || name->offset_minutes * 60 != season.offset) return {};
    names[season.daylight_saving ? 1 : 0] = full ? name->full : name->abbreviation;
  }
  if (names[1].empty()) names[1] = names[0];
  return names;
}

}  // namespace ingate
