// Plain text: every line is a record of one STRING, a blank one too.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "ingate/record/text_format.h"

namespace ingate::lines {

struct Layout {
  int32_t column = 0;
  /// Empty for LF, CRLF and CR alike.
  std::string line_separator;
  int64_t max_record_bytes = 0;
  /// Whether all the text is one record.
  bool whole = false;
};

std::unique_ptr<TextFormat> MakeFormat(Layout layout);

}  // namespace ingate::lines
