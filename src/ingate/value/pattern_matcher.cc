// Runs a compiled pattern over a value. As in Java, a section that fails is skipped, one that
// matches is never tried another way, and only at the end are the fields checked as a date.

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "ingate/base/bytes.h"
#include "ingate/base/text.h"
#include "ingate/value/calendar.h"
#include "ingate/value/digits.h"
#include "ingate/value/iso.h"
#include "ingate/value/pattern.h"
#include "ingate/value/pattern_program.h"
#include "ingate/value/zone_text.h"

namespace ingate {
namespace {

using Action = PatternProgram::Action;
using Field = PatternProgram::Field;
using Name = PatternProgram::Name;
using Step = PatternProgram::Step;
using enum PatternProgram::Field;

// What a step took from the front of the text. A size of 0 means that it failed.
struct Taken {
  size_t size = 0;
  uint32_t value = 0;
};

class Fields {
 public:
  explicit Fields(PatternCaptures* captures) : captures_(captures) {}

  bool Has(Field field) const { return ((seen_ >> field) & 1) != 0; }
  bool HasRare() const { return seen_ >> kDayOfYear != 0; }
  uint32_t Get(Field field, uint32_t absent = 0) const {
    return Has(field) ? captures_->fields[field].value : absent;
  }

  // Returns false if the field already has another value.
  bool Set(Field field, uint32_t value, size_t start = 0, size_t size = 0) {
    if (Has(field)) [[unlikely]] {
      return Get(field) == value;
    }
    captures_->fields[field] = {value, static_cast<uint16_t>(start), static_cast<uint16_t>(size)};
    seen_ |= 1U << field;
    return true;
  }

  uint32_t seen() const { return seen_; }
  void RollBack(uint32_t seen) { seen_ = seen; }

