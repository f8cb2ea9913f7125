// Finds a CSV file's separator and header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/csv/dialect.h"
#include "ingate/io/input.h"
#include "ingate/record/read_options.h"
#include "ingate/record/skipped_lines.h"
#include "ingate/scan/block_reader.h"
#include "ingate/schema/column_names.h"

namespace ingate {

/// A line above the header.
struct TitleLine {
  int64_t line;
  std::string text;
  /// Empty if the user asked to skip the line, or if it names the separator.
  std::vector<std::string> fields;
};

struct CsvHead {
  csv::Dialect dialect;
  /// Empty if the file has no header, or nothing at all.
  std::vector<std::string> header;
  int64_t header_line = 0;
  std::vector<TitleLine> titles;
  SkippedLines skipped;
  /// Where the records start.
  Place start;
  /// See csv::Layout.
  size_t fields = 0;
  size_t trailing_fields = 0;
};

/// Whether fields go to columns by the header's names rather than by position.
inline bool BindsByName(const ReadOptions& options) {
  return options.header.value_or(true) && !options.enforce_schema.value_or(false);
}

Result<CsvHead> ReadCsvHead(const std::string& path, Input* input, const arrow::Schema& schema,
                            const ColumnNames& names, const ReadOptions& options);

/// Without a contract. Unless the option header says, a line of numbers or dates is no header.
Result<CsvHead> GuessCsvHead(const std::string& path, Input* input, const ReadOptions& options);

}  // namespace ingate
