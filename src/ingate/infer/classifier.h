// Says what a value is, by asking the parsers that would read it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ingate/infer/settings.h"
#include "ingate/infer/value_class.h"
#include "ingate/json/bytes.h"
#include "ingate/record/value_parser.h"
#include "ingate/survey/readings.h"

namespace ingate::infer {

struct NullLikeWord {
  std::string_view text;
  /// Whether it is sometimes meant as text, as NA is for Namibia.
  bool may_be_text;
};

inline constexpr auto kNullLikeWords = std::to_array<NullLikeWord>({
    {"N/A", false},
    {"n/a", false},
    {"#N/A", false},
    {"NULL", false},
    {"null", false},
    {"(null)", false},
    {"\\N", false},
    {"NA", true},
    {"None", true},
    {"nil", true},
    {"-", true},
    {"--", true},
    {"?", true},
});

/// Where a value comes from.
enum class Origin : uint8_t { kCsvField, kJsonString, kJsonWord };

/// What the fast paths can tell. All values of one origin and one Common are of one class.
enum class Common : uint8_t {
  kText,
  kDate,
  kTimestamp,
  kBoolean,
  kInt,
  kLong,
  kRoundedLong,          ///< A DOUBLE would not keep it.
  kFractionOrThousands,  ///< Such as 1.250.
  kFraction,             ///< The first of a run: one for each number of decimals.
};

/// A second such run, for fractions of over kSafeDigits.
inline constexpr Common kLongFraction{static_cast<size_t>(Common::kFraction) + kSafeDigits};
inline constexpr Common kUncommon{static_cast<size_t>(kLongFraction) + kMaxWordDigits};

/// For one thread. Its answers depend on the value alone, never on the values before it.
class Classifier {
 public:
  /// Both outlive it.
  Classifier(const Settings& settings, const Readings& readings);

  ValueClass Classify(Origin origin, std::string_view text);

  /// Tries the fast path of `expected` alone. The text is padded and not empty.
  template <Origin kOrigin>
  [[gnu::always_inline]] Common Try(Common expected, std::string_view text) {
    if (null_words_.Contains(text)) return kUncommon;
    if (expected <= Common::kTimestamp) {
      if (kOrigin == Origin::kJsonWord || has_pattern_) return kUncommon;
      const bool fits = expected == Common::kText   ? IsPlainText(text)
                        : expected == Common::kDate ? IsDate(text)
                                                    : IsTimestamp(text);
      return fits ? expected : kUncommon;
    }
    if (kOrigin == Origin::kJsonString) return kUncommon;
    if (expected != Common::kBoolean) {
      return kOrigin == Origin::kJsonWord ? TryJsonNumber(text) : TryNumber(text);
    }
    bool value = false;
    return BooleanParser::ParseCommon(text, &value) ? expected : kUncommon;
  }

 private:
  [[gnu::always_inline]] Common TryNumber(std::string_view text) const {
    constexpr uint64_t kLargestInt = INT32_MAX;
    constexpr uint64_t kLargestLong = INT64_MAX;
    const uint64_t minus = TakeMinus(&text);
    PlainDecimal number;
    if (text.empty() || !ReadPlainDecimal(text, '.', &number)) return kUncommon;
    if (!IsDigit(text.front()) || HasLeadingZero(text)) return kUncommon;
    if (number.decimals == 0) {
      if (text.back() == '.' || number.digits > kLargestLong) return kUncommon;
      if (number.digits <= kLargestInt + minus) return Common::kInt;
      return checks_doubles_ && !IsExactDouble(number.digits) ? Common::kRoundedLong
                                                              : Common::kLong;
    }
    if (wants_digits_) return kUncommon;
    if (checks_doubles_ && text.size() > kSafeDigits + 1) {
      return IsWithinLastDigit(number) ? WithScale(kLongFraction, number.decimals) : kUncommon;
    }
    const bool one_group = number.decimals == 3 && text.size() <= 7 && text[0] != '0';
    return one_group ? Common::kFractionOrThousands : WithScale(Common::kFraction, number.decimals);
  }

