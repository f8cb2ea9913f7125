#include "ingate/value/layout_cache.h"

#include <algorithm>
#include <bit>

#include "ingate/value/calendar.h"
#include "ingate/value/digits.h"
#include "ingate/value/iso.h"
#include "ingate/value/pattern_program.h"

namespace ingate {

using enum PatternProgram::Field;

struct LayoutCache::Scan {
  static constexpr uint8_t kPairs = kMaxSize;
  static constexpr uint8_t kZero = 2 * kMaxSize;

  // The compiler turns this loop into a few vector instructions.
  [[gnu::always_inline]] explicit Scan(std::string_view padded_text) {
    static constexpr auto kOnesThenZeros = [] {
      std::array<uint8_t, 2 * kMaxSize> bytes{};
      std::fill_n(bytes.begin(), kMaxSize, 0xFF);
      return bytes;
    }();
    const uint8_t* inside = kOnesThenZeros.data() + kMaxSize - padded_text.size();
    const char* text = padded_text.data();
    std::array<uint8_t, kMaxSize> others;
    for (size_t i = 0; i < kMaxSize; ++i) {
      const uint8_t digit = text[i] ^ '0';
      others[i] = (digit > 9 ? digit : 0) & inside[i];
      numbers[i] = digit;
      numbers[kPairs + i] = (digit * 10) + (text[i + 1] ^ '0');
    }
    numbers[kZero] = 0;
    skeleton = std::bit_cast<Skeleton>(others);
    uint64_t hash = padded_text.size();
    for (const uint64_t word : skeleton) hash = std::rotl(hash, 19) + word;
    slot = ((hash ^ (hash >> 32)) * 0x9E3779B97F4A7C15) >> (64 - kSlotBits);
  }

  uint32_t operator[](Source source) const { return numbers[source.index] + source.base; }

  Skeleton skeleton;
  size_t slot;
  // The digit at each place, then the two digits from each place on, then a zero.
  std::array<uint8_t, kZero + 1> numbers;
};

[[gnu::always_inline]] inline bool LayoutCache::Read(const Layout& layout, const Scan& scan,
                                                     std::string_view text, WrittenTime* out) {
  WrittenTime time;
  uint32_t hour = scan[layout.hour];
  if (layout.twelve_hours) {
    if (hour - 1 >= 12) return false;
    hour = (hour % 12) + layout.half_day_start;
  }
  if (layout.fraction_size > 0) {
    ReadFraction({text.data() + layout.fraction_start, layout.fraction_size}, &time.micros);
  }
  time.has_offset = layout.offset_sign != 0;
  if (time.has_offset && !OffsetFromClock(layout.offset_sign, scan[layout.offset_hour],
                                          scan[layout.offset_minute], 0, &time.offset)) {
    return false;
  }
  const uint32_t year = (scan[layout.century] * 100) + scan[layout.year];
  if (!DaysFromCivil(year, scan[layout.month], scan[layout.day], &time.days) ||
      !SecondsFromClock(hour, scan[layout.minute], scan[layout.second], &time.seconds)) {
    return false;
  }
  *out = time;
  return true;
}

bool LayoutCache::Match(const DatetimePattern& pattern, std::string_view padded_text,
                        WrittenTime* out) {
  if (!layouts_.empty() && padded_text.size() <= kMaxSize) [[likely]] {
    const Scan scan(padded_text);
    const Layout& layout = layouts_[scan.slot];
    uint64_t difference = layout.size ^ padded_text.size();
    for (size_t i = 0; i < scan.skeleton.size(); ++i) {
      difference |= layout.skeleton[i] ^ scan.skeleton[i];
    }
    if (difference == 0 && Read(layout, scan, padded_text, out)) [[likely]] {
      return true;
    }
  }
  return MatchAndLearn(pattern, padded_text, out);
}

[[gnu::noinline]] bool LayoutCache::MatchAndLearn(const DatetimePattern& pattern,
                                                  std::string_view padded_text, WrittenTime* out) {
  PatternCaptures captures;
  if (!MatchPattern(pattern.program(), padded_text, &captures, out)) return false;
  if (captures.digits_mattered || padded_text.size() > kMaxSize) return true;

  // Takes the field out of `captures.seen`. One that is absent has no size.
  const auto take = [&](PatternProgram::Field field, uint32_t absent = 0) {
    const bool seen = (captures.seen & (1U << field)) != 0;
    captures.seen &= ~(1U << field);
    return seen ? captures.fields[field] : PatternCaptures::Capture{absent, 0, 0};
  };
  const auto pair_at = [](size_t start) {
    return Source{.index = static_cast<uint8_t>(Scan::kPairs + start)};
  };
  const auto constant = [](uint32_t value) {
    return Source{.index = Scan::kZero, .base = static_cast<uint8_t>(value)};
  };
  bool usable = true;
  const auto source_of = [&](PatternCaptures::Capture capture) {
    if (capture.size == 0 || !IsDigit(padded_text[capture.start])) return constant(capture.value);
    if (capture.size > 2) usable = false;
    if (capture.size == 2) return pair_at(capture.start);
    return Source{.index = static_cast<uint8_t>(capture.start)};
  };

  const Scan scan(padded_text);
  Layout layout = {.skeleton = scan.skeleton, .size = static_cast<uint8_t>(padded_text.size())};
  const auto year = take(kYear);
  if (year.size != 4 && !(year.size == 2 && year.value >= 2000)) return true;
  layout.century = year.size == 4 ? pair_at(year.start) : constant(20);
  layout.year = pair_at(year.start + year.size - 2);
  layout.month = source_of(take(kMonth, 1));
  layout.day = source_of(take(kDay, 1));

  const auto clock_hour = take(kClockHourOfHalfDay);
  layout.twelve_hours = clock_hour.size > 0;
  layout.hour = source_of(layout.twelve_hours ? clock_hour : take(kHour));
  if (layout.twelve_hours) layout.half_day_start = take(kHalfDay).value == 2 ? 12 : 0;
  layout.minute = source_of(take(kMinute));
  layout.second = source_of(take(kSecond));
  const auto fraction = take(kMicros);
  layout.fraction_start = static_cast<uint8_t>(fraction.start);
  layout.fraction_size = static_cast<uint8_t>(fraction.size);

  // Z, +01, +0130 or +01:30.
  const auto offset = take(kOffset);
  if (offset.size > 6) return true;
  if (offset.size > 0) layout.offset_sign = offset.size == 1 ? '+' : padded_text[offset.start];
  layout.offset_hour = offset.size >= 3 ? pair_at(offset.start + 1) : constant(0);
  layout.offset_minute = offset.size >= 5 ? pair_at(offset.start + offset.size - 2) : constant(0);

  if (usable && captures.seen == 0) {
    layouts_.resize(size_t{1} << kSlotBits);
    layouts_[scan.slot] = layout;
  }
  return true;
}

}  // namespace ingate
