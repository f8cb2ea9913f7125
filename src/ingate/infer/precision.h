// What a DOUBLE makes of a number's digits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "ingate/value/digits.h"

namespace ingate::infer {

/// A DOUBLE keeps any number of this many digits.
inline constexpr size_t kSafeDigits = 15;

/// A DOUBLE keeps a number if it prints as that number again.
enum class Precision : uint8_t {
  kSafe,
  /// A fraction of over kSafeDigits that is kept.
  kKept,
  /// A fraction of up to 17 digits that is not. Some programs print a few of their doubles so.
  kDoubtful,
  kLost,
};

/// A number's digits, point and exponent, without its sign and thousands marks. The last mark
/// counts as the point unless it comes twice.
std::string PlainSpelling(std::string_view number);

/// Takes a PlainSpelling.
Precision PrecisionOf(std::string_view plain);

/// `magnitude` is at most 2^63.
inline bool IsExactDouble(uint64_t magnitude) {
  return static_cast<uint64_t>(static_cast<double>(magnitude)) == magnitude;
}

/// Whether a DOUBLE is less than half of the last digit away. Such a number is kept. It may deny
/// some that are.
bool IsWithinLastDigit(PlainDecimal number);

}  // namespace ingate::infer
