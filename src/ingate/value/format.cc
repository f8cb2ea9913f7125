#include "ingate/value/format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <string_view>

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/util/bit_util.h>
#include <fmt/format.h>

#include "ingate/base/bytes.h"
#include "ingate/schema/interval.h"
#include "ingate/value/civil.h"

namespace ingate {
namespace {

template <typename T>
void AppendShortest(T value, std::string* out) {
  if (!std::isfinite(value)) {
    *out += std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
    return;
  }
  const double magnitude = std::abs(value);
  const bool plain = magnitude == 0 || (magnitude >= 1e-3 && magnitude < 1e7);
  std::array<char, 32> buffer{};
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  char* end = std::to_chars(buffer.data(), &buffer.back(), value, format).ptr;
  if (!plain && std::fpclassify(value) == FP_SUBNORMAL &&
      std::find(buffer.data(), end, '.') == end) {
    // Java gives at least two digits, and the nearest: 4.9E-324.
    end = std::to_chars(buffer.data(), &buffer.back(), value, format, 1).ptr;
  }
  *end = '\0';
  const std::string_view text(buffer.data(), end);
  const std::string_view digits = plain ? text : text.substr(0, text.find('e'));
  *out += digits;
  if (digits.find('.') == std::string_view::npos) *out += ".0";
  if (plain) return;
  *out += 'E';
  AppendInteger(std::strtol(digits.end() + 1, nullptr, 10), out);
}

// Writes the last `count` digits of `number` so that they end at `end`.
void WriteDigits(uint64_t number, int count, char* end) {
  for (; count > 0; --count, number /= 10) *--end = static_cast<char>('0' + (number % 10));
}

void AppendFraction(int64_t micros, std::string* out) {
  if (micros == 0) return;
  std::array<char, 7> text{'.'};
  WriteDigits(micros, 6, text.end());
  const std::string_view all(text.data(), text.size());
  *out += all.substr(0, all.find_last_not_of('0') + 1);
}

void AppendInterval(int64_t value, IntervalFields fields, std::string* out) {
  *out += value < 0 ? "INTERVAL '-" : "INTERVAL '";
  auto rest = static_cast<uint64_t>(value < 0 ? -Int128{value} : value);
  for (auto field = fields.first;; field = Next(field)) {
    if (field != fields.first) *out += SeparatorBefore(field);
    const auto unit = static_cast<uint64_t>(UnitOf(field));
    fmt::format_to(std::back_inserter(*out), "{:0{}}", rest / unit,
                   field > IntervalField::kDay ? 2 : 1);
    rest %= unit;
    if (field == fields.last) break;
  }
  if (fields.last == IntervalField::kSecond) AppendFraction(static_cast<int64_t>(rest), out);
  *out += "' " + NameOf(fields);
}

void AppendBytes(const arrow::ArrayData& data, int64_t index, bool in_hex, std::string* out) {
  const int32_t* offsets = data.GetValues<int32_t>(1) + index;
  const auto* bytes = data.GetValues<uint8_t>(2, 0);
  if (in_hex) {
    fmt::format_to(std::back_inserter(*out), "[{:02X}]",
                   fmt::join(bytes + offsets[0], bytes + offsets[1], " "));
  } else {
    out->append(reinterpret_cast<const char*>(bytes) + offsets[0], offsets[1] - offsets[0]);
  }
}

void AppendStruct(const arrow::ArrayData& data, int64_t index, const TextStyle& style,
                  std::string* out) {
  *out += '{';
  for (const auto& field : data.child_data) {
    if (&field != data.child_data.data()) *out += ", ";
    AppendValue(*field, data.offset + index, style, out);
  }
  *out += '}';
}

void AppendElements(const arrow::ArrayData& data, int64_t index, const TextStyle& style,
                    std::string* out) {
  const bool is_map = data.type->id() == arrow::Type::MAP;
  const int32_t* offsets = data.GetValues<int32_t>(1) + index;
  const arrow::ArrayData& elements = *data.child_data[0];
  *out += is_map ? '{' : '[';
  for (int64_t at = offsets[0]; at < offsets[1]; ++at) {
    if (at > offsets[0]) *out += ", ";
    if (is_map) {
      AppendValue(*elements.child_data[0], elements.offset + at, style, out);
      *out += " -> ";
      AppendValue(*elements.child_data[1], elements.offset + at, style, out);
    } else {
      AppendValue(elements, at, style, out);
    }
  }
  *out += is_map ? '}' : ']';
}

}  // namespace

void AppendInteger(int64_t value, std::string* out) {
  const fmt::format_int text(value);
  out->append(text.data(), text.size());
}

void AppendFloat(float value, std::string* out) { AppendShortest(value, out); }
void AppendFloat(double value, std::string* out) { AppendShortest(value, out); }

void AppendDecimal(Int128 unscaled, int scale, std::string* out) {
  constexpr uint64_t kWord = kPowersOfTen<uint64_t, kMaxWordDigits>.back();
  std::array<char, 80> text{};
  text.fill('0');
  char* first = text.end();
  UInt128 magnitude = unscaled < 0 ? -static_cast<UInt128>(unscaled) : unscaled;
  for (; magnitude >= kWord; magnitude /= kWord, first -= kMaxWordDigits) {
    WriteDigits(static_cast<uint64_t>(magnitude % kWord), kMaxWordDigits, first);
  }
  for (auto rest = static_cast<uint64_t>(magnitude); rest > 0; rest /= 10) {
    *--first = static_cast<char>('0' + (rest % 10));
  }
  char* point = text.end() - std::max(scale, 0);
  if (unscaled < 0) *out += '-';
  out->append(std::min(first, point - 1), point);
  if (scale <= 0) return;
  point[-1] = '.';
  out->append(point - 1, text.end());
}

void AppendDate(int64_t days, std::string* out) {
  const CivilDate date = ToCivil(days);
  const int64_t year = std::abs(date.year);
  if (date.year < 0 || year > 9999) *out += date.year < 0 ? '-' : '+';
  if (year > 9999) AppendInteger(year / 10'000, out);
  auto text = std::to_array("yyyy-MM-dd");
  WriteDigits(year, 4, &text[4]);
  WriteDigits(date.month, 2, &text[7]);
  WriteDigits(date.day, 2, &text[10]);
  out->append(text.data(), 10);
}

void AppendTimestamp(int64_t local_micros, std::string* out) {
  AppendDate(FloorDiv(local_micros, kMicrosPerDay), out);
  const int64_t micros = FloorMod(local_micros, kMicrosPerDay);
  const int64_t seconds = micros / kMicrosPerSecond;
  auto text = std::to_array(" HH:mm:ss");
  WriteDigits(seconds / 3600, 2, &text[3]);
  WriteDigits(seconds / 60 % 60, 2, &text[6]);
  WriteDigits(seconds % 60, 2, &text[9]);
  out->append(text.data(), 9);
  AppendFraction(micros % kMicrosPerSecond, out);
}

void AppendValue(const arrow::ArrayData& data, int64_t index, const TextStyle& style,
                 std::string* out) {
  const arrow::DataType& type = *data.type;
  if (type.id() == arrow::Type::NA || data.IsNull(index)) {
    *out += style.shown ? "NULL" : "null";
    return;
  }
  const int64_t at = data.offset + index;
  const auto load = [&]<typename T>(T) {
    return LoadUnaligned<T>(data.buffers[1]->data() + (at * sizeof(T)));
  };
  switch (type.id()) {
    case arrow::Type::BOOL:
      *out += arrow::bit_util::GetBit(data.buffers[1]->data(), at) ? "true" : "false";
      break;
    case arrow::Type::INT8:
      AppendInteger(load(int8_t{}), out);
      break;
    case arrow::Type::INT16:
      AppendInteger(load(int16_t{}), out);
      break;
    case arrow::Type::INT32:
      AppendInteger(load(int32_t{}), out);
      break;
    case arrow::Type::INT64:
      AppendInteger(load(int64_t{}), out);
      break;
    case arrow::Type::FLOAT:
      AppendFloat(load(float{}), out);
      break;
    case arrow::Type::DOUBLE:
      AppendFloat(load(double{}), out);
      break;
    case arrow::Type::DECIMAL128:
      AppendDecimal(load(Int128{}), static_cast<const arrow::DecimalType&>(type).scale(), out);
      break;
    case arrow::Type::DATE32:
      AppendDate(load(int32_t{}), out);
      break;
    case arrow::Type::TIMESTAMP:
      AppendTimestamp(static_cast<const arrow::TimestampType&>(type).timezone().empty()
                          ? load(int64_t{})
                          : style.zone.ToLocal(load(int64_t{})),
                      out);
      break;
    case arrow::Type::INTERVAL_MONTHS:
      AppendInterval(load(int32_t{}), FieldsOf(type), out);
      break;
    case arrow::Type::DURATION:
      AppendInterval(load(int64_t{}), FieldsOf(type), out);
      break;
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      AppendBytes(data, index, style.shown && type.id() == arrow::Type::BINARY, out);
      break;
    case arrow::Type::STRUCT:
      AppendStruct(data, index, style, out);
      break;
    case arrow::Type::LIST:
    case arrow::Type::MAP:
      AppendElements(data, index, style, out);
      break;
    default:
      std::abort();  // A stand-in text would merge different values into one partition.
  }
}

std::string FormatValue(const arrow::ArrayData& data, int64_t index, const TextStyle& style) {
  std::string text;
  AppendValue(data, index, style, &text);
  return text;
}

}  // namespace ingate
