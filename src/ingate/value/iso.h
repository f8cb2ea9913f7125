// The fixed-width pieces of ISO 8601, a word at a time. All text here is padded.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ingate/base/bytes.h"
#include "ingate/value/calendar.h"
#include "ingate/value/digits.h"

namespace ingate {

/// Up to eight characters in which "0" stands for any digit, "?" for anything, and the rest for
/// themselves.
class Shape {
 public:
  constexpr explicit Shape(std::string_view shape) : expected_(WordOf(shape)) {
    for (size_t i = 0; i < shape.size(); ++i) {
      if (shape[i] == '?') continue;
      mask_ |= uint64_t{0xFF} << (8 * i);
      headroom_ |= uint64_t{shape[i] == '0' ? 0x76U : 0x7FU} << (8 * i);
    }
  }

  /// Returns false if the text from `at` on has another shape. Else byte i of `pairs` is the number
  /// that the digits at i and i + 1 spell.
  bool Read(std::string_view text, size_t at, uint64_t* pairs) const {
    const uint64_t digits = (LoadUnaligned<uint64_t>(text.data() + at) ^ expected_) & mask_;
    *pairs = DigitPairs(digits);
    return (((digits + headroom_) | digits) & (0x80 * kEachByte)) == 0;
  }

 private:
  uint64_t expected_;
  uint64_t mask_ = 0;
  uint64_t headroom_ = 0;  // What carries a byte into its top bit unless it is as expected.
};

inline uint32_t ByteAt(uint64_t word, int index) { return (word >> (8 * index)) & 0xFF; }

/// Ten characters, as in 2024-01-15.
inline bool ReadIsoDate(std::string_view text, int32_t* days) {
  static constexpr Shape kYearAndMonth("0000-00-");
  static constexpr Shape kDay("00");
  uint64_t head = 0;
  uint64_t day = 0;
  return kYearAndMonth.Read(text, 0, &head) && kDay.Read(text, 8, &day) &&
         DaysFromCivil((ByteAt(head, 0) * 100) + ByteAt(head, 2), ByteAt(head, 5), ByteAt(day, 0),
                       days);
}

/// Eight characters, as in 10:20:30.
inline bool ReadIsoTime(std::string_view text, int32_t* seconds) {
  static constexpr Shape kTime("00:00:00");
  uint64_t time = 0;
  return kTime.Read(text, 0, &time) &&
         SecondsFromClock(ByteAt(time, 0), ByteAt(time, 3), ByteAt(time, 6), seconds);
}

/// Six characters, as in +05:30.
inline bool ReadIsoOffset(std::string_view text, int32_t* offset) {
  static constexpr Shape kOffset("?00:00");
  uint64_t time = 0;
  return kOffset.Read(text, 0, &time) &&
         OffsetFromClock(text[0], ByteAt(time, 1), ByteAt(time, 4), 0, offset);
}

/// Reads the digits at the front of `text` as a fraction of a second, cut to microseconds. Returns
/// how many digits there are.
inline size_t ReadFraction(std::string_view text, uint32_t* micros) {
  const uint64_t digits = LoadDigits(text);
  size_t count = std::min(CountLeadingDigits(digits), text.size());
  const uint64_t kept = digits & ((uint64_t{1} << (8 * std::min<size_t>(count, 6))) - 1);
  *micros = static_cast<uint32_t>(NumberOf(kept << 16));
  if (count == 8) {
    while (count < text.size() && IsDigit(text[count])) ++count;
  }
  return count;
}

}  // namespace ingate
