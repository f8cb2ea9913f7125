#include "ingate/base/text.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <numeric>
#include <vector>

#include <fmt/core.h>
#include <utf8proc.h>

#include "ingate/base/characters.h"

namespace ingate {
namespace {

constexpr size_t kQuotedCharacters = 60;

char Lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

bool IsAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }

const utf8proc_uint8_t* Bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// The length of the character at the front of `text`, or 0 if the bytes there are invalid.
size_t NextCharacter(std::string_view text, int32_t* code_point) {
  const auto length = utf8proc_iterate(Bytes(text), std::ssize(text), code_point);
  return length > 0 ? static_cast<size_t>(length) : 0;
}

void AppendByteEscape(char byte, std::string* out) {
  fmt::format_to(std::back_inserter(*out), "\\x{:02X}", static_cast<unsigned char>(byte));
}

// C1 controls, line separators and the marks that reorder the text around them.
bool DisturbsTerminal(int32_t c) {
  return (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char from : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = diagonal + (Lower(from) == Lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string AsciiLower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), Lower);
  return lower;
}

bool AsciiEqualsIgnoreCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, Lower, Lower);
}

std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view FirstBytes(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  size_t size = max_bytes;
  while (size > 0 && max_bytes - size < 3 && !BeginsCharacter(text[size])) --size;
  return text.substr(0, size);
}

std::string FoldCase(std::string_view text) {
  if (std::ranges::all_of(text, IsAscii)) return AsciiLower(text);
  utf8proc_uint8_t* folded = nullptr;
  const auto length =
      utf8proc_map(Bytes(text), std::ssize(text), &folded,
                   static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, &std::free);
  if (length < 0) return std::string(text);
  return {reinterpret_cast<const char*>(folded), static_cast<size_t>(length)};
}

std::string NameKey(std::string_view name) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  std::string folded = FoldCase(name);
  for (size_t at = 0; (at = folded.find(kNoBreakSpace, at)) != std::string::npos;) {
    folded.replace(at, kNoBreakSpace.size(), 1, ' ');
  }
  std::string key;
  for (const char c : Trim(folded)) {
    if (c != '_' && !IsSpace(c)) {
      key += c;
    } else if (!key.ends_with('_')) {
      key += '_';
    }
  }
  return key;
}

std::string DidYouMean(std::string_view typed, std::span<const std::string_view> names) {
  std::string_view nearest;
  size_t best = std::max<size_t>(2, typed.size() / 2) + 1;
  for (const std::string_view name : names) {
    const size_t distance = EditDistance(typed, name);
    if (distance < best) {
      best = distance;
      nearest = name;
    }
  }
  return nearest.empty() ? "" : fmt::format(" Did you mean {}?", nearest);
}

void AppendAsUtf8(std::string_view bytes, std::string* out) {
  size_t valid = 0;
  while (valid < bytes.size()) {
    int32_t code_point = 0;
    const size_t length =
        IsAscii(bytes[valid]) ? 1 : NextCharacter(bytes.substr(valid), &code_point);
    valid += length;
    if (length > 0) continue;
    out->append(bytes.substr(0, valid));
    AppendByteEscape(bytes[valid], out);
    bytes.remove_prefix(valid + 1);
    valid = 0;
  }
  out->append(bytes);
}

std::string AsUtf8(std::string_view bytes) {
  std::string text;
  AppendAsUtf8(bytes, &text);
  return text;
}

void AppendJsonString(std::string_view text, std::string* out) {
  const auto needs_escape = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
  *out += '"';
  for (;;) {
    const auto* special = std::ranges::find_if(text, needs_escape);
    out->append(text.begin(), special);
    if (special == text.end()) break;
    if (*special == '"' || *special == '\\') {
      *out += {'\\', *special};
    } else if (*special >= '\b' && *special <= '\r' && *special != '\v') {
      *out += {'\\', "btn.fr"[*special - '\b']};
    } else {
      fmt::format_to(std::back_inserter(*out), "\\u{:04X}", static_cast<int>(*special));
    }
    text = {special + 1, text.end()};
  }
  *out += '"';
}

std::string Printable(std::string_view text, size_t max_characters) {
  std::string out;
  for (size_t shown = 0; !text.empty(); ++shown) {
    if (shown == max_characters) return out + "...";
    int32_t c = static_cast<unsigned char>(text[0]);
    const size_t length = IsAscii(text[0]) ? 1 : NextCharacter(text, &c);
    if (length == 1 && (c == '\n' || c == '\r' || c == '\t')) {
      out += {'\\', "tn..r"[c - '\t']};
    } else if (length == 0 || c < ' ') {
      AppendByteEscape(text[0], &out);
    } else if (DisturbsTerminal(c)) {
      out += fmt::format("\\u{:04X}", c);
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return out;
}

std::string Quoted(std::string_view text) { return '"' + Printable(text, kQuotedCharacters) + '"'; }

std::string WithCommas(int64_t number) {
  std::string digits = std::to_string(number);
  for (auto at = std::ssize(digits) - 3; at > (number < 0 ? 1 : 0); at -= 3) {
    digits.insert(digits.begin() + at, ',');
  }
  return digits;
}

std::string Counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", WithCommas(count), noun, count == 1 ? "" : "s");
}

std::string Listed(std::span<const std::string> items, size_t most) {
  std::string list;
  for (size_t i = 0; i < std::min(items.size(), most); ++i) {
    if (i > 0) list += ", ";
    list += items[i];
  }
  if (items.size() > most) list += fmt::format(" and {} more", items.size() - most);
  return list;
}

}  // namespace ingate
