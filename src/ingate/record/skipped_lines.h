#pragma once

#include <cstdint>

namespace ingate {

/// Lines that hold no record.
struct SkippedLines {
  int64_t title = 0;
  int64_t header = 0;
  int64_t comment = 0;
  /// With rows whose fields are all empty.
  int64_t blank = 0;

  SkippedLines& operator+=(const SkippedLines& other) {
    title += other.title;
    header += other.header;
    comment += other.comment;
    blank += other.blank;
    return *this;
  }

  bool operator==(const SkippedLines&) const = default;
};

}  // namespace ingate
