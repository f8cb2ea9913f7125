#include "ingate/expr/sql_literals.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>
#include <sstream>
#include <utility>

#include <arrow/scalar.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/types.h"
#include "ingate/value/cast_text.h"
#include "ingate/value/numbers.h"

namespace ingate::expr {
namespace {

template <typename Scalar, typename... Args>
Expr LiteralOf(Args... args) {
  return Expr::Literal(std::make_shared<Scalar>(std::move(args)...));
}

template <typename Scalar>
Result<Expr> Number(std::string_view text, std::string_view type) {
  using Value = Scalar::ValueType;
  Value value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec == std::errc()) {
    return LiteralOf<Scalar>(value);
  }
  return UsageError("INVALID_NUMERIC_LITERAL_RANGE",
                    fmt::format("The number does not fit in {}.", type));
}

Result<Expr> Decimal(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find('e'));
  const size_t point = digits.find('.');
  int64_t scale = point == std::string_view::npos ? 0 : std::ssize(digits.substr(point + 1));
  if (digits.size() < text.size())
    scale -= CastToInteger(text.substr(digits.size() + 1)).value_or(0);
  scale = std::clamp<int64_t>(scale, 0, DecimalParser::kMaxPrecision + 1);
  Int128 unscaled = 0;
  if (scale > DecimalParser::kMaxPrecision ||
      DecimalParser(DecimalParser::kMaxPrecision, static_cast<int>(scale)).Parse(text, &unscaled) !=
          Fit::kFits) {
    return UsageError("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                      "A DECIMAL has at most 38 digits. Put D after the number for a DOUBLE.");
  }
  return LiteralOf<arrow::Decimal128Scalar>(
      arrow::Decimal128(static_cast<int64_t>(unscaled >> 64), static_cast<uint64_t>(unscaled)),
      arrow::decimal128(std::max(CountDigits(unscaled), static_cast<int>(scale)),
                        static_cast<int>(scale)));
}

std::optional<Expr> Bytes(std::string hex) {
  if (hex.size() % 2 != 0) hex.insert(0, "0");
  std::string bytes;
  for (const char* at = hex.data(); at < hex.data() + hex.size(); at += 2) {
    uint8_t byte = 0;
    if (std::from_chars(at, at + 2, byte, 16).ptr != at + 2) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return LiteralOf<arrow::BinaryScalar>(bytes);
}

std::optional<Expr> Datetime(std::string_view prefix, const std::string& text) {
  if (IsSpecialDatetime(text)) {
    const bool is_date = prefix == "date";
    return Expr({.kind = Expr::Kind::kCast,
                 .name = "cast",
                 .path = {std::string(prefix)},
                 .args = {StringLiteral(text)},
                 .type = is_date                     ? arrow::date32()
                         : prefix == "timestamp_ntz" ? TimestampNtz()
                                                     : Timestamp()});
  }
  if (prefix == "date") {
    const std::optional<int32_t> days = CastToDate(text);
    return days ? LiteralOf<arrow::Date32Scalar>(*days) : std::optional<Expr>();
  }
  if (prefix == "timestamp_ntz") {
    const std::optional<int64_t> micros = CastToTimestamp(text, nullptr);
    if (!micros || NamesZone(text)) return std::nullopt;
    return LiteralOf<arrow::TimestampScalar>(*micros, TimestampNtz());
  }
  if (const TimeZone utc; !CastToTimestamp(text, &utc)) return std::nullopt;
  const bool zoned = prefix == "timestamp_ltz" || NamesZone(text);
  return Expr::Call(zoned ? "TIMESTAMP_LTZ" : "TIMESTAMP", {StringLiteral(text)});
}

Result<Expr> IntervalOf(Int128 value, IntervalFields fields) {
  const bool months = fields.first < IntervalField::kDay;
  if (months ? value != static_cast<int32_t>(value) : value != static_cast<int64_t>(value)) {
    return UsageError("INTERVAL_ARITHMETIC_OVERFLOW", "The interval is too long.");
  }
  if (months) {
    return LiteralOf<arrow::MonthIntervalScalar>(static_cast<int32_t>(value), Interval(fields));
  }
  return LiteralOf<arrow::DurationScalar>(static_cast<int64_t>(value), Interval(fields));
}

struct Unit {
  IntervalField field;
  int64_t size;
};

std::optional<Unit> FindUnit(std::string_view word) {
  if (const auto field = FindIntervalField(word)) return Unit{*field, UnitOf(*field)};
  if (word.ends_with('s')) word.remove_suffix(1);
  if (word == "week") return Unit{IntervalField::kDay, 7 * UnitOf(IntervalField::kDay)};
  if (word == "millisecond") return Unit{IntervalField::kSecond, 1000};
  if (word == "microsecond") return Unit{IntervalField::kSecond, 1};
  return std::nullopt;
}

// In months or microseconds. Only seconds take a fraction.
std::optional<Int128> AmountOf(std::string_view text, Unit unit) {
  if (unit.size == UnitOf(IntervalField::kSecond))
    return CastToInterval(text, {unit.field, unit.field});
  const std::optional<int64_t> count = CastToInteger(text);
  return count ? Int128{*count} * unit.size : std::optional<Int128>();
}

// Such as -1, 1.5, 1e3, 7l or 2.5bd, in lower case.
Result<Expr> NumberLiteral(std::string_view text) {
  if (text.ends_with("bd")) return Decimal(text.substr(0, text.size() - 2));
  if (text.ends_with('y')) return Number<arrow::Int8Scalar>(text, "a TINYINT");
  if (text.ends_with('s')) return Number<arrow::Int16Scalar>(text, "a SMALLINT");
  if (text.ends_with('l')) return Number<arrow::Int64Scalar>(text, "a BIGINT");
  if (text.ends_with('f')) return Number<arrow::FloatScalar>(text, "a FLOAT");
  if (text.find_first_of("de") != std::string_view::npos) {
    return Number<arrow::DoubleScalar>(text, "a DOUBLE");
  }
  const std::optional<int64_t> whole = CastToInteger(text);
  if (!whole) return Decimal(text);
  if (!std::in_range<int32_t>(*whole)) return LiteralOf<arrow::Int64Scalar>(*whole);
  return IntegerLiteral(static_cast<int32_t>(*whole));
}

bool IsLiteralPrefix(std::string_view word) {
  return word == "x" || word == "date" || word == "timestamp" || word == "timestamp_ltz" ||
         word == "timestamp_ntz";
}

Result<Expr> TypedLiteral(std::string_view prefix, const std::string& text) {
  if (const auto literal = prefix == "x" ? Bytes(text) : Datetime(prefix, text)) return *literal;
  return UsageError("INVALID_TYPED_LITERAL",
                    fmt::format("{} is not a value of this type. Write it like {}.", Quoted(text),
                                prefix == "x"      ? "'1F8B'"
                                : prefix == "date" ? "'2024-01-15'"
                                                   : "'2024-01-15 12:30:00'"));
}

Result<Expr> IntervalLiteral(std::string_view text, IntervalFields fields) {
  if (const std::optional<int64_t> value = CastToInterval(text, fields)) {
    return IntervalOf(*value, fields);
  }
  return UsageError("INVALID_INTERVAL_FORMAT",
                    fmt::format("{} is not an INTERVAL {}.", Quoted(text), NameOf(fields)));
}

// Such as "1 day 12 hours".
Result<Expr> IntervalLiteral(std::string_view amounts) {
  const Status invalid = UsageError(
      "INVALID_TYPED_LITERAL",
      fmt::format("{} is not an interval. Write it like '1 day 12 hours'.", Quoted(amounts)));
  std::istringstream words(AsciiLower(amounts));
  IntervalFields fields{IntervalField::kSecond, IntervalField::kYear};
  Int128 total = 0;
  for (std::string number; words >> number;) {
    if (number == "interval" && fields.first > fields.last) continue;
    std::string word;
    if ((number == "-" || number == "+") && words >> word) number += word;
    const std::optional<Unit> unit = words >> word ? FindUnit(word) : std::nullopt;
    const std::optional<Int128> amount = unit ? AmountOf(number, *unit) : std::nullopt;
    if (!amount) return invalid;
    total += *amount;
    fields = {std::min(fields.first, unit->field), std::max(fields.last, unit->field)};
  }
  if (fields.first > fields.last) return invalid;
  if (fields.first < IntervalField::kDay && fields.last >= IntervalField::kDay) {
    return UsageError("UNSUPPORTED_FEATURE.CALENDAR_INTERVAL",
                      "An interval has years and months, or days to seconds. Add one of each.");
  }
  return IntervalOf(total, fields);
}

using Kind = Token::Kind;

// Gives the error of a literal the place of its text.
Result<Expr> Placed(Result<Expr> literal, const TokenReader& tokens, const Token& first) {
  if (literal.ok()) return literal;
  const std::string_view message = literal.status().message();
  const size_t end = message.find("] ");
  return tokens.Error(message.substr(1, end - 1), message.substr(end + 2),
                      tokens.SourceFrom(first));
}

std::string ReadStrings(TokenReader* tokens) {
  std::string text;
  while (tokens->Peek().kind == Kind::kText) text += tokens->Next().value;
  return text;
}

bool IsUnit(const Token& token) { return token.kind == Kind::kWord && FindUnit(token.value); }

// A number needs its unit, so that `interval + 1` can be about a column.
bool SeesAmount(const TokenReader& tokens, size_t ahead) {
  if (tokens.Sees("-", ahead) || tokens.Sees("+", ahead)) ++ahead;
  const Kind kind = tokens.Peek(ahead).kind;
  return (kind == Kind::kText || kind == Kind::kNumber) && IsUnit(tokens.Peek(ahead + 1));
}

Result<Expr> ReadInterval(TokenReader* tokens) {
  const Token& first = tokens->Next();
  std::string amounts = SeesAmount(*tokens, 0) ? "" : ReadStrings(tokens) + ' ';
  while (SeesAmount(*tokens, 0)) {
    const bool minus = !tokens->Take("+") && tokens->Take("-");
    std::string amount = tokens->Next().value;
    if (minus) amount = amount.starts_with('-') ? amount.substr(1) : '-' + amount;
    const std::string& unit = tokens->Next().value;
    if (amounts.empty() && tokens->Take("to")) {
      const auto fields = FindIntervalFields(unit, tokens->Peek().value);
      if (!fields) return tokens->Expected("a smaller unit, as in DAY TO SECOND or YEAR TO MONTH");
      tokens->Skip();
      return Placed(IntervalLiteral(amount, *fields), *tokens, first);
    }
    amounts += fmt::format("{} {} ", amount, unit);
  }
  return Placed(IntervalLiteral(Trim(amounts)), *tokens, first);
}

}  // namespace

Expr BooleanLiteral(bool value) { return LiteralOf<arrow::BooleanScalar>(value); }
Expr IntegerLiteral(int32_t value) { return LiteralOf<arrow::Int32Scalar>(value); }
Expr StringLiteral(std::string text) { return LiteralOf<arrow::StringScalar>(std::move(text)); }

bool SeesLiteral(const TokenReader& tokens) {
  const Token& first = tokens.Peek();
  const Kind second = tokens.Peek(1).kind;
  if (first.kind != Kind::kWord) {
    return first.kind == Kind::kText || first.kind == Kind::kNumber ||
           (tokens.Sees("-") && second == Kind::kNumber);
  }
  if (first.value == "interval") return second == Kind::kText || SeesAmount(tokens, 1);
  return first.value == "null" || first.value == "true" || first.value == "false" ||
         (second == Kind::kText && IsLiteralPrefix(first.value));
}

Result<Expr> ReadLiteral(TokenReader* tokens) {
  const Token& first = tokens->Peek();
  if (first.kind == Kind::kText) return StringLiteral(ReadStrings(tokens));
  if (first.kind != Kind::kWord) {
    const std::string sign = tokens->Take("-") ? "-" : "";
    return Placed(NumberLiteral(sign + tokens->Next().value), *tokens, first);
  }
  if (first.value == "interval") return ReadInterval(tokens);
  tokens->Skip();
  if (first.value == "null") return LiteralOf<arrow::NullScalar>();
  if (!IsLiteralPrefix(first.value)) return BooleanLiteral(first.value == "true");
  return Placed(TypedLiteral(first.value, ReadStrings(tokens)), *tokens, first);
}

}  // namespace ingate::expr
