#pragma once

#include <memory>
#include <span>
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
};

/// Refuses a map whose keys are not text.
Status CheckMapKeys(std::span<const SchemaNode> nodes);

std::unique_ptr<TextFormat> MakeFormat(Layout layout);

}  // namespace ingate::json
