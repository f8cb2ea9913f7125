#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/csv/layout.h"
#include "ingate/csv/tokenizer.h"

namespace ingate::csv {

/// Spots the header where it comes again, as in files that were joined or printed in pages.
class HeaderMatcher {
 public:
  enum class Match : uint8_t {
    kNone,
    kExact,
    /// The same names in order, in another letter case or spacing.
    kAlike,
    /// Most of the names, so that the records below it would be bound wrongly.
    kChanged,
  };

  /// `layout` outlives the matcher.
  explicit HeaderMatcher(const Layout& layout);

  /// A quick test of a record's first field, which must not be empty. It clears nearly every
  /// record.
  bool MayMatch(std::string_view raw) const {
    if (raw.size() > 2 && raw[0] == layout_.dialect.quote) raw = {raw.data() + 1, raw.size() - 2};
    return signatures_[Signature(raw)];
  }

  /// Up to the last one that is not empty.
  size_t names() const { return keys_.size(); }

  Match Compare(const Tokenizer& tokenizer, const Record& record);

 private:
  static constexpr size_t kSignatures = 1 << 14;

  // Blind to the case of ASCII letters.
  static size_t Signature(std::string_view text) {
    const size_t first = static_cast<uint8_t>(text.front()) | 0x20;
    const size_t last = static_cast<uint8_t>(text.back()) | 0x20;
    return ((first * 521) + (last * 67) + text.size()) % kSignatures;
  }

  const Layout& layout_;
  std::bitset<kSignatures> signatures_;
  std::vector<std::string> keys_;
  std::vector<std::string> sorted_keys_;
  std::string buffer_;
};

}  // namespace ingate::csv
