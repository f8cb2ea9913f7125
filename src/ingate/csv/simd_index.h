#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ingate/base/bytes.h"
#include "ingate/csv/dialect.h"

namespace ingate::csv {

struct LineEnd {
  /// The number of field ends up to and with this one.
  uint32_t field_ends;
  /// The number of line ends since the start, quoted ones too, up to and with this one.
  uint32_t lines;
};

/// Appends the offset of each separator and line end outside quotes to `field_ends`, and describes
/// the line ends in `line_ends`. Starts at `from`, where a record starts, and stops at the first
/// byte that needs RecordScanner: a misplaced quote, an escape, a comment, or a quoted line end
/// unless `multi_line`. `text` is padded.
void IndexRegularText(const Dialect& dialect, std::string_view text, size_t from, bool multi_line,
                      Scratch<uint32_t>* field_ends, Scratch<LineEnd>* line_ends);

}  // namespace ingate::csv
