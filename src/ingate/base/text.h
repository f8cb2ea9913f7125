// Comparing names, and showing users' text to people.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace ingate {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

inline bool IsSpace(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

/// Lowers ASCII letters only.
std::string AsciiLower(std::string_view text);
bool AsciiEqualsIgnoreCase(std::string_view a, std::string_view b);

/// Removes spaces, tabs and line breaks at both ends.
std::string_view Trim(std::string_view text);

/// At most `max_bytes` from the front of UTF-8 text, without cutting a character.
std::string_view FirstBytes(std::string_view text, size_t max_bytes);

/// Folds letter case in every script and composes accents. Invalid UTF-8 is returned as it is.
std::string FoldCase(std::string_view text);

/// What two spellings of a column's name share: letter case is folded, and spaces and underscores
/// are alike.
std::string NameKey(std::string_view name);

/// " Did you mean X?" for the name nearest to `typed`, or "" if none is near.
std::string DidYouMean(std::string_view typed, std::span<const std::string_view> names);

/// Appends `bytes` as valid UTF-8: each invalid byte is spelled \xNN.
void AppendAsUtf8(std::string_view bytes, std::string* out);
std::string AsUtf8(std::string_view bytes);

/// Appends `text` as a JSON string, with its quotes.
void AppendJsonString(std::string_view text, std::string* out);

/// One line that is safe on a terminal: invalid bytes, control and direction characters are
/// spelled out, and text past `max_characters` becomes "...".
std::string Printable(std::string_view text, size_t max_characters = SIZE_MAX);

/// A value as messages show it: printable, cut short, in double quotes.
std::string Quoted(std::string_view text);

/// "1,234,567".
std::string WithCommas(int64_t number);

/// "1 record", "1,200 records".
std::string Counted(int64_t count, std::string_view noun);

/// "a, b, c", or "a, b and 7 more" past `most` items.
std::string Listed(std::span<const std::string> items, size_t most = 8);

}  // namespace ingate
