#include "ingate/value/datetime.h"

#include <algorithm>
#include <array>

#include "ingate/base/bytes.h"
#include "ingate/base/text.h"
#include "ingate/value/pattern_program.h"

namespace ingate {
namespace {

// Reads Spark's default spellings from padded text.
class IsoReader {
 public:
  explicit IsoReader(std::string_view padded_text) : rest_(Trim(padded_text)) {}

  bool ReadDate(WrittenTime* out) { return TakeDate(&out->days) && rest_.empty(); }

  bool ReadTimestamp(WrittenTime* out) {
    if (!TakeDate(&out->days)) return false;
    if (rest_.empty()) return true;
    if (!Take(' ') && !Take('T')) return false;
    std::array<uint32_t, 3> clock{};
    for (size_t i = 0; i < clock.size(); ++i) {
      if (i > 0 && rest_.empty()) break;
      if ((i > 0 && !Take(':')) || !TakeNumber(1, 2, &clock[i])) return false;
    }
    if (!SecondsFromClock(clock[0], clock[1], clock[2], &out->seconds)) return false;
    if (Take('.')) rest_.remove_prefix(ReadFraction(rest_, &out->micros));
    if (rest_.empty()) return true;

    const std::optional<TimeZone> zone = TimeZone::FindInValue(Trim(rest_));
    if (!zone) return false;
    out->has_offset = true;
    out->offset = zone->OffsetAt((out->days * kSecondsPerDay) + out->seconds);
    return true;
  }

 private:
  bool Take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool TakeNumber(size_t least, size_t most, uint32_t* number) {
    const uint64_t digits = LoadDigits(rest_);
    const size_t count = std::min(CountLeadingDigits(digits), rest_.size());
    if (count < least || count > most) return false;
    *number = static_cast<uint32_t>(NumberOf(KeepDigits(digits, count)));
    rest_.remove_prefix(count);
    return true;
  }

  bool TakeDate(int32_t* days) {
    uint32_t year = 0;
    uint32_t month = 0;
    uint32_t day = 0;
    return TakeNumber(4, 4, &year) && Take('-') && TakeNumber(1, 2, &month) && Take('-') &&
           TakeNumber(1, 2, &day) && DaysFromCivil(year, month, day, days);
  }

  std::string_view rest_;
};

bool ReadUnpadded(std::string_view text, const std::optional<DatetimePattern>& pattern,
                  bool (IsoReader::*read_iso)(WrittenTime*), WrittenTime* out) {
  if (text.size() > kMaxDatetimeSize) return false;
  std::array<char, kMaxDatetimeSize + kPadding> buffer;
  std::fill_n(std::ranges::copy(text, buffer.data()).out, kPadding, '\0');
  const std::string_view padded(buffer.data(), text.size());
  if (!pattern) return (IsoReader(padded).*read_iso)(out);
  PatternCaptures captures;
  return MatchPattern(pattern->program(), padded, &captures, out);
}

}  // namespace

Fit DateParser::Parse(std::string_view text, int32_t* out) const {
  WrittenTime time;
  if (!ReadUnpadded(text, pattern_, &IsoReader::ReadDate, &time)) return Fit::kSpelling;
  *out = time.days;
  return Fit::kFits;
}

Fit TimestampParser::Parse(std::string_view text, int64_t* out) const {
  WrittenTime time;
  const bool fits =
      ReadUnpadded(text, pattern_, &IsoReader::ReadTimestamp, &time) && ToMicros(time, out);
  return fits ? Fit::kFits : Fit::kSpelling;
}

}  // namespace ingate
