// format_number and format_string, as Java's DecimalFormat and Formatter print in en-US.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "ingate/base/text.h"
#include "ingate/expr/characters.h"
#include "ingate/expr/compiled.h"
#include "ingate/expr/rounding.h"
#include "ingate/expr/rows.h"
#include "ingate/schema/schema.h"
#include "ingate/value/format.h"

namespace ingate::expr {
namespace {

using Text = std::string_view;

// DecimalFormat prints no more.
constexpr int32_t kMaxDecimals = 340;

// A tie is one only if the double is exactly on it, so 2.675 rounds down.
void AppendGrouped(double value, int32_t decimals, std::string* out) {
  if (std::signbit(value) && !std::isnan(value)) *out += '-';
  if (!std::isfinite(value)) {
    *out += std::isnan(value) ? "NaN" : "∞";
    return;
  }
  DecimalNumber number = DecimalNumber::Of(std::abs(value));
  if (number.scale > decimals) {
    std::array<char, kMaxDecimals + 32> buffer;
    const Text exact(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), std::abs(value),
                                                  std::chars_format::fixed, decimals)
                                        .ptr);
    number = {.scale = decimals};
    for (const char c : exact) {
      if (c != '.') number.unscaled = (number.unscaled * 10) + (c - '0');
    }
  }
  number.AppendMagnitude(decimals, true, out);
}

Result<Bound> BindFormatNumber(Call& call) {
  if (IsString(*call.type(0))) return call.WrongType(0, "a number");
  if (IsString(*call.type(1))) {
    return UsageError("UNSUPPORTED_FEATURE",
                      "format_number takes no pattern here. Give the number of decimals.");
  }
  ARROW_RETURN_NOT_OK(call.Expect({kNumeric, kInt}));
  if (IsFloating(*call.type(0))) {
    ARROW_RETURN_NOT_OK(call.Cast(0, arrow::float64()));
    return RowWise(call, arrow::utf8(), [](double value, int32_t decimals, std::string* out) {
      if (decimals >= 0) AppendGrouped(value, std::min(decimals, kMaxDecimals), out);
      return decimals >= 0;
    });
  }
  const DecimalSize size = DecimalSizeOf(*call.type(0));
  ARROW_RETURN_NOT_OK(call.Cast(0, BoundedDecimal(size.precision, size.scale)));
  return RowWise(call, arrow::utf8(), [size](Int128 value, int32_t decimals, std::string* out) {
    if (decimals < 0) return false;
    if (value < 0) *out += '-';
    DecimalNumber{value, size.scale}
        .Rounded(decimals, Rounding::kHalfEven)
        .AppendMagnitude(std::min(decimals, kMaxDecimals), true, out);
    return true;
  });
}

// Some text, and then %[argument$][flags][width][.precision]conversion.
struct Piece {
  bool Has(char flag) const { return flags.find(flag) != std::string::npos; }

  std::string text;
  size_t argument = 0;  // 0 if the piece is only text.
  std::string flags;
  uint16_t width = 0;
  std::optional<uint16_t> precision;
  char conversion = 0;
};

std::optional<uint16_t> TakeNumber(Text* text) {
  uint16_t number = 0;
  const auto [end, error] = std::from_chars(text->begin(), text->end(), number);
  if (error != std::errc()) return std::nullopt;
  *text = {end, text->end()};
  return number;
}

bool Take(Text* text, char wanted) {
  if (!text->starts_with(wanted)) return false;
  text->remove_prefix(1);
  return true;
}

// Whether Java takes the piece for a value of the type, and this file prints it as Java does.
bool Fits(const Piece& piece, const arrow::DataType& type) {
  const auto has_only = [&](Text flags) {
    return piece.flags.find_first_not_of(flags) == Text::npos;
  };
  if ((piece.Has('-') || piece.Has('0')) && piece.width == 0) return false;
  if ((piece.Has('-') && piece.Has('0')) || (piece.Has('+') && piece.Has(' '))) return false;
  switch (piece.conversion) {
    case 's':
      return has_only("-") &&
             (IsString(type) || IsNumeric(type) || IsVoid(type) || type.id() == arrow::Type::BOOL);
    case 'd':
      return has_only("-0+ ,") && !piece.precision && (IsIntegral(type) || IsVoid(type));
    case 'x':
    case 'X':
      return has_only("-0") && !piece.precision && (IsIntegral(type) || IsVoid(type));
    case 'f':
      return has_only("-0+ ,") && (IsFloating(type) || IsVoid(type));
    default:
      return false;
  }
}

