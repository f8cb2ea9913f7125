// Cuts SQL into words, literals and symbols.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ingate/base/error.h"

namespace ingate::expr {

struct Token {
  enum class Kind : uint8_t { kEnd, kWord, kQuotedName, kText, kNumber, kSymbol };

  Kind kind = Kind::kEnd;
  /// As it was written, within the text.
  std::string_view source;
  /// A word in lower case, a symbol, or a name or a string without its quotes and escapes.
  std::string value;
};

/// Comments are left out, and the last token is kEnd.
Result<std::vector<Token>> Tokenize(std::string_view sql);

/// Goes through the tokens of `sql`. Past the last, it stays there.
class TokenReader {
 public:
  TokenReader(std::string_view sql, std::vector<Token> tokens)
      : sql_(sql), tokens_(std::move(tokens)) {}

  const Token& Peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  void Skip(size_t count = 1) { next_ = std::min(next_ + count, tokens_.size() - 1); }
  const Token& Next();

  /// For a symbol, or a word in lower case.
  bool Sees(std::string_view text, size_t ahead = 0) const;
  bool Take(std::string_view text);
  Status Need(std::string_view text);

  bool SeesName(size_t ahead = 0) const;
  Result<std::string> ReadName();

  /// The text from `first` to the last token that was taken.
  std::string_view SourceFrom(const Token& first) const;

  /// Usage errors that say where the next token is, or where the text `at` is.
  Status Error(std::string_view condition, std::string_view problem,
               std::string_view at = {}) const;
  Status Expected(std::string_view what) const;
  Status Unsupported(std::string_view what, std::string_view advice) const;

 private:
  std::string_view sql_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
};

}  // namespace ingate::expr
