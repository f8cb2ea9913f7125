#pragma once

#include <compare>
#include <cstdint>

#include "ingate/infer/precision.h"
#include "ingate/survey/readings.h"

namespace ingate::infer {

enum class Kind : uint8_t {
  kNull,
  kNullLike,   ///< Such as N/A, which no option names yet.
  kEmptyText,  ///< In JSON.
  kText,
  kBoolean,
  kInt,
  kLong,
  kHugeInteger,    ///< Past BIGINT, within DECIMAL.
  kFraction,       ///< Whatever else reads as a DOUBLE.
  kExponent,       ///< Such as 12E4, a number only beside fractions.
  kCode,           ///< Such as 007 and +7900, which would not survive as numbers.
  kSpelledNumber,  ///< With a decimal comma or thousands marks.
  kDate,
  kTimestamp,
  kArray,
  kObject,
};

/// Values of one class have the same say in their column's type.
struct ValueClass {
  Kind kind = Kind::kNull;
  /// For fractions, dates and timestamps in text.
  ReadingSet readings = 0;
  /// What a DECIMAL needs at most to hold the number; both 0 if that is not known.
  uint8_t whole_digits = 0;
  uint8_t scale = 0;
  Precision precision = Precision::kSafe;
  /// For kNullLike: its place in kNullLikeWords.
  uint8_t word = 0;

  auto operator<=>(const ValueClass&) const = default;
};

}  // namespace ingate::infer
