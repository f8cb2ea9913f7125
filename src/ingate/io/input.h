#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/io/listing.h"

namespace ingate {

/// A source file's text, decompressed and decoded to UTF-8, readable at any offset that has not
/// been released. Bytes that are invalid in the file's encoding stay invalid as UTF-8. A byte order
/// mark that the encoding does not consume is part of the text.
///
/// A stream keeps what was read and not released: a bounded part in memory, the rest in a temporary
/// file. All methods may be called from several threads.
class Input {
 public:
  /// Where a stretch of the text lies in the decompressed file, in the file's own encoding.
  struct Original {
    int64_t offset = 0;
    std::string bytes;
  };

  /// `encoding` is an iconv name that passed CheckEncoding, or empty for UTF-8.
  static Result<std::unique_ptr<Input>> Open(const SourceFile& file, const std::string& encoding,
                                             StopToken stop = {});

  virtual ~Input() = default;

  /// Fills `out`, or less of it only at the end of the text. A compressed file that is cut short or
  /// damaged is Unreadable.
  virtual Result<size_t> ReadAt(int64_t offset, std::span<char> out) = 0;

  /// Promises that nothing before `offset` will be asked for again.
  virtual Status Release(int64_t offset) = 0;

  /// The length of the text, if it is known without reading it.
  virtual std::optional<int64_t> size() const = 0;

  /// About how many of the stored bytes lie before `offset`, for progress.
  virtual int64_t StoredOffset(int64_t offset) const = 0;

  /// Whether the text differs from the decompressed file, so that Undecode has work to do.
  virtual bool decoded() const = 0;

  /// Only if decoded(). Both ends are character boundaries, and calls come in ascending order,
  /// without overlap and before Release passes `begin`. A shift sequence goes with the character
  /// after it.
  virtual Result<Original> Undecode(int64_t begin, int64_t end) = 0;

  /// Call after the last read. Refuses a file that was written to while it was being read.
  virtual Status CheckUnchanged() const = 0;
};

/// A usage error unless iconv knows the name.
Status CheckEncoding(const std::string& encoding);

}  // namespace ingate