 private:
  PatternCaptures* captures_;  // Kept apart so that `seen_` can live in a register.
  uint32_t seen_ = 0;
};

Taken TakeTwoDigits(std::string_view text) {
  if (text.size() < 2 || !IsDigit(text[0]) || !IsDigit(text[1])) return {};
  return {2, static_cast<uint32_t>(((text[0] - '0') * 10) + (text[1] - '0'))};
}

Taken TakeFixedDigits(std::string_view text, size_t count) {
  const uint64_t digits = KeepDigits(LoadDigits(text), count);
  if (count > text.size() || NonDigits(digits) != 0) return {};
  return {count, static_cast<uint32_t>(NumberOf(digits))};
}

Taken TakeDigits(std::string_view text, const Step& step) {
  const uint64_t digits = LoadDigits(text);
  size_t count = std::min(CountLeadingDigits(digits), text.size());
  if (step.reserved > 0) [[unlikely]] {
    const size_t run = std::ranges::find_if_not(text, IsDigit) - text.begin();
    count = run - std::min<size_t>(run, step.reserved);
  }
  count = std::min<size_t>(count, step.most);
  if (count < step.least) return {};
  return {count, static_cast<uint32_t>(NumberOf(KeepDigits(digits, count)))};
}

Taken TakeFraction(std::string_view text, const Step& step) {
  uint32_t micros = 0;
  const size_t size = ReadFraction(text.substr(0, step.most), &micros);
  return {size, micros};
}

[[gnu::noinline]] Taken TakeName(std::string_view text, const std::vector<Name>& names) {
  // All names are compared, since which one comes next cannot be predicted.
  const auto head = LoadUnaligned<uint64_t>(text.data());
  uint32_t candidates = 0;
  for (const Name& name : names) {
    candidates = (candidates * 2) + static_cast<uint32_t>((head & name.mask) == name.head);
  }
  while (candidates != 0) {
    const size_t width = std::bit_width(candidates);
    const Name& name = names[names.size() - width];
    const size_t size = name.text.size();
    if (size <= text.size() &&
        (size <= 8 || AsciiEqualsIgnoreCase(text.substr(0, size), name.text))) {
      return {size, name.value};
    }
    candidates ^= 1U << (width - 1);
  }
  for (const Name& name : names) {
    if (!name.folded.empty() && FoldCase(text.substr(0, name.text.size())) == name.folded) {
      return {std::min(name.text.size(), text.size()), name.value};
    }
  }
  return {};
}

[[gnu::noinline]] Taken TakeOffset(std::string_view text, const Step& step) {
  if (text.empty()) return {};
  if (step.zulu && (text[0] == 'Z' || text[0] == 'z')) return {1, 0};
  std::array<uint32_t, 3> parts{};
  size_t count = 0;
  size_t size = 1;
  for (; count < step.most; ++count) {
    const size_t colon = step.colons && count > 0 ? 1 : 0;
    if (colon > 0 && !text.substr(size).starts_with(':')) break;
    const std::string_view rest = text.substr(size + colon);
    Taken part = TakeTwoDigits(rest);
    const bool short_hour = step.action == Action::kGmtOffset && step.least == 1 && count == 0;
    if (part.size == 0 && short_hour) part = TakeFixedDigits(rest, 1);
    if (part.size == 0) break;
    parts[count] = part.value;
    size += colon + part.size;
  }
  int32_t offset = 0;
  if (count < step.least || !OffsetFromClock(text[0], parts[0], parts[1], parts[2], &offset)) {
    return {};
  }
  return {size, static_cast<uint32_t>(offset)};
}

[[gnu::noinline]] Taken TakeGmtOffset(std::string_view text, const Step& step) {
  if (!AsciiEqualsIgnoreCase(text.substr(0, 3), "GMT")) return {};
  const Taken offset = TakeOffset(text.substr(3), step);
  return {3 + offset.size, offset.value};
}

// Turns the other ways to give the hour into kHour.
bool SettleHour(Fields* fields) {
  if (fields->Has(kClockHour)) {
    const uint32_t hour = fields->Get(kClockHour);
    if (hour - 1 >= 24 || !fields->Set(kHour, hour % 24)) return false;
  }
  if (fields->Has(kClockHourOfHalfDay)) {
    const uint32_t hour = fields->Get(kClockHourOfHalfDay);
    if (hour - 1 >= 12 || !fields->Set(kHourOfHalfDay, hour % 12)) return false;
  }
  // With no AM or PM anywhere, Spark takes the morning.
  const uint32_t given = fields->Get(kHour);
  const uint32_t hour = fields->Get(kHourOfHalfDay, given % 12);
  const uint32_t half = fields->Get(kHalfDay, (given / 12) + 1) - 1;
  return hour < 12 && fields->Set(kHour, (half * 12) + hour);
}

bool SettleDayOfYear(Fields* fields) {
  if (!fields->Has(kDayOfYear)) return true;
  const uint32_t year = fields->Get(kYear, 1970);
  int32_t new_year = 0;
  if (!DaysFromCivil(year, 1, 1, &new_year)) return false;
  for (uint32_t month = 12; month > 0; --month) {
    int32_t first = 0;
    DaysFromCivil(year, month, 1, &first);
    const auto days_before = static_cast<uint32_t>(first - new_year);
    if (days_before < fields->Get(kDayOfYear)) {
      return fields->Set(kMonth, month) && fields->Set(kDay, fields->Get(kDayOfYear) - days_before);
    }
  }
  return false;
}

[[gnu::always_inline]] inline bool Resolve(const Fields& fields, WrittenTime* out) {
  out->micros = fields.Get(kMicros);
  out->has_offset = fields.Has(kOffset);
  out->offset = static_cast<int32_t>(fields.Get(kOffset));
  return DaysFromCivil(fields.Get(kYear, 1970), fields.Get(kMonth, 1), fields.Get(kDay, 1),
                       &out->days) &&
         SecondsFromClock(fields.Get(kHour), fields.Get(kMinute), fields.Get(kSecond),
                          &out->seconds);
}

[[gnu::noinline]] bool ResolveRare(Fields fields, const WrittenZone& zone, WrittenTime* out) {
  if (!SettleHour(&fields) || !SettleDayOfYear(&fields) || !Resolve(fields, out)) return false;
  if (fields.Has(kZone) && !out->has_offset) {
    out->has_offset = true;
    out->offset = zone.OffsetAt((out->days * kSecondsPerDay) + out->seconds);
  }
  if (!fields.Has(kWeekday) || !fields.Has(kYear) || !fields.Has(kDay)) return true;
  constexpr int32_t kDaysFromYearOne = 719'162;  // That year began on a Monday.
  return fields.Set(kWeekday, ((out->days + kDaysFromYearOne) % 7) + 1);
}

}  // namespace

bool MatchPattern(const PatternProgram& program, std::string_view padded_text,
                  PatternCaptures* captures, WrittenTime* out) {
  if (padded_text.size() > kMaxDatetimeSize) return false;
  struct Checkpoint {
    const char* at;
    uint32_t seen;
  };
  std::array<Checkpoint, PatternProgram::kMaxSectionDepth + 1> checkpoints;
  captures->digits_mattered = program.spells_digits;
  Fields fields(captures);
  WrittenZone zone;
  const char* at = padded_text.data();
  const char* const end = at + padded_text.size();

  const auto run = [&](const Step& step) {
    if ((static_cast<uint8_t>(*at) & step.literal_mask) != step.literal) return false;
    at += step.literal_size;
    if (at > end) return false;
    const std::string_view text(at, end);
    Taken taken;
    switch (step.action) {
      case Action::kLiteral:
        return true;
      case Action::kOpenSection:
        checkpoints[step.depth] = {at, fields.seen()};
        return true;
      case Action::kTwoDigits:
        taken = TakeTwoDigits(text);
        break;
      case Action::kFixedDigits:
        taken = TakeFixedDigits(text, step.most);
        break;
      case Action::kDigits:
        taken = TakeDigits(text, step);
        break;
      case Action::kFraction:
        taken = TakeFraction(text, step);
        break;
      case Action::kName:
        taken = TakeName(text, program.name_lists[step.names]);
        break;
      case Action::kOffset:
        taken = TakeOffset(text, step);
        if (taken.size == 0 && !text.empty()) captures->digits_mattered = true;
        break;
      case Action::kGmtOffset:
        taken = TakeGmtOffset(text, step);
        captures->digits_mattered = true;
        break;
      case Action::kZoneId:
      case Action::kZoneName:
        taken.size = (step.action == Action::kZoneId ? ReadZoneId : ReadZoneName)(text, &zone);
        captures->digits_mattered = true;
        break;
    }
    if (taken.size == 0) return false;
    if (fields.Has(step.field)) captures->digits_mattered = true;
    at += taken.size;
    return fields.Set(step.field, taken.value + step.base, text.data() - padded_text.data(),
                      taken.size);
  };

  const Step* const first = program.steps.data();
  const Step* const last = first + program.steps.size();
  for (const Step* step = first; step != last;) {
    if (run(*step)) [[likely]] {
      ++step;
      continue;
    }
    if (step->depth == 0) return false;
    at = checkpoints[step->depth].at;
    fields.RollBack(checkpoints[step->depth].seen);
    step = first + step->section_end;
  }
  if (at != end || fields.seen() == 0) return false;
  captures->seen = fields.seen();
  return fields.HasRare() ? ResolveRare(fields, zone, out) : Resolve(fields, out);
}

}  // namespace ingate
