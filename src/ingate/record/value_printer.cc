#include "ingate/record/value_printer.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <utility>

#include "ingate/value/civil.h"
#include "ingate/value/format.h"

namespace ingate {
namespace {

template <typename T>
void PrintIntegers(const Elements& values, Texts* out) {
  constexpr size_t kLongest = 20;
  const T* numbers = values.data->GetValues<T>(1) + values.start;
  out->Fill(values.count, values.count * kLongest,
            [&](int64_t i, char* at) { return std::to_chars(at, at + kLongest, numbers[i]).ptr; });
}

template <typename T, typename Append>
void PrintEach(const Elements& values, Texts* out, const Append& append) {
  const char* bytes =
      values.data->GetValues<char>(1, (values.data->offset + values.start) * sizeof(T));
  for (int64_t i = 0; i < values.count; ++i) {
    if (!values.IsNull(i)) append(LoadUnaligned<T>(bytes + (i * sizeof(T))), out->buffer());
    out->End();
  }
}

// As Java's BigDecimal, which gives an exponent to what starts past the sixth decimal place.
void AppendBigDecimal(Int128 unscaled, int scale, std::string* out) {
  constexpr int kPlainPlaces = 6;
  int digits = 1;
  for (Int128 rest = unscaled; scale - digits >= kPlainPlaces && (rest /= 10) != 0;) ++digits;
  const bool plain = scale - digits < kPlainPlaces;
  AppendDecimal(unscaled, plain ? scale : digits - 1, out);
  if (plain) return;
  *out += 'E';
  AppendInteger(digits - 1 - scale, out);
}

void CopyTexts(const Elements& values, Texts* out) {
  const int32_t* offsets = values.offsets();
  out->buffer()->append(std::string_view(values.data->GetValues<char>(2, offsets[0]),
                                         offsets[values.count] - offsets[0]));
  for (int64_t i = 1; i <= values.count; ++i) out->EndAt(offsets[i] - offsets[0]);
}

}  // namespace

ValuePrinter::ValuePrinter(DatetimePrinter dates, Timestamps instants, Timestamps wall_times)
    : dates_(std::move(dates)),
      instants_(std::move(instants)),
      wall_times_(std::move(wall_times)) {}

Result<ValuePrinter> ValuePrinter::Make(const PrintOptions& options) {
  const ReadOptions& shared = options.shared;
  const Locale locale = shared.locale.value_or(EnglishLocale());
  const auto timestamps = [&](const std::optional<std::string>& pattern,
                              std::optional<TimeZone> zone) -> Result<Timestamps> {
    ARROW_ASSIGN_OR_RAISE(DatetimePrinter usual,
                          DatetimePrinter::ForTimestamps(
                              pattern.value_or("yyyy-MM-dd'T'HH:mm:ss.SSS[XXX]"), zone, locale));
    Timestamps made{.usual = std::move(usual), .zone = zone.value_or(TimeZone())};
    if (pattern || options.spark_defaults) return made;
    ARROW_ASSIGN_OR_RAISE(
        made.exact, DatetimePrinter::ForTimestamps("yyyy-MM-dd'T'HH:mm:ss.SSSSSS[XXXXX]", zone));
    return made;
  };
  ARROW_ASSIGN_OR_RAISE(
      DatetimePrinter dates,
      DatetimePrinter::ForDates(shared.date_format.value_or("yyyy-MM-dd"), locale));
  ARROW_ASSIGN_OR_RAISE(Timestamps instants, timestamps(shared.timestamp_format, shared.time_zone));
  ARROW_ASSIGN_OR_RAISE(Timestamps wall_times, timestamps(shared.timestamp_ntz_format, {}));
  return ValuePrinter(std::move(dates), std::move(instants), std::move(wall_times));
}

void ValuePrinter::Timestamps::Print(const Elements& values, Texts* out) const {
  const int64_t* micros = values.data->GetValues<int64_t>(1) + values.start;
  const size_t longest = std::max(usual.max_size(), exact ? exact->max_size() : 0);
  out->Fill(values.count, values.count * longest, [&](int64_t i, char* at) {
    if (values.IsNull(i)) return at;
    // Before standard time, offsets had seconds.
    const bool drops =
        exact && (micros[i] % 1000 != 0 ||
                  zone.OffsetAtInstant(FloorDiv(micros[i], kMicrosPerSecond)) % 60 != 0);
    return (drops ? *exact : usual).PrintTimestamp(micros[i], at);
  });
}

void ValuePrinter::Print(const Elements& values, Texts* out) const {
  out->Clear();
  if (values.count == 0) return;
  const arrow::DataType& type = values.type();
  const auto append_float = [](auto number, std::string* text) { AppendFloat(number, text); };
  switch (type.id()) {
    case arrow::Type::INT32:
      PrintIntegers<int32_t>(values, out);
      break;
    case arrow::Type::INT64:
      PrintIntegers<int64_t>(values, out);
      break;
    case arrow::Type::DOUBLE:
      PrintEach<double>(values, out, append_float);
      break;
    case arrow::Type::DECIMAL128:
      PrintEach<Int128>(
          values, out,
          [scale = static_cast<const arrow::DecimalType&>(type).scale()](
              Int128 number, std::string* text) { AppendBigDecimal(number, scale, text); });
      break;
    case arrow::Type::DATE32:
      out->Fill(values.count, values.count * dates_.max_size(),
                [&, days = values.data->GetValues<int32_t>(1) + values.start](int64_t i, char* at) {
                  return values.IsNull(i) ? at : dates_.PrintDate(days[i], at);
                });
      break;
    case arrow::Type::TIMESTAMP:
      (static_cast<const arrow::TimestampType&>(type).timezone().empty() ? wall_times_ : instants_)
          .Print(values, out);
      break;
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      CopyTexts(values, out);
      break;
    default:
      for (int64_t i = 0; i < values.count; ++i) {
        AppendValue(*values.data, values.start + i, {}, out->buffer());
        out->End();
      }
  }
}

}  // namespace ingate
