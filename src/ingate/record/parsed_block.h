#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/bytes.h"
#include "ingate/record/column_builder.h"
#include "ingate/record/fault.h"
#include "ingate/record/skipped_lines.h"

namespace ingate {

/// A finding that makes the whole file unfit, such as a second header in another order.
struct FileProblem {
  uint32_t line;
  std::string_view condition;
  std::string text;
  /// Whether the file is damaged, rather than ambiguous.
  bool unreadable = false;
};

/// The error that ends the file's run. `first_line` is that of the problem's block.
Status FailureOf(const FileProblem& problem, std::string_view path, int64_t first_line);

/// Everything that a parser found in one block. Each thread reuses one.
struct ParsedBlock {
  /// How much of a record past the size limit is kept.
  static constexpr size_t kTooLargeHead = 1024;

  explicit ParsedBlock(const arrow::Schema& schema);

  void Reset(std::string_view new_text);

  std::string_view TextOf(RecordSpan record) const {
    return text.substr(record.begin, record.end - record.begin);
  }

  std::string_view ValueOf(const Fault& fault) const {
    return std::string_view(fault_text).substr(fault.value_begin, fault.value_size);
  }

  std::string_view PathOf(const Fault& fault) const {
    return std::string_view(fault_text)
        .substr(fault.value_begin + fault.value_size, fault.path_size);
  }

  void AddFault(Fault fault, std::string_view value = {}, std::string_view path = {});
  void AddValueFault(size_t row, int32_t column, Cause cause, std::string_view value = {});

  /// `text` holds at least the head of the record, whose real size is `size`.
  void AddTooLarge(RecordSpan record, int64_t size, int64_t limit);

  /// Puts the faults in file order. A parser calls it last.
  void SortFaults();

  /// The rows that have no fault.
  std::vector<RowRange> RowsWithoutFaults() const;

  /// The row that holds a node's value.
  size_t RowOf(int32_t node, size_t index) const;

  /// Owned by whoever read it.
  std::string_view text;
  /// The whole records and skipped lines at the front of the text: their bytes and line ends.
  int64_t consumed = 0;
  int64_t lines = 0;

  /// How many records the parser met, counted apart from `rows` and `faults` so that the gate can
  /// check that they add up.
  int64_t records = 0;
  /// The records that were split into values, bad ones too.
  Scratch<RecordSpan> rows;
  /// For each of NodesOf the schema. A column has one value a row, or none at all if the file lacks
  /// it.
  std::vector<ColumnBuilder> columns;
  /// Likewise: a JSON object of the fields that the schema does not know.
  ColumnBuilder rescued;
  /// If not empty, a file's own arrays, which need no conversion. They hold `records` good rows and
  /// take the place of `rows` and `columns`. One is null if the file lacks it.
  std::vector<std::shared_ptr<arrow::ArrayData>> arrays;

  /// For formats whose records name their fields: the paths of the keys that the schema does not
  /// know, and for each node whether any record has its key.
  std::vector<std::string> unknown_keys;
  std::vector<bool> keys_seen;
  /// The columns in which a record has another value than its key=value folder.
  std::vector<std::string> conflicts;

  std::vector<Fault> faults;
  std::string fault_text;
  SkippedLines skipped;
  /// If set, the rest of the result covers only the records before it.
  std::optional<FileProblem> problem;

 private:
  std::vector<int32_t> parents_;
  /// For kNoColumn and then each node, its place as the schema is written.
  std::vector<int32_t> ranks_;
};

}  // namespace ingate
