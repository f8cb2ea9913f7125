// Functions that measure, cut, pad and join text. Most take BINARY too, where a byte is a
// character.

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "ingate/expr/characters.h"
#include "ingate/expr/lists.h"
#include "ingate/expr/rows.h"

namespace ingate::expr {
namespace {

using Text = std::string_view;

// How positions are counted.
struct Unit {
  int64_t Count(Text text) const { return bytes ? std::ssize(text) : CountCharacters(text); }
  Text First(Text text, int64_t count) const {
    return bytes ? text.substr(0, std::max<int64_t>(count, 0)) : FirstCharacters(text, count);
  }

  // Positions count from 1, or back from the end. As in Spark, 0 is taken for 1.
  Text Substring(Text text, int64_t position, int64_t length) const {
    const int64_t start =
        position < 0 ? Count(text) + position : std::max<int64_t>(position - 1, 0);
    text.remove_prefix(First(text, start).size());
    return First(text, length + std::min<int64_t>(start, 0));
  }

  bool bytes;
};

Unit UnitOf(const Call& call) { return {.bytes = !IsString(*call.type(0))}; }

// The bytes of all its rows.
Text AllText(const Column& column) {
  const arrow::ArrayData& texts = *column.data;
  return {TextAt(texts, 0).begin(), TextAt(texts, texts.length - 1).end()};
}

// Arrow's own functions for other scripts map one character to one, which is not Java's rule.
template <void (*kAppend)(Text, std::string*)>
Result<Bound> BindCase(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  const auto compute = [](const Input& input) {
    if (kAppend != AppendCapitalized && IsAscii(AllText(input.args[0]))) {
      return CallArrow(kAppend == AppendUpper ? "ascii_upper" : "ascii_lower", input.args,
                       input.rows);
    }
    return MapRows(input, [](Text text, std::string* out) { kAppend(text, out); });
  };
  return call.Returns(arrow::utf8(), compute, {.can_fail = false});
}

Result<Bound> BindLength(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString | kBinary}));
  return RowWise(call, arrow::int32(), [unit = UnitOf(call)](Text text) {
    return static_cast<int32_t>(unit.Count(text));
  });
}

template <size_t kPerByte>
Result<Bound> BindSize(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString | kBinary}));
  return RowWise(call, arrow::int32(),
                 [](Text text) { return static_cast<int32_t>(text.size() * kPerByte); });
}

template <bool kLeft, bool kRight>
Result<Bound> BindTrim(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  if (call.size() == 1) {
    return RowWise(call, arrow::utf8(), [](Text text) {
      while (kLeft && text.starts_with(' ')) text.remove_prefix(1);
      while (kRight && text.ends_with(' ')) text.remove_suffix(1);
      return text;
    });
  }
  return RowWise(call, arrow::utf8(), [](Text text, Text unwanted) {
    const auto size_to_drop = [&](Text character) {
      return unwanted.find(character) == Text::npos ? 0 : character.size();
    };
    for (size_t size = 1; kLeft && size > 0; text.remove_prefix(size)) {
      size = size_to_drop(FirstCharacters(text, 1));
    }
    for (size_t size = 1; kRight && size > 0; text.remove_suffix(size)) {
      size = size_to_drop(LastCharacters(text, 1));
    }
    return text;
  });
}

std::string ShowTrim(Text name, Text side, std::span<const std::string> args) {
  if (args.size() != 2) return fmt::format("{}({})", name, args[0]);
  return fmt::format("TRIM({} {} FROM {})", side, args[1], args[0]);
}

Status AppendRepeated(Text text, int64_t times, std::string* out) {
  if (text.empty() || times <= 0) return Status::OK();
  ARROW_RETURN_NOT_OK(CheckTextSize(std::ssize(*out) + (std::ssize(text) * times)));
  while (times-- > 0) *out += text;
  return Status::OK();
}

