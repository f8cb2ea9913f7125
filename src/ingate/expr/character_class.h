// The sets of characters in a Java regular expression, in PCRE2's words.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ingate::expr {

/// PCRE2's brackets neither nest nor intersect, so what they cannot hold is said with lookaheads.
class CharacterClass {
 public:
  /// For \p{name}. `unicode` is Java's flag U; under `caseless`, a case stands for all cases.
  static std::optional<CharacterClass> Named(std::string_view name, bool unicode, bool caseless);

  /// For \d, \s, \w, \h, \v and their capitals.
  static std::optional<CharacterClass> Shorthand(char32_t letter, bool unicode);

  /// With `ascii_caseless`, the other case of each ASCII letter too.
  void AddRange(char32_t first, char32_t last, bool ascii_caseless);
  void Add(const CharacterClass& other);
  CharacterClass Negated() const;
  CharacterClass Intersected(const CharacterClass& other) const;

  bool empty() const { return items_.empty() && others_.empty(); }

  /// One atom, which matches one character.
  std::string ToPcre() const;

 private:
  static CharacterClass OfItems(std::string_view items);
  static CharacterClass OfAtom(std::string atom);

  std::string items_;                // What goes between brackets.
  std::vector<std::string> others_;  // Further alternatives, each an atom.
};

}  // namespace ingate::expr
