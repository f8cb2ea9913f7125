#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/json/syntax.h"
#include "ingate/record/text_format.h"
#include "ingate/record/value_parser.h"
#include "ingate/schema/column_names.h"
#include "ingate/schema/nodes.h"

namespace ingate::json {

/// All that the parser needs to know of one file.
struct Layout {
  Syntax syntax;
  /// NodesOf the schema, and a parser for each.
  std::vector<SchemaNode> nodes;
  std::vector<ValueParser> parsers;
  /// Of the top-level columns.
  ColumnNames names;
  NullWords null_words;
  /// Whether an object with none of the schema's keys is a fault, rather than a row of nulls.
  bool require_known_key = true;
  /// Whether a STRING is left empty unless its value is in quotes. Only those vote on spellings.
  bool strings_only = false;
  /// Whether the keys of nested objects match only as they are written.
  bool exact_keys = false;
  /// Whether the values of unknown keys are kept.
  bool rescue = true;
  /// For each node, if any: whether nobody wants its values, so that they need only be checked.
  std::vector<bool> unwanted;

  // What Spark's from_json allows itself.
  /// Whether a scalar's later value replaces an earlier one, rather than conflict with it.
  bool last_value_wins = false;
  /// Whether a STRING gets any other value in compact form, rather than as it is written.
  bool compact_text = false;
  SecondChance second_chance;
};

/// As Spark reads JSON: keys match only as they are written, whatever the session says of letter
/// case, and unknown ones are passed over. The caller sets the syntax.
Layout SparkLayout(const arrow::Schema& schema, std::vector<ValueParser> parsers,
                   const ReadOptions& options);

/// Refuses a map whose keys are not text.
Status CheckMapKeys(std::span<const SchemaNode> nodes);

std::unique_ptr<TextFormat> MakeFormat(Layout layout);

/// Reads the first value of each of `values`, which lie in the padded `text`, each before a NUL.
/// They are records or, with `one_column`, values of the only column. Each has a row or a fault.
void ParseValues(const Layout& layout, bool one_column, std::string_view text,
                 std::span<const RecordSpan> values, ParsedBlock* out);

}  // namespace ingate::json
