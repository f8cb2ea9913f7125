// One pass checks the syntax and finds each value, expecting the keys of the record before. Another
// converts the values a column at a time, with the same parsers as CSV.
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/json/converter.h"
#include "ingate/json/framer.h"
#include "ingate/json/layout.h"
#include "ingate/json/shredder.h"

namespace ingate::json {
namespace {

class Parser : public BlockParser {
 public:
  explicit Parser(const Layout& layout)
      : framer_(layout.syntax),
        tokens_(layout.nodes),
        shredder_(layout, &framer_.lexer(), &tokens_),
        converter_(layout, tokens_) {}

  void Parse(const TextBlock& block, ParsedBlock* out) override {
    shredder_.StartBlock(block.text, out);
    framer_.Split(block, &shredder_, out);
    converter_.Convert(out);
    out->SortFaults();
  }

 private:
  Framer framer_;
  TokenTable tokens_;
  Shredder shredder_;
  Converter converter_;
};

class Format : public FramedFormat {
 public:
  explicit Format(Layout layout) : FramedFormat(layout.syntax), layout_(std::move(layout)) {}

  std::unique_ptr<BlockParser> MakeParser() const override {
    return std::make_unique<Parser>(layout_);
  }

 private:
  Layout layout_;
};

}  // namespace

Layout SparkLayout(const arrow::Schema& schema, std::vector<ValueParser> parsers,
                   const ReadOptions& options) {
  Layout layout;
  layout.nodes = NodesOf(schema);
  layout.parsers = std::move(parsers);
  layout.names = ColumnNames(schema.fields(), /*exact=*/true);
  layout.null_words = NullWords(options.NullWordList());
  layout.require_known_key = layout.rescue = false;
  layout.exact_keys = true;
  return layout;
}

Status CheckMapKeys(std::span<const SchemaNode> nodes) {
  for (const SchemaNode& node : nodes) {
    if (node.field->type()->id() == arrow::Type::MAP &&
        nodes[node.first_child].field->type()->id() != arrow::Type::STRING) {
      return UsageError("INVALID_JSON_SCHEMA_MAP_TYPE",
                        fmt::format("JSON's keys are text, so {} needs to be MAP<STRING, ...>.",
                                    Printable(node.path)));
    }
  }
  return Status::OK();
}

void ParseValues(const Layout& layout, bool one_column, std::string_view text,
                 std::span<const RecordSpan> values, ParsedBlock* out) {
  Lexer lexer(layout.syntax);
  TokenTable tokens(layout.nodes);
  Shredder shredder(layout, &lexer, &tokens);
  out->Reset(text);
  shredder.StartBlock(text, out);
  for (const RecordSpan value : values) {
    lexer.set_end(text.data() + value.end);
    const char* const at = lexer.SkipSpace(text.data() + value.begin);
    const char* const end = one_column   ? shredder.ReadFirstColumn(at)
                            : *at == '{' ? shredder.Read(at)
                                         : lexer.Fail(at, "expected an object");
    if (end != nullptr) {
      shredder.Keep(value);
    } else {
      shredder.Forget(at);
      out->AddFault({.record = value, .cause = Cause::kSyntax}, lexer.error().problem);
    }
  }
  Converter(layout, tokens).Convert(out);
  out->SortFaults();
}

std::unique_ptr<TextFormat> MakeFormat(Layout layout) {
  return std::make_unique<Format>(std::move(layout));
}

}  // namespace ingate::json
