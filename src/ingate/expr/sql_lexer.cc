#include "ingate/expr/sql_lexer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include <fmt/core.h>
#include <utf8proc.h>

#include "ingate/base/characters.h"
#include "ingate/base/text.h"
#include "ingate/expr/syntax.h"
#include "ingate/schema/type_names.h"
#include "ingate/value/digits.h"

namespace ingate::expr {
namespace {

// Longer ones come first. Shifts are left as single characters, which may also close a type.
constexpr auto kSymbols = std::to_array<std::string_view>(
    {"<=>", "<=", "<>", ">=", "!=", "!<", "!>", "==", "=>", "||", "::", "->"});

Status ErrorAt(std::string_view sql, std::string_view at, std::string_view condition,
               std::string_view problem) {
  const std::string_view before(sql.begin(), at.begin());
  const auto position =
      std::ranges::count_if(before.substr(before.rfind('\n') + 1), BeginsCharacter);
  return UsageError(
      condition,
      fmt::format("At {} (line {}, pos {}) of {}: {}", at.empty() ? "the end" : Quoted(at),
                  std::ranges::count(before, '\n') + 1, position, Quoted(sql), problem));
}

// The number that `count` digits spell after the first `skip` characters.
std::optional<uint32_t> CodeAt(std::string_view text, size_t skip, size_t count, int base) {
  if (text.size() < skip + count) return std::nullopt;
  const std::string_view digits = text.substr(skip, count);
  uint32_t code = 0;
  if (std::from_chars(digits.begin(), digits.end(), code, base).ptr != digits.end()) return {};
  return code;
}

// Takes \u0041, \U00000041 or \101.
std::optional<uint32_t> TakeCodePoint(std::string_view* text) {
  const char letter = (*text)[1];
  const size_t size = letter == 'u' ? 6 : letter == 'U' ? 10 : 4;
  auto code = size > 4 ? CodeAt(*text, 2, size - 2, 16) : CodeAt(*text, 1, 3, 8);
  if (!code || (size == 4 && *code > 0177)) return std::nullopt;
  text->remove_prefix(size);
  if (*code >> 10 == 0xD800 >> 10 && text->starts_with("\\u")) {
    if (const auto low = CodeAt(*text, 2, 4, 16); low && *low >> 10 == 0xDC00 >> 10) {
      text->remove_prefix(6);
      code = 0x10000 + ((*code & 0x3FF) << 10) + (*low & 0x3FF);
    }
  }
  return utf8proc_codepoint_valid(static_cast<int32_t>(*code)) ? *code : '?';
}

void TakeEscape(std::string_view* text, std::string* out) {
  if (const std::optional<uint32_t> code = TakeCodePoint(text)) {
    std::array<uint8_t, 4> bytes{};
    out->append(bytes.begin(),
                bytes.begin() + utf8proc_encode_char(static_cast<int32_t>(*code), bytes.data()));
    return;
  }
  constexpr std::string_view kLetters = "0bnrtZ";
  constexpr std::string_view kMeanings("\0\b\n\r\t\x1A", kLetters.size());
  const char letter = (*text)[1];
  if (letter == '%' || letter == '_') *out += '\\';  // These are left for LIKE.
  const size_t index = kLetters.find(letter);
  *out += index == std::string_view::npos ? letter : kMeanings[index];
  text->remove_prefix(2);
}

class Lexer {
 public:
  explicit Lexer(std::string_view sql) : sql_(sql), rest_(sql) {}

  Result<Token> Next() {
    ARROW_RETURN_NOT_OK(SkipSpace());
    const std::string_view start = rest_;
    Token token;
    if (!rest_.empty() && !Take(&token)) {
      return ErrorAt(sql_, start.substr(0, 1), "PARSE_SYNTAX_ERROR", "This quote is never closed.");
    }
    token.source = {start.begin(), rest_.begin()};
    return token;
  }

 private:
  char At(size_t index) const { return index < rest_.size() ? rest_[index] : '\0'; }

  Status SkipSpace() {
    while (!rest_.empty()) {
      if (IsSpace(rest_[0]) || rest_[0] == '\f' || rest_[0] == '\v') {
        rest_.remove_prefix(1);
      } else if (rest_.starts_with("\u00A0")) {
        rest_.remove_prefix(2);
      } else if (rest_.starts_with("--")) {
        rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
      } else if (rest_.starts_with("/*")) {
        ARROW_RETURN_NOT_OK(SkipComment());
      } else {
        break;
      }
    }
    return Status::OK();
  }

  Status SkipComment() {
    const std::string_view start = rest_.substr(0, 2);
    for (int64_t depth = 0; !rest_.empty();) {
      const int step = rest_.starts_with("/*") ? 1 : rest_.starts_with("*/") ? -1 : 0;
      rest_.remove_prefix(step == 0 ? 1 : 2);
      depth += step;
      if (depth == 0) return Status::OK();
    }
    return ErrorAt(sql_, start, "UNCLOSED_BRACKETED_COMMENT", "This comment is never closed.");
  }

