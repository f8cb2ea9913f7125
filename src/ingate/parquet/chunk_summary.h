#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ingate/parquet/bounds.h"
#include "ingate/parquet/encodings.h"

namespace ingate {

/// What the footer says about a column chunk, bounds aside.
struct ChunkLayout {
  /// Values and nulls.
  int64_t levels = 0;
  int64_t nulls = 0;
  /// Page headers count towards each size.
  int64_t stored_bytes = 0;
  int64_t uncompressed_bytes = 0;
  /// The dictionary page, if there is one, comes first.
  int32_t dictionary_bytes = 0;
  /// By Encoding.
  std::array<int32_t, 5> data_pages{};
};

struct ChunkSummary {
  ChunkLayout layout;
  std::optional<EncodedBounds> bounds;
};

}  // namespace ingate
