#include "ingate/record/utf8.h"

#include <algorithm>

#include <simdjson.h>

#include "ingate/base/characters.h"

namespace ingate {

bool IsUtf8(std::string_view text) { return simdjson::validate_utf8(text); }

// Valid text holds valid values, unless one of them starts within a character.
bool AreUtf8(std::string_view text, std::span<const int32_t> starts) {
  return IsUtf8(text) && std::ranges::all_of(starts, [&](int32_t start) {
           const size_t at = start - starts[0];
           return at == text.size() || BeginsCharacter(text[at]);
         });
}

}  // namespace ingate
