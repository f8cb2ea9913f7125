#include <utility>

#include <arrow/type.h>

#include "ingate/json/layout.h"
#include "ingate/survey/json_head.h"
#include "ingate/survey/opening.h"

namespace ingate {

Result<Opening> OpenJson(const std::string& path, Input* input, const Expectation& expected) {
  ARROW_ASSIGN_OR_RAISE(const JsonHead head, ReadJsonHead(path, input, *expected.options));
  json::Layout layout;
  layout.syntax = head.syntax;
  layout.nodes = NodesOf(*expected.schema);
  layout.names = *expected.names;
  layout.null_words = NullWords(expected.options->NullWordList());
  ARROW_RETURN_NOT_OK(json::CheckMapKeys(layout.nodes));
  Opening opening;
  for (const SchemaNode& node : layout.nodes) {
    const arrow::Type::type id = node.field->type()->id();
    // These come in quotes. JSON's own numbers have one spelling.
    opening.may_vary.push_back(id == arrow::Type::DATE32 || id == arrow::Type::TIMESTAMP ||
                               id == arrow::Type::DECIMAL128);
  }
  opening.start = head.start;
  opening.from_path = expected.in_path;
  const json::Framing framing = head.syntax.framing;
  opening.findings.options["multiLine"] = framing == json::Framing::kLines ? "false" : "true";
  if (!expected.options->multi_line && framing != json::Framing::kLines) {
    opening.findings.decisions.emplace_back(framing == json::Framing::kArray
                                                ? "the records are the elements of an array"
                                                : "the records span lines");
  }
  opening.as_text = [layout](const arrow::Schema& text_schema,
                             const std::vector<bool>& /*wanted*/) {
    json::Layout as_text = layout;
    as_text.nodes = NodesOf(text_schema);
    as_text.strings_only = true;
    as_text.parsers.resize(as_text.nodes.size());
    return json::MakeFormat(std::move(as_text));
  };
  opening.typed = [typed = std::move(layout)](std::vector<ValueParser> parsers) mutable {
    typed.parsers = std::move(parsers);
    return json::MakeFormat(typed);
  };
  return opening;
}

}  // namespace ingate
