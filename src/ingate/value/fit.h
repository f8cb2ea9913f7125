// What the parsers of this folder share. Each is a small class that a thread copies for itself:
//
//   using Value = ...;
//
//   // The fast path. The text is not empty and is padded (see kPadding). It may decline anything
//   // by returning false; when it returns true, Parse gives the same value.
//   bool ParseCommon(std::string_view padded_text, Value* out);
//
//   // The whole grammar, for any text.
//   Fit Parse(std::string_view text, Value* out);
//
// Either may leave anything in `*out` when it fails. They read what Spark's CSV reader reads,
// except that text which Spark would turn into a different value does not fit.
#pragma once

#include <cstdint>

namespace ingate {

enum class Fit : uint8_t {
  kFits,
  kSpelling,  ///< Not written as this type. So is a date that does not exist.
  kRange,     ///< Well spelled, but too large, or so small that it would become zero.
  kScale,     ///< Well spelled, but with more non-zero decimals than the scale.
};

}  // namespace ingate
