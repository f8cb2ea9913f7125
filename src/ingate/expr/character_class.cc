#include "ingate/expr/character_class.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <unicode/uchar.h>

#include "ingate/base/text.h"

namespace ingate::expr {
namespace {

struct Property {
  std::string_view posix;
  std::string_view binary;  // Its name after Is.
  std::string_view ascii;
  std::string_view unicode;  // Empty if PCRE2 has no way to say it.
};

constexpr std::string_view kCased = R"(\p{Lowercase}\p{Uppercase}\p{Lt})";
constexpr std::string_view kUnicodeWord = R"(\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control})";

constexpr auto kProperties = std::to_array<Property>({
    {"Lower", "Lowercase", "a-z", R"(\p{Lowercase})"},
    {"Upper", "Uppercase", "A-Z", R"(\p{Uppercase})"},
    {"Alpha", "Alphabetic", "a-zA-Z", R"(\p{Alphabetic})"},
    {"Digit", "Digit", "0-9", R"(\p{Nd})"},
    {"Alnum", "Alnum", "a-zA-Z0-9", R"(\p{Alphabetic}\p{Nd})"},
    {"Punct", "Punctuation", "[:punct:]", R"(\p{P})"},
    {"Space", "White_Space", R"(\s)", R"(\p{White_Space})"},
    {"Space", "WhiteSpace", R"(\s)", R"(\p{White_Space})"},
    {"Blank", "Blank", R"( \t)", R"(\p{Zs}\t)"},
    {"Cntrl", "Control", "[:cntrl:]", R"(\p{Cc})"},
    {"ASCII", "ASCII", "[:ascii:]", "[:ascii:]"},
    {"XDigit", "Hex_Digit", "[:xdigit:]", R"(\p{Nd}\p{Hex_Digit})"},
    {"Graph", "Graph", "!-~", ""},
    {"Print", "Print", " -~", ""},
    {"", "Letter", "", R"(\p{L})"},
    {"", "Ideographic", "", R"(\p{Ideographic})"},
});

// The items for a general category such as Lu, or none.
std::string CategoryItems(std::string_view name, bool caseless) {
  const std::string text(name);
  const int32_t mask = u_getPropertyValueEnum(UCHAR_GENERAL_CATEGORY_MASK, text.c_str());
  if (mask == UCHAR_INVALID_CODE) return "";
  if (text != u_getPropertyValueName(UCHAR_GENERAL_CATEGORY_MASK, mask, U_SHORT_PROPERTY_NAME)) {
    return "";
  }
  const bool cased = name == "LC" || (caseless && (name == "Lu" || name == "Ll" || name == "Lt"));
  return fmt::format(R"(\p{{{}}})", cased ? "L&" : name);
}

std::string ScriptItems(std::string_view name) {
  const int32_t script = u_getPropertyValueEnum(UCHAR_SCRIPT, std::string(name).c_str());
  if (script == UCHAR_INVALID_CODE) return "";
  return fmt::format(R"(\p{{sc:{}}})",
                     u_getPropertyValueName(UCHAR_SCRIPT, script, U_LONG_PROPERTY_NAME));
}

std::string BlockItems(std::string_view name) {
  const int32_t block = u_getPropertyValueEnum(UCHAR_BLOCK, std::string(name).c_str());
  if (block <= UBLOCK_NO_BLOCK) return "";
  constexpr UChar32 kStep = 16;  // Every block begins and ends at a multiple of it.
  UChar32 first = 0;
  while (first < UCHAR_MAX_VALUE && ublock_getCode(first) != block) first += kStep;
  UChar32 end = first;
  while (ublock_getCode(end) == block) end += kStep;
  return fmt::format(R"(\x{{{:x}}}-\x{{{:x}}})", first, end - 1);
}

std::string NamedItems(std::string_view name, bool unicode, bool caseless) {
  if (const size_t equals = name.find('='); equals != std::string_view::npos) {
    const std::string key = AsciiLower(name.substr(0, equals));
    name.remove_prefix(equals + 1);
    if (key == "sc" || key == "script") return ScriptItems(name);
    if (key == "blk" || key == "block") return BlockItems(name);
    return key == "gc" || key == "general_category" ? CategoryItems(name, caseless) : "";
  }
  if (name.starts_with("In")) return BlockItems(name.substr(2));
  const bool is = name.starts_with("Is");
  if (is) name.remove_prefix(2);
  for (const Property& property : kProperties) {
    const bool named = is ? AsciiEqualsIgnoreCase(name, property.binary) ||
                                AsciiEqualsIgnoreCase(name, property.posix)
                          : name == property.posix;
    if (!named || name.empty()) continue;
    if (caseless && (property.posix == "Lower" || property.posix == "Upper")) {
      return std::string(is || unicode ? kCased : "a-zA-Z");
    }
    return std::string(is || unicode ? property.unicode : property.ascii);
  }
  const std::string category = CategoryItems(name, caseless);
  return category.empty() && is ? ScriptItems(name) : category;
}

}  // namespace

CharacterClass CharacterClass::OfItems(std::string_view items) {
  CharacterClass made;
  made.items_ = items;
  return made;
}

CharacterClass CharacterClass::OfAtom(std::string atom) {
  CharacterClass made;
  made.others_.push_back(std::move(atom));
  return made;
}

std::optional<CharacterClass> CharacterClass::Named(std::string_view name, bool unicode,
                                                    bool caseless) {
  const std::string items = NamedItems(name, unicode, caseless);
  if (items.empty()) return std::nullopt;
  return OfItems(items);
}

std::optional<CharacterClass> CharacterClass::Shorthand(char32_t letter, bool unicode) {
  if (std::u32string_view(U"dswhvDSWHV").find(letter) == std::u32string_view::npos) {
    return std::nullopt;
  }
  const char32_t small = letter | 0x20;
  if (small == 'h' || small == 'v' || !unicode) {
    return OfItems(std::string{'\\', static_cast<char>(letter)});
  }
  const CharacterClass set =
      small == 'w' ? OfItems(kUnicodeWord) : *Named(small == 'd' ? "Digit" : "Space", true, false);
  return letter == small ? set : set.Negated();
}

void CharacterClass::AddRange(char32_t first, char32_t last, bool ascii_caseless) {
  const auto add = [&](uint32_t from, uint32_t to) {
    if (from <= to) items_ += fmt::format(R"(\x{{{:x}}}-\x{{{:x}}})", from, to);
  };
  // UTF-8 has no surrogates, and PCRE2 refuses to hear of them.
  add(first, std::min<char32_t>(last, 0xD7FF));
  add(std::max<char32_t>(first, 0xE000), last);
  if (!ascii_caseless) return;
  for (const char32_t a : {U'a', U'A'}) {
    const char32_t from = std::max(first, a);
    const char32_t to = std::min<char32_t>(last, a + 25);
    if (from <= to) add(from ^ 0x20, to ^ 0x20);
  }
}

void CharacterClass::Add(const CharacterClass& other) {
  items_ += other.items_;
  others_.insert(others_.end(), other.others_.begin(), other.others_.end());
}

CharacterClass CharacterClass::Negated() const {
  if (others_.empty() && !items_.empty()) return OfAtom(fmt::format("[^{}]", items_));
  return OfAtom(fmt::format("(?:(?!{})(?s:.))", ToPcre()));
}

CharacterClass CharacterClass::Intersected(const CharacterClass& other) const {
  return OfAtom(fmt::format("(?:(?={}){})", ToPcre(), other.ToPcre()));
}

std::string CharacterClass::ToPcre() const {
  std::vector<std::string> atoms = others_;
  if (!items_.empty()) atoms.push_back(fmt::format("[{}]", items_));
  if (atoms.empty()) return "(?!)";
  return atoms.size() == 1 ? atoms[0] : fmt::format("(?>{})", fmt::join(atoms, "|"));
}

}  // namespace ingate::expr
