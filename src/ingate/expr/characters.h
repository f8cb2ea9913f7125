// Text as characters, which to Spark are code points.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "ingate/base/characters.h"
#include "ingate/expr/rows.h"

namespace ingate::expr {

inline bool IsAscii(std::string_view text) {
  char all = 0;
  for (const char byte : text) all |= byte;
  return (all & 0x80) == 0;
}

inline int32_t CountCharacters(std::string_view text) {
  return static_cast<int32_t>(std::ranges::count_if(text, BeginsCharacter));
}

/// The first `count` characters, or as many as there are.
inline std::string_view FirstCharacters(std::string_view text, int64_t count) {
  if (count >= std::ssize(text)) return text;
  size_t size = 0;
  for (; count > 0 && size < text.size(); --count) {
    ++size;
    while (size < text.size() && !BeginsCharacter(text[size])) ++size;
  }
  return text.substr(0, size);
}

inline std::string_view LastCharacters(std::string_view text, int64_t count) {
  size_t start = text.size();
  for (; count > 0 && start > 0; --count) {
    --start;
    while (start > 0 && !BeginsCharacter(text[start])) --start;
  }
  return text.substr(start);
}

inline std::string_view SkipCharacters(std::string_view text, int64_t count) {
  return text.substr(FirstCharacters(text, count).size());
}

/// Removes the first character and returns it.
inline std::string_view TakeCharacter(std::string_view* text) {
  const std::string_view character = FirstCharacters(*text, 1);
  text->remove_prefix(character.size());
  return character;
}

/// Removes the first character and returns it as a number: U+FFFD for what is not UTF-8. The text
/// is not empty.
char32_t TakeCodePoint(std::string_view* text);
void AppendCodePoint(char32_t code_point, std::string* out);

/// As std::string_view::find, in linear time. `from` is within the text, or its end.
inline size_t FindText(std::string_view text, std::string_view part, size_t from = 0) {
  if (part.size() <= 4) return text.find(part, from);
  if (text.size() - from < part.size()) return std::string_view::npos;
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - text.data();
}

/// Unicode's full mappings, as in Java: ß becomes SS, and a final Σ becomes ς.
void AppendUpper(std::string_view text, std::string* out);
void AppendLower(std::string_view text, std::string* out);

/// Title case for the first character and each that follows a space, and lower case for the rest.
void AppendCapitalized(std::string_view text, std::string* out);

/// For a function whose result can be far longer than its arguments, before it takes the memory.
inline Status CheckTextSize(int64_t bytes) {
  return bytes <= INT32_MAX ? Status::OK() : TooMuchText();
}

}  // namespace ingate::expr
