// Values back to text.
#pragma once

#include <cstdint>
#include <string>

#include <arrow/type_fwd.h>

namespace ingate {

/// A value that is not null, as Spark's CAST to STRING spells it, with timestamps in UTC. The type
/// is a boolean, a signed integer, float, double, decimal128, string, binary, date32 or
/// timestamp[us].
std::string FormatValue(const arrow::ArrayData& data, int64_t index);

}  // namespace ingate
