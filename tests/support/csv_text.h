// CSV for the tests of csv and scan: layouts and random text.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include <arrow/type.h>
#include <hwy/targets.h>

#include "ingate/csv/layout.h"
#include "ingate/schema/schema.h"
#include "support/seen_records.h"

namespace ingate {

/// Binds by position. The header, where it is met, holds the schema's names.
inline csv::Layout LayoutOf(const arrow::Schema& schema, const OptionList& option_list) {
  const ReadOptions options = Must(ParseReadOptions(option_list));
  csv::Layout layout{.dialect = Must(csv::MakeDialect(options)),
                     .fields = static_cast<size_t>(schema.num_fields()),
                     .header = schema.field_names(),
                     .null_words = NullWords(options.NullWordList()),
                     .empty_value = options.empty_value,
                     .max_record_bytes = options.max_record_bytes};
  for (const auto& field : schema.fields()) {
    const size_t index = layout.bindings.size();
    layout.bindings.push_back({index, static_cast<int32_t>(index), !field->nullable(),
                               MakeValueParser(*field->type(), {})});
  }
  return layout;
}

/// Calls `test` with each SIMD target that this CPU has in force.
inline void ForEachSimdTarget(const std::function<void()>& test) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
    hwy::SetSupportedTargetsForTest(0);
  }
}

inline constexpr std::string_view kDirtySchema = "id INT, note STRING, tag STRING NOT NULL";

/// Options that take each path of the parser.
inline std::vector<OptionList> DirtyOptions() {
  std::vector<OptionList> options = {
      {},
      {{"sep", "\t"}, {"nullValue", "7"}},
      {{"sep", "||"}},
      {{"sep", "<=>"}, {"lineSep", "\r\n"}, {"comment", "#"}},
      {{"sep", "|"}, {"lineSep", "|\n"}},
      {{"lineSep", ";"}, {"quote", "'"}},
      {{"escape", "\\"}, {"comment", "#"}},
      {{"quote", ""}},
      {{"multiLine", "false"}},
      {{"maxRecordBytes", "40"}},
      {{"ignoreLeadingWhiteSpace", "false"}, {"ignoreTrailingWhiteSpace", "false"}},
  };
  for (const char* handling :
       {"STOP_AT_CLOSING_QUOTE", "BACK_TO_DELIMITER", "STOP_AT_DELIMITER", "SKIP_VALUE"}) {
    options.push_back({{"unescapedQuoteHandling", handling}});
  }
  return options;
}

/// Records for kDirtySchema, into which the dialect's marks and other trouble are then dropped.
inline std::string DirtyCsv(std::mt19937& random, const csv::Dialect& dialect) {
  const auto pick = [&](const std::vector<std::string>& all) { return all[random() % all.size()]; };
  const std::string& sep = dialect.separator;
  const std::string quote(1, dialect.quote == '\0' ? '"' : dialect.quote);
  const std::string escaped = (dialect.escape == '\0' ? '"' : dialect.escape) + quote;
  const std::vector<std::string> line_ends =
      dialect.line_separator.empty() ? std::vector<std::string>{"\n", "\n", "\r\n", "\r"}
                                     : std::vector{dialect.line_separator};
  const auto text_field = [&] {
    if (random() % 2 == 0) return pick({"a", "", "plain text", "주문", std::string(70, 'x')});
    std::string field = quote;
    for (size_t n = random() % 6; n > 0; --n) {
      field += pick({"b", " ", sep, escaped, pick(line_ends), "#", "some longer words"});
    }
    return field + quote;
  };
  std::string text;
  for (size_t n = random() % 40; n > 0; --n) {
    text += random() % 8 == 0
                ? pick({"", sep + sep, "# note " + quote, "id" + sep + "note" + sep + "tag"})
                : pick({"7", "-12", "123456", " 5 ", quote + "42" + quote, ""}) + sep +
                      text_field() + sep + text_field();
    text += pick(line_ends);
  }
  for (size_t n = random() % 4 * (random() % 8); n > 0; --n) {
    text.insert(random() % (text.size() + 1),
                pick({quote, quote, sep, sep.substr(0, 1), "\n", "\r", " ", "\\", "\xE9",
                      std::string(1, '\0'), quote + sep + quote}));
  }
  if (random() % 4 == 0) text.resize(random() % (text.size() + 1));
  return text;
}

}  // namespace ingate
