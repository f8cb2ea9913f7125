// What Spark's modes make of a parsed block, whatever its format.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/batch.h"
#include "ingate/base/error.h"
#include "ingate/record/fault_message.h"
#include "ingate/record/parsed_block.h"
#include "ingate/record/read_options.h"

namespace ingate {

/// The rows that a mode lets through. PERMISSIVE has them all, with a row of nulls for a record
/// that could not be split; DROPMALFORMED those of good records; FAILFAST those before the first
/// bad record.
class ModeRows {
 public:
  /// `block` outlives it.
  ModeRows(const ParsedBlock& block, ReadMode mode);

  int64_t size() const { return size_; }

  /// Of one of the block's columns, as `type`, which is its own or AsNullable of it.
  Result<Column> Values(const ColumnBuilder& column,
                        const std::shared_ptr<arrow::DataType>& type) const;

  /// The text of each row's record if that is bad, else null.
  Result<Column> CorruptRecords() const;

 private:
  struct BadRows {
    RecordSpan record;
    int64_t first;
    int64_t count;
  };

  void Add(RowRange rows);

  const ParsedBlock& block_;
  std::vector<RowRange> ranges_;
  std::vector<BadRows> bad_;
  int64_t size_ = 0;
};

Result<Column> NullColumn(const std::shared_ptr<arrow::DataType>& type);

/// Which of the fields takes the text of bad records. It must be a STRING.
Result<std::optional<int>> FindCorruptColumn(const arrow::FieldVector& fields,
                                             std::string_view name);

/// One bad record's faults in words, or the first of them if they are very many.
std::string DescribeFaults(const FaultMessages& messages, const ParsedBlock& block,
                           std::span<const Fault> faults);

/// The error with which FAILFAST ends. `cause` is the record's first.
Status MalformedRecord(Cause cause, std::string_view text);

}  // namespace ingate
