#pragma once

#include <memory>
#include <span>

#include <arrow/util/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/parquet/chunk_summary.h"
#include "ingate/parquet/leaf.h"
#include "ingate/parquet/slice.h"
#include "ingate/parquet/values.h"

namespace ingate {

/// Turns a leaf of a row group into pages, choosing their encoding from the values. It keeps its
/// working memory from one chunk to the next. For one thread at a time; call it under Guarded.
class ChunkEncoder {
 public:
  explicit ChunkEncoder(arrow::Compression::type codec);
  ~ChunkEncoder();

  /// Appends the chunk to `out`. The bytes depend on nothing but the arguments.
  Result<ChunkSummary> Encode(std::span<const Slice> slices, const Leaf& leaf, StopToken stop,
                              Bytes* out);

  struct Workspace;

 private:
  arrow::Compression::type codec_;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace ingate
