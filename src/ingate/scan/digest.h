// Fingerprints of a file's text and of its records. Both are sums, so blocks add up in any order
// and wherever they are cut. Run records store them: they must never change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"

namespace ingate {

class Input;
struct ParsedBlock;

inline constexpr int64_t kDigestPage = 4096;

struct Digest {
  /// Bytes of text, or records.
  int64_t count = 0;
  uint64_t sum = 0;

  Digest& operator+=(const Digest& other) {
    count += other.count;
    sum += other.sum;
    return *this;
  }

  auto operator<=>(const Digest&) const = default;
};

/// "<count>-<sum in hexadecimal>", as run records hold it.
std::string ToString(const Digest& digest);

/// Covers the pages that start from `begin` to before `end`. `text` starts at `begin` and reaches
/// the end of the last of them, or of the file.
Digest DigestPages(std::string_view text, int64_t begin, int64_t end);

/// Reads and covers the pages that start before `end`.
Result<Digest> DigestHead(Input* input, int64_t end);

/// Reads, covers and releases the whole text.
Result<Digest> DigestText(Input* input, StopToken stop);

/// What a header adds to the digest of its records: under other names they are other data.
Digest DigestHeader(std::span<const std::string> names);

/// Blind to the order of the records, to line ends and to skipped lines.
Digest DigestRecords(const ParsedBlock& block);

}  // namespace ingate
