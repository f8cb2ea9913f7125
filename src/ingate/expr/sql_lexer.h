// Cuts SQL into words, literals and symbols.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/error.h"

namespace ingate::expr {

struct Token {
  enum class Kind : uint8_t { kEnd, kWord, kQuotedName, kString, kNumber, kSymbol };

  Kind kind = Kind::kEnd;
  /// As it was written, within the text.
  std::string_view source;
  /// A word in lower case, a symbol, or a name or a string without its quotes and escapes.
  std::string value;
};

/// Comments are left out, and the last token is kEnd.
Result<std::vector<Token>> Tokenize(std::string_view sql);

/// A usage error that says where in `sql` the part `at` lies.
Status ErrorAt(std::string_view sql, std::string_view at, std::string_view condition,
               std::string_view problem);

}  // namespace ingate::expr
