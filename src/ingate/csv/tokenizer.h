#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "ingate/base/bytes.h"
#include "ingate/csv/dialect.h"
#include "ingate/csv/record_scanner.h"
#include "ingate/csv/simd_index.h"
#include "ingate/record/fault.h"
#include "ingate/record/text_format.h"

namespace ingate::csv {

struct Record {
  RecordSpan span;
  /// Where its fields start in Tokenizer::field_ends.
  uint32_t first_field;
  /// For a quote fault: the fields before the faulty one.
  uint32_t fields;
  RecordKind kind;
};

/// Splits a block into records and fields. The results last until the next Split.
class Tokenizer {
 public:
  /// `dialect` outlives the tokenizer. Without `simd`, RecordScanner reads everything.
  explicit Tokenizer(const Dialect& dialect, bool simd = true)
      : dialect_(dialect), scanner_(dialect), simd_(simd) {}

  void Split(const TextBlock& block);

  std::span<const Record> records() const { return records_.span(); }
  const uint32_t* field_ends() const { return field_ends_.data(); }
  /// The bytes and the lines of all the records.
  size_t consumed() const { return consumed_; }
  uint32_t lines() const { return lines_; }

  /// The lines of one of records().
  uint32_t LinesOf(const Record& record) const {
    return (&record == &records().back() ? lines_ : (&record + 1)->span.line) - record.span.line;
  }

  /// With its quotes and spaces.
  std::string_view RawField(const Record& record, size_t field) const {
    const uint32_t* end = &field_ends_[record.first_field + field];
    const size_t begin = field == 0 ? record.span.begin : end[-1] + dialect_.separator.size();
    return {text_.data() + begin, *end - begin};
  }

  /// Where in field_ends() the record starts if it is to have at least this many fields. Those that
  /// it lacks are empty, and one whose quote does not close takes the rest of the line.
  uint32_t Pad(const Record& record, size_t fields);

 private:
  void TakeRegularRecords();
  bool TakeOneRecord(bool at_end);

  const Dialect& dialect_;
  RecordScanner scanner_;
  bool simd_;
  std::string_view text_;
  size_t consumed_ = 0;
  uint32_t lines_ = 0;
  Scratch<uint32_t> field_ends_;
  Scratch<LineEnd> line_ends_;
  Scratch<Record> records_;
};

}  // namespace ingate::csv
