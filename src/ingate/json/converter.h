#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/json/layout.h"
#include "ingate/json/token_table.h"
#include "ingate/record/parsed_block.h"

namespace ingate::json {

/// Turns a block's tokens into columns.
///
/// A bad value is null in its row, and the rest of the row is kept as Spark keeps it: a bad field
/// costs only itself, and a bad element costs its array or map.
class Converter {
 public:
  /// The arguments outlive the converter.
  Converter(const Layout& layout, const TokenTable& tokens);

  void Convert(ParsedBlock* out);

 private:
  template <typename Parser>
  void ConvertNode(Parser& parser, int32_t node);
  void ConvertNode(Verbatim parser, int32_t node);
  void ConvertText(int32_t node);
  void ConvertToCompactText(int32_t node);
  void ConvertBinary(int32_t node);
  void ConvertContainer(int32_t node);

  template <typename Parser>
  void ConvertUnusual(Parser& parser, int32_t node, size_t row, Parser::Value* value);
  template <typename Parser>
  std::optional<Cause> Parse(Parser& parser, int32_t node, std::string_view token,
                             Parser::Value* value);

  /// If the key is absent or its value stands for null, makes the row null and returns true.
  bool TakeNull(int32_t node, size_t row);
  /// Makes the row null, with a fault.
  void Reject(int32_t node, size_t row, Cause cause);
  void AddFault(int32_t node, size_t row, Cause cause, std::string_view token);

  const Layout& layout_;
  const TokenTable& tokens_;
  std::vector<ValueParser> parsers_;
  /// For each node, the rows that were rejected.
  std::vector<std::vector<uint32_t>> rejected_;
  ParsedBlock* out_ = nullptr;
  std::string buffer_;
};

}  // namespace ingate::json
