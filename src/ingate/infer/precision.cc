#include "ingate/infer/precision.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "ingate/value/numbers.h"

namespace ingate::infer {
namespace {

// Without the point, the exponent and the zeros at both ends.
std::string SignificantDigits(std::string_view plain) {
  std::string digits(plain.substr(0, plain.find('e')));
  std::erase(digits, '.');
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits.erase(0, digits.find_first_not_of('0'));
}

}  // namespace

std::string PlainSpelling(std::string_view number) {
  const size_t exponent = std::min(number.find_first_of("eE"), number.size());
  const size_t mark = number.find_last_of(".,");
  const bool has_point = mark != std::string_view::npos && number.find(number[mark]) == mark;
  std::string plain;
  for (size_t at = 0; at < exponent; ++at) {
    if (IsDigit(number[at])) plain += number[at];
    if (has_point && at == mark) plain += '.';
  }
  if (exponent < number.size()) (plain += 'e') += number.substr(exponent + 1);
  return plain;
}

Precision PrecisionOf(std::string_view plain) {
  constexpr size_t kPrintedDigits = 17;
  // No DOUBLE has more digits than this.
  constexpr size_t kMostDigits = 767;
  if (plain.size() <= kSafeDigits) return Precision::kSafe;
  const std::string digits = SignificantDigits(plain);
  const bool is_fraction = plain.find_first_of(".e") != std::string_view::npos;
  const Precision kept = is_fraction ? Precision::kKept : Precision::kSafe;
  if (digits.size() <= kSafeDigits) {
    return std::ranges::count_if(plain, IsDigit) > int{kSafeDigits} ? kept : Precision::kSafe;
  }
  static const FloatParser<double> kParser;
  double value = 0;
  if (digits.size() > kMostDigits || kParser.Parse(plain, &value) != Fit::kFits) {
    return Precision::kLost;
  }
  std::array<char, kMostDigits + 8> buffer;  // NOLINT(*-member-init)
  const auto prints_alike = [&](auto... decimals) {
    const char* end = std::to_chars(buffer.begin(), buffer.end(), value,
                                    std::chars_format::scientific, decimals...)
                          .ptr;
    return SignificantDigits({buffer.data(), end}) == digits;
  };
  if (prints_alike() || prints_alike(static_cast<int>(digits.size()) - 1)) return kept;
  return is_fraction && digits.size() <= kPrintedDigits ? Precision::kDoubtful : Precision::kLost;
}

bool IsWithinLastDigit(PlainDecimal number) {
  constexpr uint64_t kLeadingBit = uint64_t{1} << 52;
  // This is `mantissa` / 2^`shift`: the nearest DOUBLE, or else one beside it.
  const auto bits = std::bit_cast<uint64_t>(static_cast<double>(number.digits) /
                                            kPowersOfTen<double, kMaxWordDigits>[number.decimals]);
  const uint64_t mantissa = (bits & (kLeadingBit - 1)) | kLeadingBit;
  const int shift = 1075 - static_cast<int>(bits >> 52);
  if (shift < 1 || shift > 120) return false;
  // All is multiplied by 2^`shift` * 10^`decimals`.
  const auto step = Int128{kPowersOfTen<uint64_t, kMaxWordDigits>[number.decimals]};
  const auto size = [](Int128 value) { return value < 0 ? -value : value; };
  const Int128 error = size((Int128{number.digits} << shift) - (mantissa * step));
  return std::min(error, size(error - step)) < Int128{1} << (shift - 1);
}

}  // namespace ingate::infer
