// A frame's first rows for people.
#pragma once

#include <cstdint>
#include <string>

#include <arrow/type_fwd.h>

#include "ingate/value/time_zone.h"

namespace ingate {

struct ShowOptions {
  int64_t rows = 20;
  /// Longer values are cut to this many characters; 0 keeps them whole.
  int truncate = 20;
  bool vertical = false;
};

namespace frame {

/// `head` has one row more than is shown if there are more.
std::string ToText(const arrow::Table& head, const ShowOptions& options, const TimeZone& zone);
std::string ToHtml(const arrow::Table& head, const ShowOptions& options, const TimeZone& zone);

}  // namespace frame
}  // namespace ingate
