// Picks the converter for a column, once, outside the loop.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/record/fault.h"
#include "ingate/value/datetime.h"
#include "ingate/value/fit.h"
#include "ingate/value/numbers.h"
#include "ingate/value/time_zone.h"

namespace ingate {

/// How one column's values are written.
struct Spelling {
  NumberFormat number;
  /// Unset: ISO 8601.
  std::optional<DatetimePattern> pattern;
  std::string pattern_text;
  /// The pattern without its optional parts, for people.
  std::string description;
  TimeZone zone;
};

/// For STRING and BINARY, where the text is the value, and for nested types.
struct Verbatim {};

using ValueParser =
    std::variant<Verbatim, BooleanParser, IntegerParser<int8_t>, IntegerParser<int16_t>,
                 IntegerParser<int32_t>, IntegerParser<int64_t>, FloatParser<float>,
                 FloatParser<double>, DecimalParser, DateParser, TimestampParser>;

ValueParser MakeValueParser(const arrow::DataType& type, const Spelling& spelling);

/// Whether `text` is a value, where the value itself is of no interest.
Fit FitOf(const ValueParser& parser, std::string_view text);

/// `fit` is not kFits.
constexpr Cause CauseOf(Fit fit) {
  if (fit == Fit::kRange) return Cause::kRange;
  return fit == Fit::kScale ? Cause::kScale : Cause::kSpelling;
}

/// May yet make a value of text that the node's parser has refused. `value` is of that parser's
/// type.
using SecondChance = std::function<bool(int32_t node, std::string_view text, void* value)>;

/// Texts that stand for null.
class NullWords {
 public:
  NullWords() = default;
  explicit NullWords(std::vector<std::string> words);

  bool Contains(std::string_view text) const {
    return ((lengths_ >> (text.size() % 64)) & 1) != 0 && Find(text);
  }

  /// Whether one of them, such as -999, is also a value.
  bool AnyFits(const ValueParser& parser) const;

  const std::vector<std::string>& words() const { return words_; }

 private:
  bool Find(std::string_view text) const;

  std::vector<std::string> words_;
  uint64_t lengths_ = 0;
};

}  // namespace ingate
