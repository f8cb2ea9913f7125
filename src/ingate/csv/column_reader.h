#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ingate/csv/layout.h"
#include "ingate/record/parsed_block.h"

namespace ingate::csv {

/// Some rows of a block, few enough to stay in the first-level cache while each column is read.
struct RowTile {
  /// Tokenizer::field_ends, and where each row of the block starts in it.
  const uint32_t* field_ends;
  const uint32_t* first_fields;
  size_t begin;
  size_t end;
  /// Whether a STRING must be checked, and is null unless it is UTF-8.
  bool check_text;
};

/// Converts one field of each row to its column's type.
class ColumnReader {
 public:
  /// `layout` outlives the reader.
  ColumnReader(const Layout& layout, Binding binding);

  void Read(const RowTile& tile, ParsedBlock* block);

 private:
  template <typename Parser>
  void ReadValues(Parser& parser, const RowTile& tile, ParsedBlock* block);
  template <typename Parser>
  void ReadUnusualValue(Parser& parser, std::string_view raw, size_t row, Parser::Value* value,
                        ParsedBlock* block);
  void ReadValues(Verbatim parser, const RowTile& tile, ParsedBlock* block);
  void ReadUnusualText(std::string_view raw, size_t row, bool check, ParsedBlock* block);

  /// The field's text after emptyValue and the null words; none for null.
  std::optional<std::string_view> Meaning(std::string_view raw);
  void SetNull(size_t row, ParsedBlock* block) const;

  const Layout& layout_;
  Binding binding_;
  /// False if a null word, such as -999, is also a value.
  bool common_path_;
  std::string buffer_;
};

}  // namespace ingate::csv
