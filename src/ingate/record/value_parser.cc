#include "ingate/record/value_parser.h"

#include <algorithm>
#include <type_traits>
#include <utility>

#include <arrow/type.h>

namespace ingate {

ValueParser MakeValueParser(const arrow::DataType& type, const Spelling& spelling) {
  switch (type.id()) {
    case arrow::Type::BOOL:
      return BooleanParser();
    case arrow::Type::INT8:
      return IntegerParser<int8_t>(spelling.number);
    case arrow::Type::INT16:
      return IntegerParser<int16_t>(spelling.number);
    case arrow::Type::INT32:
      return IntegerParser<int32_t>(spelling.number);
    case arrow::Type::INT64:
      return IntegerParser<int64_t>(spelling.number);
    case arrow::Type::FLOAT:
      return FloatParser<float>(spelling.number);
    case arrow::Type::DOUBLE:
      return FloatParser<double>(spelling.number);
    case arrow::Type::DECIMAL128: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(type);
      return DecimalParser(decimal.precision(), decimal.scale(), spelling.number);
    }
    case arrow::Type::DATE32:
      return DateParser(spelling.pattern);
    case arrow::Type::TIMESTAMP: {
      const bool zoned = !static_cast<const arrow::TimestampType&>(type).timezone().empty();
      return TimestampParser(spelling.pattern, zoned ? std::optional(spelling.zone) : std::nullopt);
    }
    default:
      return Verbatim();
  }
}

Fit FitOf(const ValueParser& parser, std::string_view text) {
  return std::visit(
      [&]<typename Parser>(const Parser& typed) {
        if constexpr (std::is_same_v<Parser, Verbatim>) {
          return Fit::kFits;
        } else {
          typename Parser::Value value;
          return typed.Parse(text, &value);
        }
      },
      parser);
}

NullWords::NullWords(std::vector<std::string> words) : words_(std::move(words)) {
  for (const std::string& word : words_) lengths_ |= uint64_t{1} << (word.size() % 64);
}

bool NullWords::AnyFits(const ValueParser& parser) const {
  return std::ranges::any_of(
      words_, [&](const std::string& word) { return FitOf(parser, word) == Fit::kFits; });
}

bool NullWords::Find(std::string_view text) const {
  return std::ranges::find(words_, text) != words_.end();
}

}  // namespace ingate