template <bool kLeft>
Result<Bound> BindPad(Call& call) {
  const bool bytes = call.type(0)->id() == arrow::Type::BINARY &&
                     (call.type(2)->id() == arrow::Type::BINARY || call.expr()->args.size() == 2);
  if (bytes && call.expr()->args.size() == 2) call.args[2] = ConstantOf(Text("\0", 1));
  ARROW_RETURN_NOT_OK(call.Expect({bytes ? kBinary : kString, kInt, bytes ? kBinary : kString}));
  const auto pad = [unit = UnitOf(call)](Text text, int32_t length, Text padding,
                                         std::string* out) {
    const int64_t missing = length - unit.Count(text);
    const int64_t each = unit.Count(padding);
    if (missing <= 0 || each == 0) {
      *out += unit.First(text, length);
      return Status::OK();
    }
    if (!kLeft) *out += text;
    ARROW_RETURN_NOT_OK(AppendRepeated(padding, missing / each, out));
    *out += unit.First(padding, missing % each);
    if (kLeft) *out += text;
    return Status::OK();
  };
  return RowWise(call, call.type(0), pad);
}

Result<Bound> BindSubstring(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString | kBinary, kInt}));
  return RowWise(call, call.type(0),
                 [unit = UnitOf(call)](Text text, int32_t position, int32_t length) {
                   return unit.Substring(text, position, length);
                 });
}

Result<Bound> BindLeft(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString | kBinary, kInt}));
  return RowWise(call, call.type(0), [unit = UnitOf(call)](Text text, int32_t length) {
    return unit.First(text, length);
  });
}

Result<Bound> BindRight(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString, kInt}));
  return RowWise(
      call, arrow::utf8(), [](Text text, int32_t length) { return LastCharacters(text, length); },
      true);
}

Result<Bound> BindOverlay(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString | kBinary, kString | kBinary, kInt}));
  if (!call.type(0)->Equals(*call.type(1))) return call.WrongType(1, "the type of the first");
  return RowWise(call, call.type(0),
                 [unit = UnitOf(call)](Text text, Text patch, int32_t position, int32_t length,
                                       std::string* out) {
                   const int64_t covered = length >= 0 ? length : unit.Count(patch);
                   *out += unit.First(text, int64_t{position} - 1);
                   *out += patch;
                   *out += unit.Substring(text, position + covered, INT32_MAX);
                 });
}

Result<Bound> BindRepeat(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString, kInt}));
  return RowWise(call, arrow::utf8(), [](Text text, int32_t times, std::string* out) {
    return AppendRepeated(text, times, out);
  });
}

Result<Bound> BindReverse(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString | kBinary | kArray}));
  if (IsNested(*call.type(0))) return BindReverseArray(call);
  return RowWise(call, call.type(0), [unit = UnitOf(call)](Text text, std::string* out) {
    while (!text.empty()) {
      const Text last = unit.bytes ? text.substr(text.size() - 1) : LastCharacters(text, 1);
      *out += last;
      text.remove_suffix(last.size());
    }
  });
}

Result<Bound> BindConcat(Call& call) {
  if (call.args.empty()) return ConstantOf("");
  const auto count = [&](arrow::Type::type id) {
    return std::ranges::count(call.args, id, [](const Bound& arg) { return arg.type->id(); });
  };
  if (count(arrow::Type::LIST) > 0) return BindConcatArrays(call);
  ARROW_RETURN_NOT_OK(
      call.Expect({count(arrow::Type::BINARY) == std::ssize(call.args) ? kBinary : kString}));
  const TypePtr type = call.type(0);
  call.args.push_back(ConstantOf(""));  // The separator.
  ARROW_RETURN_NOT_OK(call.Cast(call.size() - 1, type));
  return call.Arrow(type, "binary_join_element_wise");
}

