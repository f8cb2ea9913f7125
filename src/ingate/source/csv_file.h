// A CSV file's first record, and which column each of its fields feeds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/csv/layout.h"
#include "ingate/record/column_match.h"
#include "ingate/scan/block_reader.h"
#include "ingate/source/options.h"

namespace ingate::source {

class CsvFile {
 public:
  /// `options` outlive it.
  static Result<CsvFile> Open(const SourceFile& file, const Options& options, StopToken stop);

  /// All but the format.
  const TextSource& source() const { return source_; }

  /// What Spark calls the columns of the first record; none if there is no record.
  std::vector<std::string> Names() const;

  /// Refuses a header that is not valid text.
  Status CheckEncoding() const;

  /// `inferred`: the columns have the Names of some file.
  Result<ColumnMatch> Match(const arrow::FieldVector& columns, bool inferred) const;

  /// With no bindings yet.
  csv::Layout Layout(size_t fields) const;
  csv::Layout LayoutForInference(size_t fields) const;

 private:
  explicit CsvFile(const Options& options) : options_(options) {}

  /// Returns false if it needs more of the text.
  Result<bool> ReadHead(TextBlock head);
  Status CheckHeader(const arrow::FieldVector& columns,
                     const std::vector<std::string>& names) const;
  std::string Owner() const;
  bool binds_by_name() const;

  const Options& options_;
  TextSource source_;
  std::vector<std::string> first_;
  int64_t first_line_ = 1;
};

}  // namespace ingate::source
