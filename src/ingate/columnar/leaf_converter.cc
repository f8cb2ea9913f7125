#include "ingate/columnar/leaf_converter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <variant>

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "ingate/columnar/value_text.h"
#include "ingate/record/utf8.h"

namespace ingate::columnar {
namespace {

using arrow::Type;

constexpr auto& kTens = kPowersOfTen<Int128, DecimalParser::kMaxPrecision>;

template <typename T>
T ValueAt(const arrow::Array& values, int64_t index) {
  const arrow::ArrayData& data = *values.data();
  return LoadUnaligned<T>(data.buffers[1]->data() + ((data.offset + index) * sizeof(T)));
}

std::string_view TextAt(const arrow::Array& values, int64_t index) {
  return static_cast<const arrow::BinaryArray&>(values).GetView(index);
}

bool IsNullWord(const LeafJob& job, int64_t index) {
  return job.from.type_id() == Type::STRING && job.null_words.Contains(TextAt(job.from, index));
}

int ScaleOf(const arrow::DataType& type) {
  return arrow::is_decimal(type.id()) ? static_cast<const arrow::DecimalType&>(type).scale() : 0;
}

bool IsZoned(const arrow::DataType& type) {
  return type.id() == Type::TIMESTAMP &&
         !static_cast<const arrow::TimestampType&>(type).timezone().empty();
}

template <typename To, typename Convert>
Status ConvertEach(const LeafJob& job, const Convert& convert) {
  To* values = job.to->AddValues<To>(job.from.length());
  for (int64_t i = 0; i < job.from.length(); ++i) {
    const bool is_null = job.from.IsNull(i) || IsNullWord(job, i);
    const Fit fit = is_null ? Fit::kSpelling : convert(i, values + i);
    if (fit == Fit::kFits) continue;
    values[i] = {};
    job.on_missing(i, is_null ? Cause::kExplicitNull : CauseOf(fit));
  }
  return Status::OK();
}

Status CopyValues(const LeafJob& job) {
  const arrow::ArrayData& data = *job.from.data();
  if (data.length == 0) return Status::OK();
  const int64_t width = data.type->byte_width();
  char* values = job.to->AddValues<char>(data.length * width);
  std::memcpy(values, data.buffers[1]->data() + (data.offset * width), data.length * width);
  if (job.from.null_count() == 0) return Status::OK();
  for (int64_t i = 0; i < data.length; ++i) {
    if (job.from.IsValid(i)) continue;
    std::memset(values + (i * width), 0, width);
    job.on_missing(i, Cause::kExplicitNull);
  }
  return Status::OK();
}

Status CopyBooleans(const LeafJob& job) {
  return ConvertEach<bool>(job, [&](int64_t i, bool* out) {
    *out = static_cast<const arrow::BooleanArray&>(job.from).Value(i);
    return Fit::kFits;
  });
}

// Any value can be a STRING.
Status SpellEach(const LeafJob& job) {
  const bool needs_utf8 = job.to->type()->id() == Type::STRING;
  for (int64_t i = 0; i < job.from.length(); ++i) {
    const bool is_null = job.from.IsNull(i) || IsNullWord(job, i);
    std::string text = is_null ? "" : ValueText(job.from, i);
    if (is_null || (needs_utf8 && !IsUtf8(text))) {
      text.clear();
      job.on_missing(i, is_null ? Cause::kExplicitNull : Cause::kEncoding);
    }
    if (job.to->text().size() + text.size() > std::numeric_limits<int32_t>::max()) {
      return CouldNotRun("VALUES_TOO_LARGE", "A batch of rows holds over 2 GiB of text.");
    }
    job.to->AddText(text);
  }
  return Status::OK();
}

Status CopyText(const LeafJob& job) {
  const auto& from = static_cast<const arrow::BinaryArray&>(job.from);
  if (from.length() == 0) return Status::OK();
  const int32_t* offsets = from.raw_value_offsets();
  const std::string_view all(reinterpret_cast<const char*>(from.raw_data()) + offsets[0],
                             from.total_values_length());
  const bool fits =
      job.to->type()->id() == Type::BINARY || AreUtf8(all, {offsets, offsets + from.length()});
  if (!fits || !job.null_words.words().empty()) return SpellEach(job);
  // A null must hold no text.
  for (int64_t i = 0; from.null_count() > 0 && i < from.length(); ++i) {
    if (from.value_length(i) > 0 && from.IsNull(i)) return SpellEach(job);
  }
  job.to->text().Append(all.data(), all.size());
  std::transform(offsets + 1, offsets + 1 + from.length(), job.to->AddTextEnds(from.length()),
                 [first = offsets[0]](int32_t offset) { return offset - first; });
  if (from.null_count() == 0) return Status::OK();
  for (int64_t i = 0; i < from.length(); ++i) {
    if (from.IsNull(i)) job.on_missing(i, Cause::kExplicitNull);
  }
  return Status::OK();
}

Status ParseText(const LeafJob& job) {
  return std::visit(
      [&]<typename Parser>(const Parser& parser) {
        if constexpr (std::is_same_v<Parser, Verbatim>) {
          return CopyText(job);
        } else {
          return ConvertEach<typename Parser::Value>(
              job, [&](int64_t i, auto* out) { return parser.Parse(TextAt(job.from, i), out); });
        }
      },
      job.parser);
}

Fit Rescale(int shift, Int128* value) {
  if (shift > 0 && __builtin_mul_overflow(*value, kTens[shift], value)) return Fit::kRange;
  if (shift >= 0) return Fit::kFits;
  if (*value % kTens[-shift] != 0) return Fit::kScale;
  *value /= kTens[-shift];
  return Fit::kFits;
}

// A number's digits at this scale.
Fit ReadExact(const arrow::Array& from, int64_t index, int scale, Int128* out) {
  const auto read = [&]<typename T>(T /*zero*/) {
    *out = Int128{ValueAt<T>(from, index)};
    return Rescale(scale - ScaleOf(*from.type()), out);
  };
  const auto read_whole = [&](double value) {
    if (std::isnan(value)) return Fit::kSpelling;
    if (std::abs(value) >= 0x1p127) return Fit::kRange;
    *out = static_cast<Int128>(value);
    return value == std::trunc(value) ? Fit::kFits : Fit::kScale;
  };
  // clang-format off
  switch (from.type_id()) {
    case Type::INT8: return read(int8_t{});
    case Type::INT16: return read(int16_t{});
    case Type::INT32: return read(int32_t{});
    case Type::INT64: return read(int64_t{});
    case Type::UINT8: return read(uint8_t{});
    case Type::UINT16: return read(uint16_t{});
    case Type::UINT32: return read(uint32_t{});
    case Type::UINT64: return read(uint64_t{});
    case Type::DECIMAL128: return read(Int128{});
    default: break;
  }
  // clang-format on
  if (scale == 0 && from.type_id() == Type::FLOAT) return read_whole(ValueAt<float>(from, index));
  if (scale == 0 && from.type_id() == Type::DOUBLE) return read_whole(ValueAt<double>(from, index));
  // A binary fraction counts as the shortest decimal that reads back as it.
  return DecimalParser(DecimalParser::kMaxPrecision, scale).Parse(ValueText(from, index), out);
}

template <typename To>
Status ToExact(const LeafJob& job) {
  const arrow::DataType& type = *job.to->type();
  const int scale = ScaleOf(type);
  Int128 most = 0;
  if constexpr (std::is_same_v<To, Int128>) {
    most = kTens[static_cast<const arrow::DecimalType&>(type).precision()] - 1;
  } else {
    most = Int128{std::numeric_limits<To>::max()};
  }
  const Int128 least = std::is_same_v<To, Int128> ? -most : -most - 1;
  return ConvertEach<To>(job, [&](int64_t i, To* out) {
    Int128 value = 0;
    const Fit fit = ReadExact(job.from, i, scale, &value);
    *out = static_cast<To>(value);
    return fit == Fit::kFits && (value < least || value > most) ? Fit::kRange : fit;
  });
}

template <typename To>
Status ToFloating(const LeafJob& job) {
  return ConvertEach<To>(job, [&](int64_t i, To* out) {
    if (Int128 whole = 0; arrow::is_integer(job.from.type_id())) {
      ReadExact(job.from, i, 0, &whole);
      *out = static_cast<To>(whole);
      return static_cast<Int128>(*out) == whole ? Fit::kFits : Fit::kRange;
    }
    const double value = job.from.type_id() == Type::FLOAT ? ValueAt<float>(job.from, i)
                                                           : ValueAt<double>(job.from, i);
    *out = static_cast<To>(value);
    if (*out == value || std::isnan(value)) return Fit::kFits;
    return std::isinf(*out) ? Fit::kRange : Fit::kScale;
  });
}

Status ToTimestamp(const LeafJob& job) {
  const arrow::DataType& from = *job.from.type();
  const bool is_date = from.id() == Type::DATE32;
  const int unit =
      is_date ? arrow::TimeUnit::SECOND : static_cast<const arrow::TimestampType&>(from).unit();
  const int shift = 3 * (arrow::TimeUnit::MICRO - unit);
  const bool is_local = IsZoned(*job.to->type()) && !IsZoned(from);
  return ConvertEach<int64_t>(job, [&](int64_t i, int64_t* out) {
    Int128 micros =
        is_date ? ValueAt<int32_t>(job.from, i) * kSecondsPerDay : ValueAt<int64_t>(job.from, i);
    if (const Fit fit = Rescale(shift, &micros); fit != Fit::kFits) return fit;
    *out = static_cast<int64_t>(micros);
    if (is_local && *out == micros) {
      const int64_t seconds = (*out / kMicrosPerSecond) - (*out % kMicrosPerSecond < 0 ? 1 : 0);
      micros -= Int128{job.zone.OffsetAt(seconds)} * kMicrosPerSecond;
      *out = static_cast<int64_t>(micros);
    }
    return *out == micros ? Fit::kFits : Fit::kRange;
  });
}

}  // namespace

LeafConverter FindLeafConverter(const arrow::DataType& from, const arrow::DataType& to) {
  if (arrow::is_nested(to.id())) return nullptr;
  if (arrow::is_binary_like(to.id())) {
    if (arrow::is_binary_like(from.id())) return CopyText;
    return to.id() == Type::STRING ? SpellEach : nullptr;
  }
  if (from.id() == Type::STRING) return ParseText;
  // A stored decimal may have more digits than its type promises.
  if (from.Equals(to) && to.id() != Type::DECIMAL128) {
    return to.id() == Type::BOOL ? CopyBooleans : CopyValues;
  }
  if (to.id() == Type::TIMESTAMP) {
    const bool is_time = from.id() == Type::TIMESTAMP || from.id() == Type::DATE32;
    return is_time && (IsZoned(to) || !IsZoned(from)) ? ToTimestamp : nullptr;
  }
  const bool is_number = arrow::is_numeric(from.id());
  if (is_number && to.id() == Type::FLOAT) return ToFloating<float>;
  if (is_number && to.id() == Type::DOUBLE) return ToFloating<double>;
  const int scale = ScaleOf(from);
  if (!is_number && !arrow::is_decimal(from.id())) return nullptr;
  if (from.id() == Type::DECIMAL128 && (scale < 0 || scale >= std::ssize(kTens))) return nullptr;
  switch (to.id()) {
    case Type::INT8:
      return ToExact<int8_t>;
    case Type::INT16:
      return ToExact<int16_t>;
    case Type::INT32:
      return ToExact<int32_t>;
    case Type::INT64:
      return ToExact<int64_t>;
    case Type::DECIMAL128:
      return ToExact<Int128>;
    default:
      return nullptr;
  }
}

}  // namespace ingate::columnar
