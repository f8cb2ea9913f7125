// How rows become the bytes of a file. DatasetWriter decides which rows go to which file, and when.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/parquet/chunk_summary.h"
#include "ingate/parquet/slice.h"
#include "ingate/parquet/values.h"

namespace ingate {

/// For one thread at a time; call it under Guarded.
class GroupEncoder {
 public:
  virtual ~GroupEncoder() = default;

  /// Appends one chunk of a row group to `out`.
  virtual Result<ChunkSummary> Encode(std::span<const Slice> slices, size_t chunk, StopToken stop,
                                      Bytes* out) = 0;
};

struct EncodedRowGroup {
  int64_t rows = 0;
  std::span<const ChunkSummary> chunks;
  /// The chunks end to end.
  std::vector<std::string_view> pieces;
};

/// Lays out one file. For one thread at a time; call it under Guarded.
class FileWriter {
 public:
  virtual ~FileWriter() = default;

  /// Adds the row group unless it has no rows, and then, if it is the `last`, ends the file.
  virtual Status Write(const EncodedRowGroup& group, bool last) = 0;

  virtual int64_t bytes() const = 0;
  /// The memory held until the file ends.
  virtual int64_t footer_memory() const { return 0; }
};

/// Safe to share among threads. It outlives its encoders and writers.
class FileFormat {
 public:
  virtual ~FileFormat() = default;

  /// How many chunks make a row group. Different threads may encode them.
  virtual size_t chunks() const = 0;

  /// Whether the encoders take such a column as a constant.
  virtual bool TakesConstant(const arrow::DataType& type) const = 0;

  virtual std::unique_ptr<GroupEncoder> MakeEncoder() const = 0;
  virtual std::unique_ptr<FileWriter> MakeWriter(std::string path) const = 0;
};

}  // namespace ingate
