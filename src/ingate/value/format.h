// Values back to text, as Spark's CAST to STRING spells them.
#pragma once

#include <cstdint>
#include <string>

#include <arrow/type_fwd.h>

#include "ingate/value/digits.h"
#include "ingate/value/time_zone.h"

namespace ingate {

void AppendInteger(int64_t value, std::string* out);

/// As Java's toString: the shortest digits that read back, with an exponent below 0.001 and from
/// 10,000,000 up.
void AppendFloat(float value, std::string* out);
void AppendFloat(double value, std::string* out);

void AppendDecimal(Int128 unscaled, int scale, std::string* out);
void AppendDate(int64_t days, std::string* out);
void AppendTimestamp(int64_t local_micros, std::string* out);

struct TextStyle {
  TimeZone zone;
  /// As DataFrame.show has it: NULL rather than null, and bytes as [61 62].
  bool shown = false;
};

/// A value of any of Spark's types, nested or null too.
void AppendValue(const arrow::ArrayData& data, int64_t index, const TextStyle& style,
                 std::string* out);
std::string FormatValue(const arrow::ArrayData& data, int64_t index, const TextStyle& style = {});

}  // namespace ingate
