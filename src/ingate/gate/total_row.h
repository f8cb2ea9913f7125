// Spreadsheets end in a row of totals, which fits the contract and would double every sum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/record/parsed_block.h"

namespace ingate {

/// For each numeric column. Whether the supplier's total covers a row that we reject is unknown, so
/// both sums are kept.
struct ColumnSums {
  std::vector<double> all_rows;
  std::vector<double> bad_rows;

  void Add(const ColumnSums& other);
};

/// Safe to share among threads.
class TotalRows {
 public:
  explicit TotalRows(const arrow::Schema& schema);

  ColumnSums Sum(const ParsedBlock& block) const;

  /// The column in which this row is labelled as a total, if any; Fault::kNoColumn for a rescued
  /// one.
  std::optional<int32_t> FindLabel(const ParsedBlock& block, size_t row) const;

  std::vector<double> NumbersOf(const ParsedBlock& block, size_t row) const;

  /// Whether one of a row's numbers is the sum of the other rows'. `sums` include the row.
  static bool HoldsSum(const std::vector<double>& numbers, const ColumnSums& sums);

 private:
  std::vector<int32_t> text_columns_;
  std::vector<int32_t> number_columns_;
};

}  // namespace ingate
