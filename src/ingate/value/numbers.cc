#include "ingate/value/numbers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <optional>
#include <system_error>

#include <fast_float/fast_float.h>

#include "ingate/base/text.h"
#include "ingate/value/cast_text.h"

namespace ingate {
namespace {

// Beyond the length of any text, so that an exponent held at this value still decides the verdict.
constexpr int64_t kHugeExponent = 1'000'000'000'000'000;

constexpr std::array<std::string_view, 5> kSpacedMarks = {" ", "\u00A0", "\u202F", "'", "\u2019"};

// A well-spelled number, in pieces.
struct Numeral {
  bool negative = false;
  bool grouped = false;
  bool integral = true;    // It has no decimal mark and no exponent.
  std::string_view whole;  // With its thousands marks.
  std::string_view fraction;
  int64_t exponent = 0;
};

std::string_view TakeDigits(std::string_view* text) {
  size_t count = 0;
  while (count < text->size() && IsDigit((*text)[count])) ++count;
  const std::string_view digits = text->substr(0, count);
  text->remove_prefix(count);
  return digits;
}

bool Take(char wanted, std::string_view* text) {
  if (!text->starts_with(wanted)) return false;
  text->remove_prefix(1);
  return true;
}

// Returns whether the sign was a minus.
bool TakeSign(std::string_view* text) { return !Take('+', text) && Take('-', text); }

std::string_view ThousandsMarkAt(std::string_view text, const NumberFormat& format) {
  const std::string_view other = format.decimal_mark == '.' ? "," : ".";
  if (format.grouped && text.starts_with(other[0])) return other;
  if (format.spaced) {
    for (const std::string_view mark : kSpacedMarks) {
      if (text.starts_with(mark)) return mark;
    }
  }
  return {};
}

// Takes the groups that follow the digits in `first`. Returns whether they are strict.
bool TakeGroups(std::string_view first, std::string_view mark, std::string_view* text) {
  if (first.empty() || first.size() > 3 || first[0] == '0') return false;
  size_t twos = 0;
  size_t threes = 0;
  while (text->starts_with(mark[0]) && (mark.size() == 1 || text->starts_with(mark))) {
    text->remove_prefix(mark.size());
    const size_t size = TakeDigits(text).size();
    if (size == 3) {
      ++threes;
    } else if (size == 2 && threes == 0) {
      ++twos;
    } else {
      return false;
    }
  }
  const bool indian = mark == "," && first.size() <= 2 && threes == 1;
  return twos == 0 || indian;
}

[[gnu::always_inline]] inline std::optional<Numeral> ScanNumeral(std::string_view text,
                                                                 const NumberFormat& format) {
  Numeral numeral;
  numeral.negative = TakeSign(&text);
  numeral.whole = TakeDigits(&text);
  if (const std::string_view mark = ThousandsMarkAt(text, format); !mark.empty()) {
    if (!TakeGroups(numeral.whole, mark, &text)) return std::nullopt;
    numeral.whole = {numeral.whole.begin(), text.begin()};
    numeral.grouped = true;
  }
  numeral.integral = text.empty();
  if (Take(format.decimal_mark, &text)) numeral.fraction = TakeDigits(&text);
  if (numeral.whole.empty() && numeral.fraction.empty()) return std::nullopt;
  if (Take('e', &text) || Take('E', &text)) {
    const bool negative = TakeSign(&text);
    const std::string_view digits = TakeDigits(&text);
    if (digits.empty()) return std::nullopt;
    for (const char digit : digits) {
      numeral.exponent = std::min((numeral.exponent * 10) + (digit - '0'), kHugeExponent);
    }
    if (negative) numeral.exponent = -numeral.exponent;
  }
  if (!text.empty()) return std::nullopt;
  return numeral;
}

// A numeral's magnitude as `digits` * 10^`exponent`, with no zero at either end of the digits.
struct Significand {
  UInt128 digits = 0;  // Wraps if there are more than 38.
  int64_t count = 0;
  int64_t exponent = 0;
};

Significand SignificandOf(const Numeral& numeral) {
  Significand significand;
  UInt128 all = 0;
  int64_t count = 0;
  const auto append = [&](std::string_view part) {
    for (const char c : part) {
      if (!IsDigit(c)) continue;
      all = (all * 10) + (c - '0');
      count += all != 0 || count > 0 ? 1 : 0;
      if (c != '0') significand = {.digits = all, .count = count};
    }
  };
  append(numeral.whole);
  append(numeral.fraction);
  const int64_t zeros = count - significand.count;
  significand.exponent = numeral.exponent + zeros - std::ssize(numeral.fraction);
  return significand;
}

// The numeral's magnitude times 10^`scale`, if that is whole and has at most `precision` digits.
Fit Unscale(const Numeral& numeral, int64_t precision, int64_t scale, UInt128* out) {
  const Significand significand = SignificandOf(numeral);
  *out = 0;
  if (significand.count == 0) return Fit::kFits;
  const int64_t shift = significand.exponent + scale;
  if (significand.count + shift > precision) return Fit::kRange;
  if (shift < 0) return Fit::kScale;
  *out = significand.digits * kPowersOfTen<UInt128, 38>[shift];
  return Fit::kFits;
}

// Returns false unless all of the text is a finite number with no plus sign or thousands mark.
template <typename T>
bool ReadFinite(std::string_view text, char decimal_mark, T* out) {
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
  const auto result = fast_float::from_chars_advanced(begin, end, *out, options);
  return result.ec == std::errc() && result.ptr == end && std::isfinite(*out);
}

template <typename T>
Fit ParseJavaWord(std::string_view text, T* out) {
  const bool negative = TakeSign(&text);
  if (text == "NaN") {
    *out = std::numeric_limits<T>::quiet_NaN();
  } else if (text == "Infinity") {
    *out = negative ? -std::numeric_limits<T>::infinity() : std::numeric_limits<T>::infinity();
  } else {
    return Fit::kSpelling;
  }
  return Fit::kFits;
}

}  // namespace

Fit BooleanParser::Parse(std::string_view text, bool* out) {
  *out = AsciiEqualsIgnoreCase(text, "true");
  return *out || AsciiEqualsIgnoreCase(text, "false") ? Fit::kFits : Fit::kSpelling;
}

template <typename T>
Fit IntegerParser<T>::Parse(std::string_view text, T* out) const {
  const std::optional<Numeral> numeral = ScanNumeral(text, format_);
  if (!numeral || !numeral->integral) return Fit::kSpelling;
  const uint64_t minus = numeral->negative ? 1 : 0;
  UInt128 magnitude = 0;
  if (Unscale(*numeral, kMaxWordDigits, 0, &magnitude) != Fit::kFits) return Fit::kRange;
  *out = static_cast<T>(WithSign(magnitude, minus));
  return magnitude <= kLargest + minus ? Fit::kFits : Fit::kRange;
}

template <typename T>
FloatParser<T>::FloatParser(NumberFormat format) : format_(std::move(format)) {
  has_numeric_word_ = ScanNumeral(format_.nan, format_) ||
                      ScanNumeral(format_.positive_infinity, format_) ||
                      ScanNumeral(format_.negative_infinity, format_);
}

template <typename T>
T FloatParser<T>::NearestByLongDivision(PlainDecimal number) {
  // Both sides are shifted up to fill a word, so the quotient has 62 or 63 bits. Its lowest bit
  // then stands for the remainder, which is enough to break a tie.
  const uint64_t power = kPowersOfTen<uint64_t, kMaxWordDigits>[number.decimals];
  const int dividend_shift = std::countl_zero(number.digits) + 62;
  const int divisor_shift = std::countl_zero(power);
  const UInt128 dividend = UInt128{number.digits} << dividend_shift;
  const uint64_t divisor = power << divisor_shift;
  const auto quotient = static_cast<uint64_t>(dividend / divisor);
  const uint64_t inexact = UInt128{quotient} * divisor != dividend ? 1 : 0;
  const auto power_of_two =
      std::bit_cast<double>(static_cast<uint64_t>(1023 + divisor_shift - dividend_shift) << 52);
  return static_cast<T>(static_cast<int64_t>(quotient | inexact)) * static_cast<T>(power_of_two);
}

template <typename T>
Fit FloatParser<T>::Parse(std::string_view text, T* out) const {
  if (text == format_.nan) return ParseJavaWord("NaN", out);
  if (text == format_.negative_infinity) return ParseJavaWord("-Infinity", out);
  if (text == format_.positive_infinity) return ParseJavaWord("Infinity", out);
  if (ReadFinite(text, format_.decimal_mark, out) && *out != 0) return Fit::kFits;

  text = TrimControls(text);
  const std::optional<Numeral> numeral = ScanNumeral(text, format_);
  if (!numeral) return ParseJavaWord(text, out);

  TakeSign(&text);
  std::string ungrouped;
  if (numeral->grouped) {
    std::ranges::copy_if(numeral->whole, std::back_inserter(ungrouped), IsDigit);
    text = ungrouped.append(text.substr(numeral->whole.size()));
  }
  T magnitude = 0;
  if (!ReadFinite(text, format_.decimal_mark, &magnitude)) return Fit::kRange;
  if (magnitude == 0 && SignificandOf(*numeral).count > 0) return Fit::kRange;
  *out = numeral->negative ? -magnitude : magnitude;
  return Fit::kFits;
}

DecimalParser::DecimalParser(int precision, int scale, NumberFormat format)
    : precision_(precision), scale_(scale), format_(std::move(format)) {
  for (int decimals = 0; decimals < std::ssize(limits_); ++decimals) {
    const int shift = scale - decimals;
    if (shift < 0 || shift > kMaxShift) continue;
    limits_[decimals] = kPowersOfTen<uint64_t, kMaxShift>[std::min(precision - shift, kMaxShift)];
  }
}

Fit DecimalParser::Parse(std::string_view text, Int128* out) const {
  const std::optional<Numeral> numeral = ScanNumeral(text, format_);
  if (!numeral) return Fit::kSpelling;
  UInt128 magnitude = 0;
  const Fit fit = Unscale(*numeral, precision_, scale_, &magnitude);
  *out = static_cast<Int128>(numeral->negative ? -magnitude : magnitude);
  return fit;
}

Fit CastToDecimal(std::string_view text, int precision, int scale, Int128* out) {
  std::optional<Numeral> numeral = ScanNumeral(TrimControls(text), {});
  if (!numeral) return Fit::kSpelling;
  // The digits past the scale are cut off, and the first of them decides the rounding.
  const int64_t kept = std::ssize(numeral->whole) + numeral->exponent + scale;
  const auto cut = [&](std::string_view* digits, int64_t count) {
    const bool rounds_up = count >= 0 && count < std::ssize(*digits) && (*digits)[count] >= '5';
    *digits = digits->substr(0, std::max<int64_t>(count, 0));
    return rounds_up;
  };
  const int64_t whole_size = std::ssize(numeral->whole);
  const bool up_in_whole = cut(&numeral->whole, kept);
  const bool up_in_fraction = cut(&numeral->fraction, kept - whole_size);
  numeral->exponent += whole_size - std::ssize(numeral->whole);
  UInt128 magnitude = 0;
  if (Unscale(*numeral, precision, scale, &magnitude) != Fit::kFits) return Fit::kRange;
  magnitude += up_in_whole || up_in_fraction ? 1 : 0;
  *out = static_cast<Int128>(numeral->negative ? -magnitude : magnitude);
  return magnitude < kPowersOfTen<UInt128, 38>[precision] ? Fit::kFits : Fit::kRange;
}

template class IntegerParser<int8_t>;
template class IntegerParser<int16_t>;
template class IntegerParser<int32_t>;
template class IntegerParser<int64_t>;
template class FloatParser<float>;
template class FloatParser<double>;

}  // namespace ingate
