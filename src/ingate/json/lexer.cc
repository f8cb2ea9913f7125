#include "ingate/json/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include <utf8proc.h>

#include "ingate/base/text.h"
#include "ingate/schema/schema.h"
#include "ingate/value/format.h"
#include "ingate/value/numbers.h"

namespace ingate::json {
namespace {

constexpr std::string_view kEscapeLetters = "bfnrt\"\\/";
constexpr std::string_view kEscapeMeanings = "\b\f\n\r\t\"\\/";
constexpr size_t kUnitEscapeSize = 6;

// The UTF-16 code unit of an escape such as \u00e9.
std::optional<int32_t> CodeUnit(const char* at) {
  uint16_t unit = 0;
  if (at[0] != '\\' || at[1] != 'u' || std::from_chars(at + 2, at + 6, unit, 16).ptr != at + 6) {
    return std::nullopt;
  }
  return unit;
}

bool IsHighSurrogate(int32_t unit) { return (unit & 0xFC00) == 0xD800; }
bool IsLowSurrogate(int32_t unit) { return (unit & 0xFC00) == 0xDC00; }

// As Jackson, which Spark reads with.
bool InBareKey(char c) {
  const auto byte = static_cast<uint8_t>(c);
  return byte >= 0x80 || IsDigit(c) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') ||
         std::string_view("_$@#*+-").find(c) != std::string_view::npos;
}

}  // namespace

char* Unescape(std::string_view token, char* out) {
  const char* at = token.data() + 1;
  const char* const end = &token.back();
  while (at < end) {
    const char* stop =
        std::min(end, FindMarked(at, [](Bytes16 b) { return (b == '\\') | (b == 0); }));
    out = std::copy(at, stop, out);
    if (stop == end) break;
    if (*stop == '\0') {
      *out++ = '\0';
      at = stop + 1;
    } else if (stop[1] == 'u') {
      int32_t code_point = *CodeUnit(stop);
      at = stop + kUnitEscapeSize;
      if (IsHighSurrogate(code_point)) {
        code_point = 0x10000 + ((code_point & 0x3FF) << 10) + (*CodeUnit(at) & 0x3FF);
        at += kUnitEscapeSize;
      }
      out += utf8proc_encode_char(code_point, reinterpret_cast<utf8proc_uint8_t*>(out));
    } else {
      const auto* letter = std::ranges::find(kEscapeLetters, stop[1]);
      *out++ = letter == kEscapeLetters.end() ? stop[1]
                                              : kEscapeMeanings[letter - kEscapeLetters.begin()];
      at = stop + 2;
    }
  }
  return out;
}

std::string_view TextOf(std::string_view token, std::string* buffer) {
  if (!IsQuote(token[0])) return token;
  if (token.find('\\') == std::string_view::npos) return token.substr(1, token.size() - 2);
  buffer->resize(token.size());
  return {buffer->data(), Unescape(token, buffer->data())};
}

const char* Lexer::Fail(const char* at, std::string_view problem) {
  error_ = {at, problem};
  return nullptr;
}

const char* Lexer::SkipSomeSpace(const char* at) {
  for (;;) {
    if (*at == ' ' || *at == '\t' || (IsSpace(*at) && !line_ends_record_)) {
      ++at;
      continue;
    }
    const char* after = *at == '/' && allow_.comments ? SkipComment(at) : at;
    if (after == at) return at;
    was_lenient_ = true;
    at = after;
  }
}

const char* Lexer::SkipComment(const char* at) const {
  if (at[1] == '/') return FindLineEnd(at, end_);
  if (at[1] != '*') return at;
  for (const char* c = at + 2; c < end_ && !(line_ends_record_ && (*c == '\n' || *c == '\r'));
       ++c) {
    if (c[0] == '*' && c[1] == '/') return c + 2;
  }
  return at;
}

const char* Lexer::SkipUnusualString(const char* at, bool* escaped) {
  const char quote = *at;
  if (quote != '"') {
    if (!allow_.single_quotes) return Fail(at, "expected a double quote (see allowSingleQuotes)");
    was_lenient_ = true;
  }
  for (++at; at != nullptr;) {
    at = FindInString(at, quote);
    if (*at == quote) return at + 1;
    if (*at == '\\') {
      *escaped = true;
      at = SkipEscape(at, quote);
    } else if (at == end_ || (line_ends_record_ && (*at == '\n' || *at == '\r'))) {
      return Fail(at, "the string is not closed");
    } else if (allow_.unquoted_control_chars) {
      was_lenient_ = true;
      ++at;
    } else {
      return Fail(at, "a string holds a control character (see allowUnquotedControlChars)");
    }
  }
  return nullptr;
}

const char* Lexer::SkipEscape(const char* at, char quote) {
  if (at[1] == 'u') {
    const std::optional<int32_t> unit = CodeUnit(at);
    if (!unit) return Fail(at, "expected four hexadecimal digits after \\u");
    const char* next = at + kUnitEscapeSize;
    if (IsHighSurrogate(*unit) && IsLowSurrogate(CodeUnit(next).value_or(0))) {
      return next + kUnitEscapeSize;
    }
    const bool half = IsHighSurrogate(*unit) || IsLowSurrogate(*unit);
    return half ? Fail(at, "half of a surrogate pair is no character") : next;
  }
  if (std::ranges::find(kEscapeLetters, at[1]) != kEscapeLetters.end()) return at + 2;
  if (static_cast<uint8_t>(at[1]) < ' ') return Fail(at + 1, "the string is not closed");
  const bool is_quote = at[1] == quote || (at[1] == '\'' && allow_.single_quotes);
  if (!is_quote && !allow_.backslash_escaping_any_character) {
    return Fail(at, "unknown escape (see allowBackslashEscapingAnyCharacter)");
  }
  was_lenient_ = true;
  return at + 2;
}

const char* Lexer::SkipUnusualWord(const char* at) {
  const char* digits = at + (*at == '-' ? 1 : 0);
  if (*digits == '0') {
    if (!allow_.numeric_leading_zeros) {
      return Fail(at, "a number starts with 0 (see allowNumericLeadingZeros)");
    }
    was_lenient_ = true;
    while (digits[0] == '0' && IsDigit(digits[1])) ++digits;
    return SkipWord(digits);
  }
  for (const std::string_view word :
       {"NaN", "Infinity", "-Infinity", "+Infinity", "+INF", "-INF"}) {
    if (allow_.non_numeric_numbers && std::string_view(at, word.size()) == word) {
      was_lenient_ = true;
      return at + word.size();
    }
  }
  return Fail(at, "expected a value");
}

const char* Lexer::SkipExponent(const char* at) {
  const char* digits = at + (at[1] == '-' || at[1] == '+' ? 2 : 1);
  return IsDigit(*digits) ? SkipDigits(digits) : Fail(digits, "expected the exponent's digits");
}

const char* Lexer::SkipBareKey(const char* at) {
  if (!InBareKey(*at)) return Fail(at, "expected a key");
  if (!allow_.unquoted_field_names) {
    return Fail(at, "expected a key in quotes (see allowUnquotedFieldNames)");
  }
  was_lenient_ = true;
  while (InBareKey(*at)) ++at;
  return at;
}

const char* Lexer::Enter(const char* at, int depth) {
  static_assert(kMaxNesting == 256);
  return depth < kMaxNesting ? at + 1 : Fail(at, "it is nested more than 256 deep");
}

const char* Lexer::SkipValue(const char* at, int depth) {
  bool escaped = false;
  if (IsQuote(*at)) return SkipString(at, &escaped);
  if (*at != '{' && *at != '[') return SkipWord(at);
  const bool is_object = *at == '{';
  at = Enter(at, depth);
  for (bool first = true; at != nullptr; first = false) {
    std::string_view key;
    bool done = false;
    at = is_object ? NextMember(at, first, &key, &escaped) : NextElement(at, first, &done);
    if (at == nullptr || (is_object ? key.empty() : done)) break;
    at = SkipValue(at, depth + 1);
  }
  return at;
}

const char* Lexer::CopyValue(const char* at, int depth, std::string* out) {
  was_lenient_ = false;
  const char* end = SkipValue(at, depth);
  if (end == nullptr) return nullptr;
  if (was_lenient_) {
    Rewrite({at, end}, /*as_doubles=*/false, out);
  } else {
    out->append(at, end);
  }
  return end;
}

// `value` is well formed, so its tokens can be taken one by one.
void Lexer::Rewrite(std::string_view value, bool as_doubles, std::string* out) {
  constexpr std::string_view kPunctuation = "{}[],:";
  std::string buffer;
  for (const char* at = value.data(); at < value.end(); at = SkipSpace(at)) {
    if (kPunctuation.find(*at) != std::string_view::npos) {
      *out += *at++;
      continue;
    }
    const char* end = IsQuote(*at) ? SkipValue(at, 0) : at;
    while (!IsQuote(*at) && end < value.end() && (InBareKey(*end) || *end == '.')) ++end;
    std::string_view token(at, end);
    at = end;
    const bool is_key = end < value.end() && *SkipSpace(end) == ':';
    const bool is_number = IsDigit(token.back());
    if (is_key || !(is_number || token == "true" || token == "false" || token == "null")) {
      AppendJsonString(TextOf(token, &buffer), out);
      continue;
    }
    if (double number = 0; as_doubles && token.find_first_of(".eE") != std::string_view::npos &&
                           FloatParser<double>().Parse(token, &number) == Fit::kFits) {
      AppendFloat(number, out);
      continue;
    }
    if (token.starts_with('-')) *out += '-';
    token.remove_prefix(token.starts_with('-') ? 1 : 0);
    while (token.size() > 1 && token[0] == '0' && IsDigit(token[1])) token.remove_prefix(1);
    *out += token;
  }
}

}  // namespace ingate::json
