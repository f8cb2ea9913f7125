#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "ingate/base/bytes.h"
#include "ingate/csv/column_reader.h"
#include "ingate/csv/header_matcher.h"
#include "ingate/csv/layout.h"
#include "ingate/csv/tokenizer.h"
#include "ingate/record/text_format.h"

namespace ingate::csv {

/// Turns a block of CSV into rows, faults and skipped lines.
class Parser : public BlockParser {
 public:
  /// `layout` outlives the parser.
  explicit Parser(const Layout& layout);

  void Parse(const TextBlock& block, ParsedBlock* out) override;

  /// Where the fields of the last block's rows are.
  const Tokenizer& tokenizer() const { return tokenizer_; }
  Record RecordOfRow(size_t row, const ParsedBlock& block) const;

 private:
  void SortOutRecords(ParsedBlock* out);
  /// Returns whether the record is a row after all.
  bool TakeUnusualRecord(const Record& record, uint32_t row, ParsedBlock* out);
  bool TakeQuoteFault(const Record& record, uint32_t row, ParsedBlock* out);
  bool TakePartly(const Record& record, uint32_t row, Fault fault, ParsedBlock* out);
  bool AllEmpty(const Record& record, size_t first_field);
  void ReadColumns(bool check_text, ParsedBlock* out);
  void Rescue(size_t row, ParsedBlock* out);
  /// Returns whether a row has some.
  bool FindInvalidBytes(ParsedBlock* out);
  int32_t ColumnOf(size_t field) const;

  const Layout& layout_;
  Tokenizer tokenizer_;
  HeaderMatcher header_;
  std::vector<ColumnReader> readers_;
  std::vector<int32_t> columns_by_field_;
  /// Such as `"shelf":`, for each rescued field.
  std::vector<std::string> rescue_keys_;
  /// For each row.
  Scratch<uint32_t> first_fields_;
  /// The rows whose records are yet to be padded.
  std::vector<std::pair<uint32_t, const Record*>> ragged_;
  std::string buffer_;
  std::string json_;
};

}  // namespace ingate::csv
