#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "ingate/base/error.h"

namespace ingate {

/// Turns text in a named encoding into UTF-8, a piece at a time. Each code unit that is invalid in
/// the encoding becomes the byte 0xFF, which is invalid in UTF-8.
class Decoder {
 public:
  struct Step {
    size_t read = 0;
    size_t written = 0;
    /// Whether it stopped for want of room.
    bool full = false;
  };

  /// A usage error unless iconv knows the name.
  static Result<std::unique_ptr<Decoder>> Make(const std::string& encoding);

  virtual ~Decoder() = default;

  /// Decodes whole characters while they fit. It leaves an incomplete one at the end of `in`
  /// unread, unless `last` says that the text ends there.
  virtual Step Decode(std::string_view in, std::span<char> out, bool last) = 0;

  /// The bytes in a code unit, if every character is one unit (or a surrogate pair): 1, 2 or 4.
  /// Otherwise 0.
  virtual size_t fixed_width() const = 0;
};

/// Whether the name is empty or one of UTF-8's.
bool NamesUtf8(std::string_view encoding);

}  // namespace ingate
