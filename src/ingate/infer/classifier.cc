#include "ingate/infer/classifier.h"

#include <bit>
#include <optional>

#include <arrow/type.h>

#include "ingate/base/text.h"

namespace ingate::infer {
namespace {

constexpr size_t kShortestDate = 6;
constexpr size_t kLongestSpelling = 64;

bool IsAscii(char c) { return (c & 0x80) == 0; }
bool IsLetter(char c) { return !IsAscii(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }
bool IsAsciiLetter(char c) { return IsAscii(c) && IsLetter(c); }
bool Has(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

uint32_t MonthKey(std::string_view text) { return WordOf(text.substr(0, 3)) | 0x202020; }

std::string_view WithoutSign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

const arrow::DataType& TimestampType() {
  static const auto kType = arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
  return *kType;
}

template <typename Value, typename Compute>
Value Remembered(const std::string& key, std::unordered_map<std::string, Value>* answers,
                 const Compute& compute) {
  constexpr size_t kMostAnswers = 1 << 17;
  if (const auto known = answers->find(key); known != answers->end()) return known->second;
  if (answers->size() == kMostAnswers) answers->clear();
  return answers->emplace(key, compute()).first->second;
}

// `digits` has at most one point in it.
ValueClass WithDigits(Kind kind, std::string_view digits) {
  const size_t point = std::min(digits.find('.'), digits.size());
  const size_t whole = point - std::min(digits.find_first_not_of('0'), point);
  const size_t scale = digits.size() - std::min(point + 1, digits.size());
  if (whole + scale > DecimalParser::kMaxPrecision) return {Kind::kFraction};
  return {.kind = kind,
          .whole_digits = static_cast<uint8_t>(whole),
          .scale = static_cast<uint8_t>(scale)};
}

}  // namespace

Classifier::Classifier(const Settings& settings, const Readings& readings)
    : readings_(readings),
      has_pattern_(settings.read.date_format || settings.read.timestamp_format),
      wants_digits_(settings.prefers_decimal),
      checks_doubles_(!settings.spark),
      null_words_(settings.read.NullWordList()),
      fraction_(settings.read.number),
      date_(readings.SpellingOf(*arrow::date32(), 0).pattern),
      timestamp_(readings.SpellingOf(TimestampType(), 0).pattern,
                 settings.zoneless ? std::nullopt : std::optional(TimeZone())) {
  const auto mark = [&](std::string_view word, uint8_t as) {
    if (word.empty()) return;
    if (word.size() > 1) unusual_pairs_[PairOf(word)] = true;
    starts_[static_cast<uint8_t>(word[0])] |= as;
    if (IsLetter(word[0])) starts_[static_cast<uint8_t>(word[0] ^ 0x20)] |= as;
  };
  for (size_t byte = 0; byte < starts_.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    if (byte <= ' ' || IsDigit(c) || Has("+-.,", c)) starts_[byte] = kMayBeNumber;
    if (!IsAscii(c) && settings.read.locale) starts_[byte] = kMayBeNumber;
  }
  for (const NullLikeWord& word : kNullLikeWords) mark(word.text, kMayBeWord);
  for (const char* word : {"true", "false", "NaN", "Infinity"}) mark(word, kMayBeWord);
  const NumberFormat& words = settings.read.number;
  for (const auto* word : {&words.nan, &words.positive_infinity, &words.negative_infinity}) {
    mark(*word, kMayBeWord);
  }
  const Locale locale = settings.read.locale.value_or(EnglishLocale());
  for (const auto* names : {&locale.months.abbreviated, &locale.months.full}) {
    for (const std::string& name : *names) {
      mark(name, kMayBeMonth);
      if (std::ranges::count(months_, MonthKey(name)) == 0) months_.push_back(MonthKey(name));
    }
  }
}

bool Classifier::StartsWithMonth(std::string_view text) const {
  return std::ranges::find(months_, MonthKey(text)) != months_.end();
}

bool Classifier::IsPlainTextAfterAll(uint8_t start, std::string_view text) const {
  if ((start & kMayBeMonth) != 0 && text.size() >= kShortestDate && StartsWithMonth(text)) {
    return false;
  }
  if ((start & kMayBeWord) == 0) return true;
  const NumberFormat& words = readings_.options().number;
  bool value = false;
  return !BooleanParser::ParseCommon(text, &value) && !text.starts_with("NaN") &&
         !text.starts_with("Inf") && text != words.nan && text != words.positive_infinity &&
         text != words.negative_infinity &&
         std::ranges::find(kNullLikeWords, text, &NullLikeWord::text) == kNullLikeWords.end();
}

ValueClass Classifier::Classify(Origin origin, std::string_view text) {
  if (null_words_.Contains(text)) return {Kind::kNull};
  if (text.empty()) return {origin == Origin::kCsvField ? Kind::kNull : Kind::kEmptyText};
  if (origin == Origin::kJsonString) return OfText(origin, text);
  if (bool value = false; BooleanParser::Parse(text, &value) == Fit::kFits) return {Kind::kBoolean};
  if (const std::optional<ValueClass> number = OfNumber(origin, text)) return *number;
  return origin == Origin::kJsonWord ? ValueClass{Kind::kText} : OfText(origin, text);
}

std::optional<ValueClass> Classifier::OfNumber(Origin origin, std::string_view text) {
  const bool in_csv = origin == Origin::kCsvField;
  const std::string_view digits = WithoutSign(Trim(text));
  int64_t integer = 0;
  if (const Fit fit = integer_.Parse(text, &integer); fit != Fit::kSpelling) {
    if (in_csv && (HasLeadingZero(digits) || text[0] == '+')) return ValueClass{Kind::kCode};
    if (fit != Fit::kFits) return Measured(WithDigits(Kind::kHugeInteger, digits), digits);
    const bool is_rounded =
        checks_doubles_ && !IsExactDouble(WithSign<uint64_t>(integer, integer < 0 ? 1 : 0));
    return ValueClass{.kind = integer == static_cast<int32_t>(integer) ? Kind::kInt : Kind::kLong,
                      .precision = is_rounded ? Precision::kLost : Precision::kSafe};
  }
  if (double value = 0; fraction_.Parse(text, &value) != Fit::kFits) return std::nullopt;
  const bool is_plain = std::ranges::none_of(digits, IsLetter);
  if (!in_csv) {
    return Measured(wants_digits_ && is_plain ? WithDigits(Kind::kFraction, digits)
                                              : ValueClass{Kind::kFraction},
                    digits);
  }
  if (HasLeadingZero(digits)) return ValueClass{Kind::kCode};
  const bool bare_exponent = !is_plain && IsDigit(digits[0]) && !Has(digits, '.');
  return Measured({bare_exponent ? Kind::kExponent : Kind::kFraction, ReadingsOfNumber(text)},
                  digits);
}

ValueClass Classifier::Measured(ValueClass number, std::string_view text) const {
  if (!checks_doubles_) return number;
  const std::string plain = PlainSpelling(text);
  number.precision = PrecisionOf(plain);
  if (number.whole_digits + number.scale > 0 || std::ranges::any_of(text, IsAsciiLetter)) {
    return number;
  }
  const ValueClass exact = WithDigits(number.kind, plain);
  if (exact.whole_digits + exact.scale == 0) return number;
  // The fast paths go by the scale and by these two lengths, and must agree.
  const size_t digits = plain.size() - (Has(plain, '.') ? 1 : 0);
  const size_t most = digits <= kSafeDigits ? kSafeDigits : kMaxWordDigits;
  number.scale = exact.scale;
  number.whole_digits = digits <= most ? most - exact.scale : exact.whole_digits;
  return number;
}

ReadingSet Classifier::ReadingsOfNumber(std::string_view text) {
  key_ = text;
  // Of the digits' values, only a first zero matters.
  for (size_t i = 0; i < key_.size(); ++i) {
    if (IsDigit(text[i]) && (text[i] != '0' || (i > 0 && IsDigit(text[i - 1])))) key_[i] = '1';
  }
  const auto fitting = [&] { return readings_.Fitting(*arrow::float64(), key_); };
  return key_.size() > kLongestSpelling ? fitting() : Remembered(key_, &number_shapes_, fitting);
}

ValueClass Classifier::OfText(Origin origin, std::string_view text) {
  const auto* word = std::ranges::find(kNullLikeWords, text, &NullLikeWord::text);
  if (word != kNullLikeWords.end()) {
    return {.kind = Kind::kNullLike, .word = static_cast<uint8_t>(word - kNullLikeWords.begin())};
  }
  if (int32_t days = 0; date_.Parse(text, &days) == Fit::kFits) return {Kind::kDate, SetOf(0)};
  if (int64_t micros = 0; timestamp_.Parse(text, &micros) == Fit::kFits) {
    return {Kind::kTimestamp, SetOf(0)};
  }
  if (text.size() > kLongestSpelling) return {Kind::kText};
  if (origin == Origin::kCsvField && (starts_[static_cast<uint8_t>(text[0])] & kMayBeNumber) != 0 &&
      std::ranges::none_of(text, IsAsciiLetter)) {
    if (const ReadingSet readings = ReadingsOfNumber(text); readings != 0) {
      // Groups of digits with nothing but spaces between them are as often telephone numbers.
      const bool is_code = HasLeadingZero(WithoutSign(text)) || !(Has(text, '.') || Has(text, ','));
      return is_code ? ValueClass{Kind::kCode} : Measured({Kind::kSpelledNumber, readings}, text);
    }
  }
  const bool may_be_date = text.size() >= kShortestDate && HasOnlyWordsOfDates(text) &&
                           (IsDigit(text[0]) || StartsWithMonth(text) ||
                            (!IsAscii(text[0]) && readings_.options().locale));
  return may_be_date && !has_pattern_ ? OfSpelledDate(text) : ValueClass{Kind::kText};
}

// Spares addresses, hashes and the like from being tried under every pattern.
bool Classifier::HasOnlyWordsOfDates(std::string_view text) const {
  constexpr std::array<std::string_view, 4> kMarks = {"T", "Z", "AM", "PM"};
  for (const char* end = text.begin();;) {
    const char* begin = std::find_if(end, text.end(), IsLetter);
    if (begin == text.end()) return std::ranges::any_of(text, IsDigit);
    end = std::find_if_not(begin, text.end(), IsLetter);
    const std::string_view word(begin, end);
    const auto is_word = [&](std::string_view mark) { return AsciiEqualsIgnoreCase(mark, word); };
    if (IsAscii(word[0]) && !StartsWithMonth(word) && std::ranges::none_of(kMarks, is_word)) {
      return false;
    }
  }
}

ValueClass Classifier::OfSpelledDate(std::string_view text) {
  const auto fitting = [&] { return readings_.Fitting(TimestampType(), key_); };
  key_ = text;
  std::ranges::replace_if(key_, IsDigit, '1');
  if (std::ranges::all_of(text, IsDigit) ||
      !Remembered(key_, &date_shapes_, [&] { return fitting() != 0; })) {
    return {Kind::kText};
  }
  // The time of day counts by its shape alone, which leaves one answer a day to keep.
  const size_t colon = text.find(':');
  const size_t date_size =
      colon == std::string_view::npos ? text.size() : std::max<size_t>(colon, 2) - 2;
  key_.replace(0, date_size, text, 0, date_size);
  return Remembered(key_, &dates_, [&]() -> ValueClass {
    const ReadingSet readings = fitting();
    if (readings == 0 || readings == SetOf(0)) return {Kind::kText};
    // A date that does not exist is spelled well, too.
    const auto reading = static_cast<Reading>(std::countr_zero(readings));
    const auto [parser, is_new] = date_parsers_.try_emplace(reading);
    if (is_new) {
      parser->second =
          MakeValueParser(TimestampType(), readings_.SpellingOf(TimestampType(), reading));
    }
    if (FitOf(parser->second, key_) != Fit::kFits) return {Kind::kText};
    const bool is_date = date_size == text.size() && readings_.Fitting(*arrow::date32(), key_) != 0;
    return {is_date ? Kind::kDate : Kind::kTimestamp, readings};
  });
}

}  // namespace ingate::infer
