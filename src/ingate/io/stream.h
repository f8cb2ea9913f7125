#pragma once

#include <cstdint>
#include <span>

#include "ingate/base/error.h"

namespace ingate {

/// Bytes that can be read once, in order, by one thread at a time.
class Stream {
 public:
  /// The least room that Read may be given.
  static constexpr size_t kLeastRoom = 64;

  virtual ~Stream() = default;

  /// Writes some bytes to `out` and returns how many: none only at the end.
  virtual Result<size_t> Read(std::span<char> out) = 0;

  /// About how many of the stored bytes have been used.
  virtual int64_t stored_offset() const = 0;
};

}  // namespace ingate
