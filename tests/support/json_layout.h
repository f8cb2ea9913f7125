#pragma once

#include <arrow/type.h>

#include "ingate/json/layout.h"
#include "support/testing.h"

namespace ingate {

inline json::Layout JsonLayoutOf(const arrow::Schema& schema, const OptionList& option_list,
                                 json::Framing framing = json::Framing::kLines) {
  const ReadOptions options = Must(ParseReadOptions(option_list));
  json::Layout layout;
  layout.syntax = {framing, options.line_separator, options.json, options.max_record_bytes};
  layout.nodes = NodesOf(schema);
  layout.names = ColumnNames(schema.fields());
  layout.null_words = NullWords(options.NullWordList());
  for (const SchemaNode& node : layout.nodes) {
    layout.parsers.push_back(MakeValueParser(*node.field->type(), {}));
  }
  return layout;
}

}  // namespace ingate