  bool Take(Token* token) {
    const bool raw = (At(0) | 0x20) == 'r';
    if (const char quote = At(raw ? 1 : 0); quote == '\'' || quote == '"') {
      token->kind = Token::Kind::kText;
      rest_.remove_prefix(raw ? 2 : 1);
      return TakeString(quote, raw, &token->value);
    }
    if (At(0) == '`') {
      token->kind = Token::Kind::kQuotedName;
      return TakeBackticked(&rest_, &token->value);
    }
    size_t size = NumberSize();
    token->kind = Token::Kind::kNumber;
    if (size == 0) {
      while (IsNameByte(At(size)) && !rest_.substr(size).starts_with("\u00A0")) ++size;
      token->kind = Token::Kind::kWord;
    }
    if (size == 0) {
      const auto* symbol =
          std::ranges::find_if(kSymbols, [&](auto text) { return rest_.starts_with(text); });
      size = symbol == kSymbols.end() ? 1 : symbol->size();
      token->kind = Token::Kind::kSymbol;
    }
    token->value = AsciiLower(rest_.substr(0, size));
    rest_.remove_prefix(size);
    return true;
  }

  bool TakeString(char quote, bool raw, std::string* out) {
    while (!rest_.empty()) {
      if (!raw && rest_[0] == '\\' && rest_.size() > 1) {
        TakeEscape(&rest_, out);
        continue;
      }
      const char c = rest_[0];
      const bool doubled = !raw && c == quote && At(1) == quote;
      rest_.remove_prefix(doubled ? 2 : 1);
      if (c == quote && !doubled) return true;
      *out += c;
    }
    return false;
  }

  // 0 if there is none. A name may start with digits, as in 2nd_try.
  size_t NumberSize() const {
    size_t size = 0;
    const auto take_digits = [&] {
      while (IsDigit(At(size))) ++size;
    };
    if (!IsDigit(At(At(0) == '.' ? 1 : 0))) return 0;
    take_digits();
    if (At(size) == '.') ++size;
    take_digits();
    const size_t sign = At(size + 1) == '+' || At(size + 1) == '-' ? 1 : 0;
    if ((At(size) | 0x20) == 'e' && IsDigit(At(size + 1 + sign))) size += 1 + sign;
    take_digits();
    size_t end = size;
    while (IsNameByte(At(end))) ++end;
    const std::string suffix = AsciiLower(rest_.substr(size, end - size));
    const bool whole = std::ranges::all_of(rest_.substr(0, size), IsDigit);
    const bool fits = suffix.empty() || suffix == "d" || suffix == "f" || suffix == "bd" ||
                      (whole && (suffix == "l" || suffix == "s" || suffix == "y"));
    return fits ? end : 0;
  }

  std::string_view sql_;
  std::string_view rest_;
};

}  // namespace

bool TakeBackticked(std::string_view* text, std::string* name) {
  while (true) {
    const size_t end = text->find('`', 1);
    if (end == std::string_view::npos) return false;
    *name += text->substr(1, end - 1);
    text->remove_prefix(end + 1);
    if (!text->starts_with('`')) return true;
    *name += '`';
  }
}

Result<std::vector<Token>> Tokenize(std::string_view sql) {
  Lexer lexer(sql);
  std::vector<Token> tokens;
  while (tokens.empty() || tokens.back().kind != Token::Kind::kEnd) {
    ARROW_ASSIGN_OR_RAISE(tokens.emplace_back(), lexer.Next());
  }
  return tokens;
}

const Token& TokenReader::Next() {
  const Token& token = Peek();
  Skip();
  return token;
}

bool TokenReader::Sees(std::string_view text, size_t ahead) const {
  const Token& token = Peek(ahead);
  return (token.kind == Token::Kind::kWord || token.kind == Token::Kind::kSymbol) &&
         token.value == text;
}

bool TokenReader::Take(std::string_view text) {
  if (!Sees(text)) return false;
  Skip();
  return true;
}

Status TokenReader::Need(std::string_view text) {
  return Take(text) ? Status::OK() : Expected(Quoted(text));
}

bool TokenReader::SeesName(size_t ahead) const {
  return Peek(ahead).kind == Token::Kind::kWord || Peek(ahead).kind == Token::Kind::kQuotedName;
}

Result<std::string> TokenReader::ReadName() {
  if (!SeesName()) return Expected("a name");
  const Token& token = Next();
  return token.kind == Token::Kind::kWord ? std::string(token.source) : token.value;
}

std::string_view TokenReader::SourceFrom(const Token& first) const {
  return {first.source.begin(), tokens_[next_ - 1].source.end()};
}

Status TokenReader::Error(std::string_view condition, std::string_view problem,
                          std::string_view at) const {
  return ErrorAt(sql_, at.empty() ? Peek().source : at, condition, problem);
}

Status TokenReader::Expected(std::string_view what) const {
  if (Sees("->")) return Unsupported("Lambdas", "Use explode, then group the rows again.");
  return Error("PARSE_SYNTAX_ERROR", fmt::format("Expected {}.", what));
}

Status TokenReader::Unsupported(std::string_view what, std::string_view advice) const {
  return Error("UNSUPPORTED_FEATURE", fmt::format("{} are not supported. {}", what, advice));
}

}  // namespace ingate::expr
