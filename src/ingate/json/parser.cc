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

std::unique_ptr<TextFormat> MakeFormat(Layout layout) {
  return std::make_unique<Format>(std::move(layout));
}

}  // namespace ingate::json
