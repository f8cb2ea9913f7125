#include "ingate/value/format.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string_view>

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/util/bit_util.h>
#include <cctz/civil_time.h>
#include <fmt/format.h>

#include "ingate/base/bytes.h"
#include "ingate/value/calendar.h"
#include "ingate/value/digits.h"

namespace ingate {
namespace {

// As Java's Double.toString: the shortest digits that read back, with an exponent below 0.001 and
// from 10,000,000 up.
template <typename T>
std::string FormatFloat(T value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  const double magnitude = std::abs(value);
  const bool plain = magnitude == 0 || (magnitude >= 1e-3 && magnitude < 1e7);
  std::array<char, 32> buffer{};
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string_view text(buffer.data(),
                              std::to_chars(buffer.data(), &buffer.back(), value, format).ptr);
  std::string digits(text.substr(0, text.find('e')));
  const char* exponent = text.data() + digits.size() + 1;
  if (digits.find('.') == std::string::npos) digits += ".0";
  return plain ? digits : fmt::format("{}E{}", digits, std::strtol(exponent, nullptr, 10));
}

std::string FormatDecimal(Int128 unscaled, int scale) {
  const auto magnitude = WithSign<UInt128>(unscaled, unscaled < 0 ? 1 : 0);
  std::string text = fmt::format("{:0{}}", magnitude, scale + 1);
  if (scale > 0) text.insert(text.end() - scale, '.');
  return unscaled < 0 ? '-' + text : text;
}

std::string FormatDate(const cctz::civil_day& day) {
  return fmt::format("{}{:04}-{:02}-{:02}", day.year() > 9999 ? "+" : "", day.year(), day.month(),
                     day.day());
}

std::string FormatTimestamp(int64_t micros) {
  const int64_t fraction = ((micros % kMicrosPerSecond) + kMicrosPerSecond) % kMicrosPerSecond;
  const int64_t seconds = (micros / kMicrosPerSecond) - (micros % kMicrosPerSecond < 0 ? 1 : 0);
  const cctz::civil_second time = cctz::civil_second() + seconds;
  std::string text = fmt::format("{} {:02}:{:02}:{:02}", FormatDate(cctz::civil_day(time)),
                                 time.hour(), time.minute(), time.second());
  if (fraction == 0) return text;
  text += fmt::format(".{:06}", fraction);
  return text.erase(text.find_last_not_of('0') + 1);
}

}  // namespace

std::string FormatValue(const arrow::ArrayData& data, int64_t index) {
  const int64_t at = data.offset + index;
  const uint8_t* values = data.buffers[1]->data();
  const auto load = [&]<typename T>(T) { return LoadUnaligned<T>(values + (at * sizeof(T))); };
  switch (data.type->id()) {
    case arrow::Type::BOOL:
      return arrow::bit_util::GetBit(values, at) ? "true" : "false";
    case arrow::Type::INT8:
      return std::to_string(load(int8_t{}));
    case arrow::Type::INT16:
      return std::to_string(load(int16_t{}));
    case arrow::Type::INT32:
      return std::to_string(load(int32_t{}));
    case arrow::Type::INT64:
      return std::to_string(load(int64_t{}));
    case arrow::Type::FLOAT:
      return FormatFloat(load(float{}));
    case arrow::Type::DOUBLE:
      return FormatFloat(load(double{}));
    case arrow::Type::DECIMAL128:
      return FormatDecimal(load(Int128{}),
                           static_cast<const arrow::DecimalType&>(*data.type).scale());
    case arrow::Type::DATE32:
      return FormatDate(cctz::civil_day() + load(int32_t{}));
    case arrow::Type::TIMESTAMP:
      return FormatTimestamp(load(int64_t{}));
    case arrow::Type::STRING:
    case arrow::Type::BINARY: {
      const int32_t* offsets = data.GetValues<int32_t>(1) + index;
      if (offsets[0] == offsets[1]) return "";
      return {data.GetValues<char>(2, offsets[0]), static_cast<size_t>(offsets[1] - offsets[0])};
    }
    default:
      std::abort();  // A stand-in text would merge different values into one partition.
  }
}

}  // namespace ingate
