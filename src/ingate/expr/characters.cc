#include "ingate/expr/characters.h"

#include <array>

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/stringoptions.h>
#include <utf8proc.h>

namespace ingate::expr {
namespace {

// Flips the case of the 26 letters from `first` on.
void AppendFlipped(std::string_view ascii, char first, std::string* out) {
  const size_t start = out->size();
  *out += ascii;
  char* copy = out->data() + start;
  std::transform(copy, copy + ascii.size(), copy, [first](char c) {
    return static_cast<char>(static_cast<uint8_t>(c - first) < 26 ? c ^ 0x20 : c);
  });
}

}  // namespace

char32_t TakeCodePoint(std::string_view* text) {
  const std::string_view character = TakeCharacter(text);
  int32_t code_point = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(character.data()),
                                     std::ssize(character), &code_point);
  return size == std::ssize(character) ? code_point : U'\uFFFD';
}

void AppendCodePoint(char32_t code_point, std::string* out) {
  std::array<uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<int32_t>(code_point), bytes.data());
  out->append(reinterpret_cast<const char*>(bytes.data()), size);
}

void AppendUpper(std::string_view text, std::string* out) {
  if (IsAscii(text)) {
    AppendFlipped(text, 'a', out);
    return;
  }
  icu::StringByteSink<std::string> sink(out);
  UErrorCode error = U_ZERO_ERROR;
  icu::CaseMap::utf8ToUpper("", 0, text, sink, nullptr, error);
}

void AppendLower(std::string_view text, std::string* out) {
  if (IsAscii(text)) {
    AppendFlipped(text, 'A', out);
    return;
  }
  icu::StringByteSink<std::string> sink(out);
  UErrorCode error = U_ZERO_ERROR;
  icu::CaseMap::utf8ToLower("", 0, text, sink, nullptr, error);
}

void AppendCapitalized(std::string_view text, std::string* out) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::min(text.find(' '), text.size() - 1) + 1);
    text.remove_prefix(word.size());
    if (IsAscii(word)) {
      AppendFlipped(word.substr(0, 1), 'a', out);
      AppendFlipped(word.substr(1), 'A', out);
      continue;
    }
    icu::StringByteSink<std::string> sink(out);
    UErrorCode error = U_ZERO_ERROR;
    icu::CaseMap::utf8ToTitle("", U_TITLECASE_WHOLE_STRING | U_TITLECASE_NO_BREAK_ADJUSTMENT,
                              nullptr, word, sink, nullptr, error);
  }
}

}  // namespace ingate::expr
