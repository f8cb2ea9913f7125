#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "ingate/base/error.h"
#include "ingate/io/stream.h"

namespace ingate {

enum class Compression : uint8_t { kNone, kGzip, kZstd, kBzip2, kDeflate };

/// How much of a file RecogniseCompression needs.
inline constexpr size_t kMagicBytes = 10;

/// Goes by `head`, the file's first bytes. The name matters only where the file ends before its
/// magic bytes do. An archive or a compression that we do not read is Unreadable.
Result<Compression> RecogniseCompression(std::string_view head, std::string_view path);

/// The content of all the members of `stored`, which is compressed.
Result<std::unique_ptr<Stream>> Decompress(std::unique_ptr<Stream> stored, Compression compression,
                                           std::string path);

}  // namespace ingate