  Common WithScale(Common first, size_t scale) const {
    return static_cast<Common>(static_cast<size_t>(first) + (checks_doubles_ ? scale : 0));
  }

  // The lexer has checked the spelling, so the length mostly tells.
  [[gnu::always_inline]] Common TryJsonNumber(std::string_view token) const {
    constexpr size_t kSurelyInt = 9;
    constexpr size_t kSurelyInRange = 300;
    const char* const point = json::SkipDigits(token.data() + (token[0] == '-' ? 1 : 0));
    if (point == token.end()) return token.size() <= kSurelyInt ? Common::kInt : TryNumber(token);
    const bool is_plain = *point == '.' && json::SkipDigits(point + 1) == token.end();
    if (!is_plain || token.size() > kSurelyInRange || wants_digits_) return kUncommon;
    if (checks_doubles_ && token.size() > kSafeDigits + 1) return TryNumber(token);
    return WithScale(Common::kFraction, token.end() - point - 1);
  }

  static bool HasLeadingZero(std::string_view digits) {
    return digits.size() > 1 && digits[0] == '0' && IsDigit(digits[1]);
  }

  [[gnu::always_inline]] bool IsDate(std::string_view text) {
    int32_t days = 0;
    return date_.ParseCommon(text, &days);
  }

  bool IsTimestamp(std::string_view text) {
    constexpr size_t kDateSize = 10;
    int64_t micros = 0;
    return text.size() > kDateSize && timestamp_.ParseCommon(text, &micros);
  }

  bool IsPlainText(std::string_view text) const {
    const uint8_t start = starts_[static_cast<uint8_t>(text[0])];
    if ((start & kMayBeNumber) != 0) return false;
    return start == 0 || (text.size() > 1 && !unusual_pairs_[PairOf(text)]) ||
           IsPlainTextAfterAll(start, text);
  }

  // Blind to letter case.
  static size_t PairOf(std::string_view text) { return ((text[0] & 0x1F) << 5) | (text[1] & 0x1F); }

  bool IsPlainTextAfterAll(uint8_t start, std::string_view text) const;
  bool StartsWithMonth(std::string_view text) const;
  bool HasOnlyWordsOfDates(std::string_view text) const;
  std::optional<ValueClass> OfNumber(Origin origin, std::string_view text);
  ValueClass Measured(ValueClass number, std::string_view text) const;
  ValueClass OfText(Origin origin, std::string_view text);
  ValueClass OfSpelledDate(std::string_view text);
  ReadingSet ReadingsOfNumber(std::string_view text);

  // What a value may be, by its first byte.
  static constexpr uint8_t kMayBeNumber = 1;
  static constexpr uint8_t kMayBeWord = 2;
  static constexpr uint8_t kMayBeMonth = 4;

  const Readings& readings_;
  const bool has_pattern_;
  const bool wants_digits_;
  /// Spark does not ask what a DOUBLE keeps.
  const bool checks_doubles_;
  NullWords null_words_;
  IntegerParser<int64_t> integer_;
  FloatParser<double> fraction_;
  DateParser date_;
  TimestampParser timestamp_;
  std::array<uint8_t, 256> starts_{};
  /// By PairOf: whether one of those words or months starts so.
  std::array<bool, 1024> unusual_pairs_{};
  /// The first three bytes of each month's names.
  std::vector<uint32_t> months_;

  // Trying every reading is slow, so the answers are kept by what they depend on.
  std::string key_;
  std::unordered_map<std::string, ReadingSet> number_shapes_;
  std::unordered_map<std::string, bool> date_shapes_;
  std::unordered_map<std::string, ValueClass> dates_;
  std::map<Reading, ValueParser> date_parsers_;
};

}  // namespace ingate::infer