// `types` begins with that of the format.
Result<std::vector<Piece>> ParseFormat(Text format, const std::vector<TypePtr>& types) {
  const auto error = [&](Text problem) {
    return UsageError("INVALID_FORMAT",
                      fmt::format("Cannot use the format {}: {}", Quoted(format), problem));
  };
  std::vector<Piece> pieces(1);
  size_t next_argument = 1;
  for (Text rest = format; !rest.empty();) {
    Piece& piece = pieces.back();
    const char* start = rest.data();
    if (!Take(&rest, '%') || rest.starts_with('%') || rest.starts_with('n')) {
      piece.text += *start == '%' && rest[0] == 'n' ? '\n' : rest[0];
      rest.remove_prefix(1);
      continue;
    }
    Text indexed = rest;
    const std::optional<uint16_t> index = TakeNumber(&indexed);
    const bool has_index = index && Take(&indexed, '$');
    if (has_index) rest = indexed;
    piece.argument = has_index ? *index : next_argument++;
    piece.flags = rest.substr(0, rest.find_first_not_of("-0+ ,(#<"));
    rest.remove_prefix(piece.flags.size());
    piece.width = TakeNumber(&rest).value_or(0);
    if (Take(&rest, '.')) piece.precision = TakeNumber(&rest);
    if (rest.empty()) return error("it ends too soon. For a percent sign, write %%.");
    piece.conversion = TakeCharacter(&rest)[0];

    const std::string written = Printable({start, rest.begin()});
    if (piece.argument == 0 || piece.argument >= types.size()) {
      return error(fmt::format("there is no argument for {}.", written));
    }
    if (!Fits(piece, *types[piece.argument])) {
      return error(
          fmt::format("{} cannot print a value of type {}. Cast it, and write %s for "
                      "text, %d or %x for an integer, and %f for a DOUBLE.",
                      written, ToDdl(*types[piece.argument])));
    }
    pieces.emplace_back();
  }
  return pieces;
}

int64_t IntegerAt(Cell cell) {
  return VisitInteger(*cell.data->type, [&]<typename T>(T) -> int64_t {
    return cell.data->GetValues<T>(1)[cell.index];
  });
}

// Returns whether zeros may pad it.
bool AppendNumber(const Piece& piece, Cell cell, std::string* out) {
  const auto append_sign = [&](bool negative) {
    if (negative || piece.Has('+') || piece.Has(' ')) {
      *out += negative ? '-' : (piece.Has('+') ? '+' : ' ');
    }
  };
  if (piece.conversion == 'd') {
    const DecimalNumber number = {.unscaled = IntegerAt(cell)};
    append_sign(number.unscaled < 0);
    number.AppendMagnitude(0, piece.Has(','), out);
    return true;
  }
  if (piece.conversion != 'f') {
    const uint64_t bits = IntegerAt(cell) & (UINT64_MAX >> (64 - cell.data->type->bit_width()));
    fmt::format_to(std::back_inserter(*out),
                   fmt::runtime(piece.conversion == 'x' ? "{:x}" : "{:X}"), bits);
    return true;
  }
  const double value = VisitFloating(*cell.data->type, [&]<typename T>(T) -> double {
    return cell.data->GetValues<T>(1)[cell.index];
  });
  if (!std::isnan(value)) append_sign(std::signbit(value));
  if (!std::isfinite(value)) {
    *out += std::isnan(value) ? "NaN" : "Infinity";
    return false;
  }
  const int decimals = piece.precision.value_or(6);
  DecimalNumber::Of(value)
      .Rounded(decimals, Rounding::kHalfUp)
      .AppendMagnitude(decimals, piece.Has(','), out);
  return true;
}

void AppendArgument(const Piece& piece, Cell cell, std::string* out) {
  const size_t start = out->size();
  const auto printed = [&] { return Text(*out).substr(start); };
  bool zeros = false;
  if (piece.conversion == 's' || cell.data->IsNull(cell.index)) {
    if (piece.conversion == 'X') {
      *out += "NULL";
    } else {
      AppendValue(*cell.data, cell.index, {}, out);
    }
    if (piece.precision) out->resize(start + FirstCharacters(printed(), *piece.precision).size());
  } else {
    zeros = AppendNumber(piece, cell, out) && piece.Has('0');
  }
  const int32_t missing = piece.width - CountCharacters(printed());
  if (missing <= 0) return;
  const size_t place = zeros ? out->find_first_not_of("+- ", start) : start;
  out->insert(piece.Has('-') ? out->size() : place, missing, zeros ? '0' : ' ');
}

Result<Bound> BindFormatString(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString, kAny}));
  std::vector<TypePtr> types(call.size());
  std::ranges::transform(call.args, types.begin(), &Bound::type);
  ARROW_ASSIGN_OR_RAISE(auto formats,
                        Compiled<std::vector<Piece>>::From(
                            call, 0, [types](Text format) { return ParseFormat(format, types); }));
  const auto compute = [formats](const Input& input) -> Result<ArrayPtr> {
    ARROW_ASSIGN_OR_RAISE(
        Output out, Output::Make({input.rows, input.args.first(1), input.type, input.moment}));
    const Reader<Text> texts(input.args[0]);
    auto own_formats = formats;
    for (int64_t row = 0; row < input.rows; ++row) {
      if (!out.IsNull(row)) {
        ARROW_ASSIGN_OR_RAISE(const std::vector<Piece>* pieces, own_formats.For(texts[row]));
        for (const Piece& piece : *pieces) {
          *out.text() += piece.text;
          if (piece.argument == 0) continue;
          AppendArgument(piece, Reader<Cell>(input.args[piece.argument])[row], out.text());
        }
      }
      if (!out.EndText(row)) break;
    }
    return out.Finish();
  };
  return call.Returns(arrow::utf8(), compute, {.nullable = call.args[0].nullable});
}

constexpr Function kFunctions[] = {
    {"format_number(col, $d)", BindFormatNumber},
    {"format_string($format, *cols)", BindFormatString},
    {"printf(format, *cols)", BindFormatString},
};

}  // namespace

Family FormatFunctions() { return kFunctions; }

}  // namespace ingate::expr
