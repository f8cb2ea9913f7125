// Matches a CSV file's fields to the contract's columns.
#pragma once

#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/csv/layout.h"
#include "ingate/survey/csv_head.h"
#include "ingate/survey/opening.h"

namespace ingate {

struct CsvBinding {
  /// Every column is still read as text.
  csv::Layout layout;
  std::vector<std::string> unknown_columns;
  std::vector<std::string> absent_columns;
};

/// Refuses a file whose header leaves it unclear which value belongs where.
Result<CsvBinding> BindCsv(const std::string& path, const CsvHead& head,
                           const Expectation& expected);

}  // namespace ingate
