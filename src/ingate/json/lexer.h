// JSON's grammar, with Spark's leniencies. Every function takes where something starts, in padded
// text that ends in a NUL, and returns where it ends, or null after a syntax error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ingate/json/bytes.h"
#include "ingate/json/syntax.h"

namespace ingate::json {

struct SyntaxError {
  const char* at = nullptr;
  /// Such as "expected a colon".
  std::string_view problem;
};

inline bool IsQuote(char c) { return c == '"' || c == '\''; }

/// The text of a string that the lexer accepted, quotes and all. `out` has room for the token.
char* Unescape(std::string_view token, char* out);

/// Likewise, in `token` or in `buffer`. Any other token is its own text.
std::string_view TextOf(std::string_view token, std::string* buffer);

/// For one thread.
class Lexer {
 public:
  /// `syntax` outlives the lexer.
  explicit Lexer(const Syntax& syntax)
      : allow_(syntax.allow), line_ends_record_(syntax.line_ends_record()) {}

  /// Where the NUL is that ends the text.
  void set_end(const char* end) { end_ = end; }

  const SyntaxError& error() const { return error_; }
  const char* Fail(const char* at, std::string_view problem);

  /// Spaces and comments. It stops before a comment that is not allowed or not closed.
  const char* SkipSpace(const char* at) {
    return static_cast<uint8_t>(*at) > ' ' && *at != '/' ? at : SkipSomeSpace(at);
  }

  /// Sets `escaped` if the string holds a backslash.
  [[gnu::always_inline]] const char* SkipString(const char* at, bool* escaped) {
    if (*at == '"') [[likely]] {
      const char* stop = FindInString(at + 1);
      if (*stop == '"') [[likely]] {
        return stop + 1;
      }
    }
    return SkipUnusualString(at, escaped);
  }

  /// A number, true, false or null.
  [[gnu::always_inline]] const char* SkipWord(const char* at) {
    const char* digits = at + (*at == '-' ? 1 : 0);
    const char* end = SkipDigits(digits);
    if (end == digits) {
      const auto word = LoadUnaligned<uint32_t>(at);
      if (word == WordOf("null") || word == WordOf("true")) return at + 4;
      return word == WordOf("fals") && at[4] == 'e' ? at + 5 : SkipUnusualWord(at);
    }
    if (end > digits + 1 && *digits == '0') return SkipUnusualWord(at);
    if (*end == '.' && IsDigit(end[1])) end = SkipDigits(end + 1);
    return (*end | 0x20) == 'e' ? SkipExponent(end) : end;
  }

  /// Any value. `depth` counts the containers around it.
  const char* SkipValue(const char* at, int depth);

  /// Moves from after "{", or after a member's value, to the next value and sets `key` to its
  /// token. At the object's end it moves past the "}" and leaves `key` empty.
  [[gnu::always_inline]] const char* NextMember(const char* at, bool first, std::string_view* key,
                                                bool* escaped) {
    *key = {};
    at = SkipSpace(at);
    if (*at == '}') return at + 1;
    if (!first) {
      if (*at != ',') return Fail(at, "expected , or }");
      at = SkipSpace(at + 1);
    }
    const char* end = IsQuote(*at) ? SkipString(at, escaped) : SkipBareKey(at);
    if (end == nullptr) return nullptr;
    *key = {at, end};
    end = SkipSpace(end);
    return *end == ':' ? SkipSpace(end + 1) : Fail(end, "expected a colon");
  }

  /// Moves from after "[", or after an element, to the next element. At the array's end it moves
  /// past the "]" and sets `done`.
  const char* NextElement(const char* at, bool first, bool* done) {
    at = SkipSpace(at);
    *done = *at == ']';
    if (*done) return at + 1;
    if (first) return at;
    return *at == ',' ? SkipSpace(at + 1) : Fail(at, "expected , or ]");
  }

  /// Returns `at` + 1, or fails if a container there is nested too deep.
  const char* Enter(const char* at, int depth);

  /// As SkipValue, and appends the value to `out` as standard JSON.
  const char* CopyValue(const char* at, int depth, std::string* out);

  /// Appends a well-formed value as standard JSON without spaces. With `as_doubles`, a number that
  /// is not whole is written as Java prints the nearest DOUBLE.
  void Rewrite(std::string_view value, bool as_doubles, std::string* out);

 private:
  const char* SkipSomeSpace(const char* at);
  const char* SkipComment(const char* at) const;
  const char* SkipUnusualString(const char* at, bool* escaped);
  const char* SkipEscape(const char* at, char quote);
  const char* SkipUnusualWord(const char* at);
  const char* SkipExponent(const char* at);
  const char* SkipBareKey(const char* at);

  JsonLeniency allow_;
  bool line_ends_record_;
  const char* end_ = nullptr;
  bool was_lenient_ = false;
  SyntaxError error_;
};

}  // namespace ingate::json