// Null parts are left out, and so are the nulls in a part that is an array.
Result<ArrayPtr> JoinWithSeparator(const Input& input) {
  ARROW_ASSIGN_OR_RAISE(Output out,
                        Output::Make({input.rows, input.args.first(1), input.type, input.moment}));
  const Reader<Text> separators(input.args[0]);
  for (int64_t row = 0; row < input.rows; ++row) {
    Text separator;
    const auto add = [&](const arrow::ArrayData& texts, int64_t index) {
      if (texts.IsNull(index)) return;
      *out.text() += separator;
      *out.text() += TextAt(texts, index);
      separator = separators[row];
    };
    for (const Column& part : input.args.subspan(1)) {
      const int64_t index = part.constant ? 0 : row;
      if (out.IsNull(row) || part.data->IsNull(index)) continue;
      if (part.data->child_data.empty()) {
        add(*part.data, index);
      } else {
        const List list = ListAt(*part.data, index);
        for (const int32_t item : list.indexes()) add(*list.items, item);
      }
    }
    if (!out.EndText(row)) break;
  }
  return out.Finish();
}

Result<Bound> BindConcatWs(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString, kString | kArray}));
  for (size_t i = 1; i < call.size(); ++i) {
    if (IsNested(*call.type(i))) ARROW_RETURN_NOT_OK(CastItemsToText(call, i));
  }
  return call.Returns(arrow::utf8(), JoinWithSeparator,
                      {.nullable = call.args[0].nullable, .can_fail = false});
}

Result<Bound> BindAscii(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  return RowWise(call, arrow::int32(), [](Text text) {
    return text.empty() ? 0 : static_cast<int32_t>(TakeCodePoint(&text));
  });
}

Result<Bound> BindChr(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kLong}));
  return RowWise(call, arrow::utf8(), [](int64_t number, std::string* out) {
    if (number >= 0) AppendCodePoint(number % 256, out);
  });
}

// SQL has the characters to trim first; its parser gives them last, as Python does.
constexpr Function kFunctions[] = {
    {"upper(col)", BindCase<AppendUpper>},
    {"ucase(str)", BindCase<AppendUpper>},
    {"lower(col)", BindCase<AppendLower>},
    {"lcase(str)", BindCase<AppendLower>},
    {"initcap(col)", BindCase<AppendCapitalized>},
    {"length(col)", BindLength},
    {"char_length(str)", BindLength},
    {"character_length(str)", BindLength},
    {.signature = "len(str)", .bind = BindLength, .sql_only = true},
    {"octet_length(col)", BindSize<1>},
    {"bit_length(col)", BindSize<8>},
    {.signature = "trim(col, trim?)",
     .bind = BindTrim<true, true>,
     .show = [](std::span<const std::string> args) { return ShowTrim("trim", "BOTH", args); }},
    {.signature = "ltrim(col, trim?)",
     .bind = BindTrim<true, false>,
     .show = [](std::span<const std::string> args) { return ShowTrim("ltrim", "LEADING", args); }},
    {.signature = "rtrim(col, trim?)",
     .bind = BindTrim<false, true>,
     .show = [](std::span<const std::string> args) { return ShowTrim("rtrim", "TRAILING", args); }},
    {"btrim(str, trim?)", BindTrim<true, true>},
    {"lpad(col, len, $pad=' ')", BindPad<true>},
    {"rpad(col, len, $pad=' ')", BindPad<false>},
    {"substring(str, pos, len=2147483647)", BindSubstring},
    {"substr(str, pos, len=2147483647)", BindSubstring},
    {"left(str, len)", BindLeft},
    {"right(str, len)", BindRight},
    {"overlay(src, replace, pos, len=-1)", BindOverlay},
    {"repeat(col, n)", BindRepeat},
    {"reverse(col)", BindReverse},
    {"concat(*cols)", BindConcat},
    {"concat_ws($sep, *cols)", BindConcatWs},
    {"ascii(col)", BindAscii},
    {"char(col)", BindChr},
    {"chr(n)", BindChr},
};

}  // namespace

Family StringFunctions() { return kFunctions; }

}  // namespace ingate::expr
