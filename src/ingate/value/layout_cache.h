// The fast path for datetime patterns.
//
// A column's values come in few layouts, such as 0/00/0000 0:00 PM, and a pattern finds its fields
// in the same places in all values of one layout. So the pattern runs once for each layout; the
// other values cost a look-up, with no branch that depends on which layout they have.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ingate/value/pattern.h"

namespace ingate {

/// For one thread, and always the same pattern.
class LayoutCache {
 public:
  /// Gives what MatchPattern gives. The text is not empty.
  bool Match(const DatetimePattern& pattern, std::string_view padded_text, WrittenTime* out);

 private:
  static constexpr size_t kMaxSize = 32;
  static constexpr int kSlotBits = 7;

  struct Scan;

  // The text with its digits blanked out.
  using Skeleton = std::array<uint64_t, kMaxSize / 8>;

  // A field is one of Scan::numbers, plus a base.
  struct Source {
    uint8_t index = 0;
    uint8_t base = 0;
  };

  struct alignas(64) Layout {
    Skeleton skeleton{};
    uint8_t size = 0;
    Source century, year, month, day, hour, minute, second, offset_hour, offset_minute;
    bool twelve_hours = false;
    uint8_t half_day_start = 0;
    uint8_t fraction_start = 0;
    uint8_t fraction_size = 0;
    char offset_sign = 0;  // 0 if there is no offset.
  };

  static bool Read(const Layout& layout, const Scan& scan, std::string_view text, WrittenTime* out);
  bool MatchAndLearn(const DatetimePattern& pattern, std::string_view padded_text,
                     WrittenTime* out);

  std::vector<Layout> layouts_;  // Empty until there is one to keep, so that copies are cheap.
};

}  // namespace ingate
