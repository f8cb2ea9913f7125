// A DataFrameReader's options, over the session's settings and the reader's defaults.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/csv/dialect.h"
#include "ingate/expr/settings.h"
#include "ingate/infer/settings.h"
#include "ingate/record/read_options.h"
#include "ingate/source/relation.h"
#include "ingate/survey/source_format.h"

namespace ingate::source {

struct Options {
  SourceFormat format{};
  std::vector<std::string> paths;
  ReadOptions read;
  /// Its `read` is the same.
  infer::Settings inference;
  csv::Dialect dialect;

  bool has_mode = false;
  std::string corrupt_column;
  std::string bad_records_path;
  std::string rescued_column;

  bool whole_text = false;
  bool merge_schema = false;
  bool ignore_missing_files = false;
  /// Microseconds since 1970.
  std::optional<int64_t> modified_after;
  std::optional<int64_t> modified_before;

  /// Whether a record's verdict leaves out the columns that are not selected, and its number of
  /// fields too.
  bool prune_columns = false;
  bool prune_fields = false;

  bool case_sensitive = false;
  bool timestamp_ntz = false;
  bool infer_partition_types = true;

  bool is_columnar() const { return ColumnarFormatOf(format).has_value(); }

  /// By name, in any letter case unless `case_sensitive`.
  std::optional<int> FindColumn(const arrow::FieldVector& fields, std::string_view name) const;
};

/// As `format` takes it.
std::string_view FormatName(SourceFormat format);

Result<Options> ParseOptions(const ReadSpec& spec, const Settings& settings);

}  // namespace ingate::source
