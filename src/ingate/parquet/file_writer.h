#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/io/output_file.h"
#include "ingate/parquet/chunk_summary.h"

namespace ingate {

/// The schema and settings that the files of a dataset share, in libparquet's terms.
struct FileFormat;
Result<std::shared_ptr<const FileFormat>> MakeFileFormat(const arrow::Schema& schema);

struct EncodedRowGroup {
  int64_t rows = 0;
  /// One for each leaf.
  std::span<const ChunkSummary> chunks;
  /// The chunks end to end.
  std::vector<std::string_view> pieces;
};

/// Lays out one Parquet file. For one thread at a time; call it under Guarded.
class FileWriter {
 public:
  FileWriter(std::shared_ptr<const FileFormat> format, std::string path)
      : format_(std::move(format)), file_(std::move(path)) {}

  /// Adds the row group unless it has no rows, and then, if it is the `last`, the footer.
  Status Write(const EncodedRowGroup& group, bool last);

  int64_t rows() const { return rows_; }
  int64_t bytes() const { return file_.size(); }
  int64_t row_groups() const { return std::ssize(notes_); }
  /// The memory held until the footer is written.
  int64_t footer_memory() const { return footer_memory_; }

 private:
  Result<std::shared_ptr<arrow::Buffer>> BuildFooter() const;

  std::shared_ptr<const FileFormat> format_;
  OutputFile file_;
  // For each row group, what the footer will say. It is packed because thousands of files may be
  // open, and libparquet's own form takes a kilobyte a chunk.
  std::vector<std::string> notes_;
  int64_t rows_ = 0;
  int64_t footer_memory_ = 0;
};

}  // namespace ingate
