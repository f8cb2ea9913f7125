#include "ingate/record/given_spellings.h"

#include <utility>

#include <arrow/type.h>

#include "ingate/schema/nodes.h"

namespace ingate {
namespace {

Spelling SpellingOf(const arrow::DataType& type, const ReadOptions& options) {
  Spelling spelling{.number = options.number, .zone = options.time_zone};
  if (type.id() == arrow::Type::DECIMAL128) {
    // Spark reads no other numbers by the locale.
    spelling.number.grouped = true;
    spelling.number.spaced = options.locale && options.locale->decimal_mark == ',';
    if (options.locale) spelling.number.decimal_mark = options.locale->decimal_mark;
  }
  const bool is_time = type.id() == arrow::Type::DATE32 || type.id() == arrow::Type::TIMESTAMP;
  if (!is_time || !options.PatternFor(type)) return spelling;
  spelling.description = spelling.pattern_text = *options.PatternFor(type);
  spelling.pattern = options.Compile(spelling.pattern_text);
  return spelling;
}

}  // namespace

GivenSpellings GivenSpellings::Of(const arrow::Schema& schema, const ReadOptions& options) {
  const std::shared_ptr<arrow::Schema> nodes = NodeSchema(schema);
  std::vector<Spelling> spellings;
  std::vector<ValueParser> parsers;
  for (const auto& node : nodes->fields()) {
    spellings.push_back(SpellingOf(*node->type(), options));
    parsers.push_back(MakeValueParser(*node->type(), spellings.back()));
  }
  return {std::move(parsers), FaultMessages(*nodes, spellings, options.encoding)};
}

}  // namespace ingate
