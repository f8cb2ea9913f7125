// The clean table's rows: the contract's columns, then lineage.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/batch.h"
#include "ingate/base/error.h"
#include "ingate/record/parsed_block.h"

namespace ingate {

/// A usage error if the contract uses a lineage column's name.
Result<std::shared_ptr<arrow::Schema>> WithLineage(const arrow::Schema& schema);

Result<Column> ConstantText(std::string_view text);

/// Safe to share among threads.
class CleanRows {
 public:
  /// `started` is in microseconds since 1970.
  static Result<CleanRows> Make(const arrow::Schema& schema, int64_t started);

  /// Lines count from the start of the block until SetFirstLine.
  Result<Batch> Build(const ParsedBlock& block, std::span<const RowRange> rows,
                      const Column& path) const;

  static void SetFirstLine(int64_t line, Batch* batch);

 private:
  /// For each column, and last for _rescued_data.
  std::vector<Column> nulls_;
  Column ingest_ts_;
  Column ingest_date_;
};

}  // namespace ingate
