// CAST from and to STRING. Text goes through the quick parsers of the readers first.

#include <algorithm>
#include <utility>

#include <unicode/utf8.h>

#include "ingate/expr/conversions.h"
#include "ingate/expr/rows.h"
#include "ingate/record/utf8.h"
#include "ingate/value/cast_text.h"
#include "ingate/value/datetime.h"
#include "ingate/value/format.h"
#include "ingate/value/numbers.h"

namespace ingate::expr {
namespace {

using arrow::Type;

template <typename Parser, typename Read>
Conversion Parsing(Parser parser, Read read) {
  using Value = Parser::Value;
  return {
      ByRow([parser = std::move(parser), read](PaddedText text) mutable -> std::optional<Value> {
        Value value{};
        if (!text.empty() && parser.ParseCommon(text, &value)) [[likely]] {
          return value;
        }
        return read(text);
      }),
      true};
}

bool HoldsBytes(const arrow::DataType& type) {
  return type.id() == Type::BINARY ||
         std::ranges::any_of(type.fields(), [](auto& field) { return HoldsBytes(*field->type()); });
}

// A STRING must be UTF-8 here, so other bytes become U+FFFD, as when Spark hands such text out.
void AppendValid(std::string_view bytes, std::string* out) {
  if (IsUtf8(bytes)) {
    *out += bytes;
    return;
  }
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  const auto size = static_cast<int32_t>(bytes.size());
  for (int32_t at = 0; at < size;) {
    const int32_t start = at;
    UChar32 character = 0;
    U8_NEXT(data, at, size, character);  // NOLINT(bugprone-*,readability-*): ICU's macro.
    *out += character < 0 ? "\uFFFD" : bytes.substr(start, at - start);
  }
}

}  // namespace

Conversion FromText(const TypePtr& to, bool lenient, const TimeZone& zone) {
  if (IsIntegral(*to)) {
    return Then(Parsing(IntegerParser<int64_t>(),
                        [lenient](std::string_view text) { return CastToInteger(text, lenient); }),
                arrow::int64(), FindConversion(arrow::int64(), to, false, zone));
  }
  if (IsFloating(*to)) {
    return VisitFloating(*to,
                         []<typename T>(T) { return Parsing(FloatParser<T>(), CastToFloat<T>); });
  }
  if (IsInterval(*to)) {
    const Compute read = ByRow(
        [fields = FieldsOf(*to)](std::string_view text) { return CastToInterval(text, fields); });
    if (to->id() == Type::DURATION) return {read, true};
    return Then({read, true}, arrow::int64(),
                FindConversion(arrow::int64(), arrow::int32(), false, zone));
  }
  switch (to->id()) {
    case Type::BOOL:
      return Parsing(BooleanParser(), CastToBoolean);
    case Type::DECIMAL128: {
      const DecimalSize size = DecimalSizeOf(*to);
      return Parsing(DecimalParser(size.precision, size.scale), [size](std::string_view text) {
        Int128 value = 0;
        const Fit fit = CastToDecimal(text, size.precision, size.scale, &value);
        return fit == Fit::kFits ? value : std::optional<Int128>();
      });
    }
    case Type::DATE32:
      return Parsing(DateParser(), CastToDate);
    case Type::TIMESTAMP: {
      const std::optional<TimeZone> clock = IsZoned(*to) ? zone : std::optional<TimeZone>();
      return Parsing(TimestampParser({}, clock), [clock](std::string_view text) {
        return CastToTimestamp(text, clock ? &*clock : nullptr);
      });
    }
    default:
      return {[](const Input& input) { return input.args[0].data; }};
  }
}

Conversion ToText(const TypePtr& from, const TimeZone& zone) {
  Conversion print{ByRow([style = TextStyle{zone}](Cell value, std::string* out) {
    AppendValue(*value.data, value.index, style, out);
  })};
  if (!HoldsBytes(*from)) return print;
  Conversion mend{ByRow([](std::string_view bytes, std::string* out) { AppendValid(bytes, out); })};
  return IsNested(*from) ? Then(std::move(print), arrow::binary(), std::move(mend)) : mend;
}

}  // namespace ingate::expr
