// What the scan needs to know of a file that cuts itself into blocks, as Parquet does.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "ingate/base/error.h"
#include "ingate/record/parsed_block.h"

namespace ingate {

class BlockSource {
 public:
  /// Rows that one thread reads while others read other parts.
  struct Part {
    /// Where in the file their row group, stripe or block starts.
    int64_t offset = 0;
    /// Fills the next block, or returns false. Each row counts as a line, and the block's text
    /// holds only the bad rows, until the next call.
    std::function<Result<bool>(ParsedBlock*)> fill;
  };

  virtual ~BlockSource() = default;

  /// Nothing after the last. One thread at a time calls it.
  virtual Result<std::optional<Part>> NextPart() = 0;
};

}  // namespace ingate
