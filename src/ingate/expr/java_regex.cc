#include "ingate/expr/java_regex.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/character_class.h"
#include "ingate/expr/characters.h"
#include "ingate/value/digits.h"

namespace ingate::expr {
namespace {

using Shape = TranslatedRegex::Shape;
using Text = std::string_view;

constexpr size_t kMaxPatternSize = 32'768;
constexpr size_t kMaxDepth = 64;

// What ends a line to Java. No anchor matches between CR and LF.
constexpr Text kBreaks = R"(\n\r\x{85}\x{2028}\x{2029})";
constexpr Text kNotWithinBreak = R"((?!(?<=\r)\n))";

// To Java 17, \b knows the letters of every script even though \w does not.
constexpr Text kWordCharacter = R"([\p{L}\p{Nd}\p{Mn}_])";

bool IsAlphanumeric(char32_t c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Rewrites \Q...\E as escapes.
std::string WithoutQuoting(Text pattern) {
  std::string plain;
  while (!pattern.empty()) {
    if (!pattern.starts_with("\\Q")) {
      const Text token = pattern.substr(0, pattern[0] == '\\' ? 2 : 1);
      plain += token;
      pattern.remove_prefix(token.size());
      continue;
    }
    Text quoted = pattern.substr(2, pattern.find("\\E", 2) - 2);
    pattern.remove_prefix(std::min(quoted.size() + 4, pattern.size()));
    while (!quoted.empty()) plain += fmt::format("\\x{{{:x}}}", uint32_t{TakeCodePoint(&quoted)});
  }
  return plain;
}

class Translator {
 public:
  explicit Translator(Text pattern)
      : pattern_(pattern), plain_(WithoutQuoting(pattern)), rest_(plain_) {}

  Result<TranslatedRegex> Run() {
    result_.literal.emplace();
    while (SkipComments(), !rest_.empty()) ARROW_RETURN_NOT_OK(AddNext());
    if (!outer_flags_.empty()) return Error("a ( is not closed. For the character, write \\(.");
    return std::move(result_);
  }

 private:
  Status Error(Text problem) const { return RegexError(pattern_, problem); }

  bool Has(char flag) const { return flags_.find(flag) != std::string::npos; }
  bool UnicodeCaseless() const { return Has('i') && (Has('u') || Has('U')); }

  bool Take(Text wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(wanted.size());
    return true;
  }

  Text TakeUntil(size_t size) {
    const Text taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void SkipComments() {
    while (Has('x') && !rest_.empty() && (IsSpace(rest_[0]) || rest_[0] == '#')) {
      TakeUntil(rest_[0] == '#' ? rest_.find_first_of("\r\n") : 1);
    }
  }

  Status Add(Text pcre, bool repeatable = true, Shape shape = Shape::kOther) {
    result_.pcre += pcre;
    result_.shape = shape;
    result_.literal.reset();
    repeatable_ = repeatable;
    return Status::OK();
  }

  // PCRE2's own flag folds case in every script, so it serves only for (?iu).
  Status AddClass(const CharacterClass& set) {
    return Add(UnicodeCaseless() ? fmt::format("(?i:{})", set.ToPcre()) : set.ToPcre(), true,
               result_.pcre.empty() ? Shape::kClass : Shape::kOther);
  }

  Status AddCharacter(char32_t c) {
    if (Has('i') || (c >= 0xD800 && c <= 0xDFFF)) {
      CharacterClass set;
      set.AddRange(c, c, true);
      return AddClass(set);
    }
    result_.pcre += fmt::format("\\x{{{:x}}}", uint32_t{c});
    result_.shape = Shape::kOther;
    if (result_.literal) AppendCodePoint(c, &*result_.literal);
    repeatable_ = true;
    return Status::OK();
  }

  Status AddNext() {
    const char32_t c = TakeCodePoint(&rest_);
    switch (c) {
      case '\\':
        return AddEscape();
      case '[': {
        ARROW_ASSIGN_OR_RAISE(const CharacterClass set, TakeClass(1));
        return AddClass(set);
      }
      case '(':
        return OpenGroup();
      case ')':
        if (outer_flags_.empty())
          return Error("a ) has no ( before it. For the character, write \\).");
        flags_ = outer_flags_.back();
        outer_flags_.pop_back();
        return Add(")");
      case '|':
        return Add("|", false);
      case '.':
        return Add(Has('s') ? "(?s:.)" : fmt::format("[^{}]", kBreaks));
      case '^':
        if (!Has('m')) return Add("(?:\\A)");
        return Add(fmt::format(R"((?:(?<![^{}])(?!\z){}))", kBreaks, kNotWithinBreak));
      case '$':
        return AddLineEnd(Has('m'));
      case '*':
      case '+':
      case '?':
      case '{':
        return AddQuantifier(static_cast<char>(c));
      default:
        return AddCharacter(c);
    }
  }

  Status AddLineEnd(bool any_line) {
    if (any_line) return Add(fmt::format("(?:(?![^{}]){})", kBreaks, kNotWithinBreak));
    return Add(fmt::format(R"((?:\z|(?=(?:\r\n|[{}])\z){}))", kBreaks, kNotWithinBreak));
  }

  Status AddQuantifier(char first) {
    std::string quantifier(1, first);
    if (first == '{') {
      const Text counts = TakeUntil(rest_.find_first_not_of("0123456789,"));
      if (counts.empty() || counts[0] == ',' || std::ranges::count(counts, ',') > 1 || !Take("}")) {
        return Error("a { begins no count such as {2,4}. For the character, write \\{.");
      }
      quantifier.append(counts).push_back('}');
    }
    if (!repeatable_) {
      return Error(
          fmt::format("{0} has nothing to repeat. For the character, write \\{0}.", first));
    }
    if (rest_.starts_with('?') || rest_.starts_with('+')) quantifier += TakeUntil(1);
    const bool run = result_.shape == Shape::kClass && quantifier == "+";
    return Add(quantifier, false, run ? Shape::kRunOfClass : Shape::kOther);
  }

  Result<Text> TakeGroupName() {
    const Text name = TakeUntil(std::ranges::find_if_not(rest_, IsAlphanumeric) - rest_.begin());
    if (name.empty() || IsDigit(name[0]) || !Take(">")) {
      return Error("a group's name is a letter, and then letters and digits, between < and >.");
    }
    return name;
  }

  Status OpenGroup() {
    if (outer_flags_.size() == kMaxDepth) return Error("its groups nest too deep. Flatten them.");
    outer_flags_.push_back(flags_);
    for (const Text kind : {"?:", "?=", "?!", "?<=", "?<!", "?>"}) {
      if (Take(kind)) return Add(fmt::format("({}", kind), false);
    }
    Text name;
    if (Take("?<")) {
      ARROW_ASSIGN_OR_RAISE(name, TakeGroupName());
      if (std::ranges::count(result_.group_names, name) > 0) {
        return Error(fmt::format("two groups are named {}. Rename one.", name));
      }
    } else if (Take("?")) {
      return SetFlags();
    }
    result_.group_names.emplace_back(name);
    return Add("(", false);
  }

  Status SetFlags() {
    flags_ += TakeUntil(rest_.find_first_not_of("imsuxU"));
    if (Take("-")) {
      for (const char flag : TakeUntil(rest_.find_first_not_of("imsuxU"))) std::erase(flags_, flag);
    }
    if (Take(":")) return Add("(?:", false);
    if (!Take(")")) {
      return Error(
          "(? is followed by neither a kind of group nor the flags i, m, s, u, x and U. "
          "A named group is (?<name>...).");
    }
    outer_flags_.pop_back();
    return Add("", false);
  }

  Status AddEscape() {
    if (Take("A")) return Add("(?:\\A)");
    if (Take("z")) return Add("(?:\\z)");
    if (Take("Z")) return AddLineEnd(false);
    if (Take("R")) return Add(R"((?:\r\n|\v))");
    if (Take("b")) return Add(fmt::format("(?(?<={0})(?!{0})|(?={0}))", kWordCharacter));
    if (Take("B")) return Add(fmt::format("(?(?<={0})(?={0})|(?!{0}))", kWordCharacter));
    const std::vector<std::string>& names = result_.group_names;
    size_t group = 0;
    if (Take("k<")) {
      ARROW_ASSIGN_OR_RAISE(const Text name, TakeGroupName());
      group = std::ranges::find(names, name) - names.begin() + 1;
      if (group > names.size()) return Error(fmt::format("no group is named {}.", name));
    } else if (!rest_.starts_with('0')) {
      group = TakeGroupNumber(&rest_, names.size());
    }
    if (group > 0) return Add(fmt::format("(?{}:\\g{{{}}})", Has('i') ? "i" : "", group));

    ARROW_ASSIGN_OR_RAISE(const std::optional<CharacterClass> set, TakeEscapedClass());
    if (set) return AddClass(*set);
    ARROW_ASSIGN_OR_RAISE(const char32_t c, TakeEscapedCharacter());
    return AddCharacter(c);
  }

  // This and the next begin after the backslash.
  Result<std::optional<CharacterClass>> TakeEscapedClass() {
    if (rest_.empty()) return Error("it ends in a backslash. For the character, write two.");
    const char letter = rest_[0];
    if (!Take("p") && !Take("P")) {
      std::optional<CharacterClass> set = CharacterClass::Shorthand(letter, Has('U'));
      if (set) rest_.remove_prefix(1);
      return set;
    }
    const bool braces = Take("{");
    const Text name = TakeUntil(braces ? rest_.find('}') : 1);
    const std::optional<CharacterClass> set = CharacterClass::Named(name, Has('U'), Has('i'));
    if (!set || (braces && !Take("}"))) {
      return Error(
          fmt::format("{} is not a supported class of characters. Some are \\p{{Alpha}}, "
                      "\\p{{Lu}}, \\p{{IsLatin}} and \\p{{InGreek}}.",
                      Quoted(name)));
    }
    return letter == 'p' ? *set : set->Negated();
  }

  Result<char32_t> TakeCode(size_t digits, int base) {
    const Text text = TakeUntil(digits);
    uint32_t code = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), code, base);
    if (error == std::errc() && end == text.data() + digits && code <= 0x10FFFF) return code;
    return Error("a character's code is written as \\x41, \\x{41}, \\u0041 or \\0101.");
  }

  Result<char32_t> TakeEscapedCharacter() {
    const char32_t c = TakeCodePoint(&rest_);
    if (!IsAlphanumeric(c)) return c;
    if (const size_t found = Text("tnrfae").find(static_cast<char>(c)); found != Text::npos) {
      return U"\t\n\r\f\a\x1B"[found];
    }
    if (c == 'c' && !rest_.empty()) return TakeCodePoint(&rest_) ^ 64;
    if (c == '0') {
      const Text digits = rest_.substr(0, !rest_.empty() && rest_[0] <= '3' ? 3 : 2);
      return TakeCode(std::min(digits.find_first_not_of("01234567"), digits.size()), 8);
    }
    if (c == 'x') {
      const bool braces = rest_.find('}') != Text::npos && Take("{");
      Result<char32_t> code = TakeCode(braces ? rest_.find('}') : 2, 16);
      if (braces) Take("}");
      return code;
    }
    if (c != 'u') {
      return Error(fmt::format("\\{} is not a supported escape here.", static_cast<char>(c)));
    }
    ARROW_ASSIGN_OR_RAISE(const char32_t high, TakeCode(4, 16));
    const Text after_high = rest_;
    if (high >> 10 == 0xD800 >> 10 && Take("\\u")) {
      ARROW_ASSIGN_OR_RAISE(const char32_t low, TakeCode(4, 16));
      if (low >> 10 == 0xDC00 >> 10) return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
    }
    rest_ = after_high;
    return high;
  }

  // Begins after the [.
  Result<CharacterClass> TakeClass(size_t depth) {
    if (depth > kMaxDepth) return Error("its brackets nest too deep. Flatten them.");
    const bool negated = Take("^");
    std::vector<CharacterClass> operands(1);
    for (bool first = true; SkipComments(), first || !Take("]"); first = false) {
      if (rest_.empty()) return Error("a [ is not closed. For the character, write \\[.");
      if (Take("&&")) {
        operands.emplace_back();
      } else if (Take("[")) {
        ARROW_ASSIGN_OR_RAISE(const CharacterClass inner, TakeClass(depth + 1));
        operands.back().Add(inner);
      } else {
        ARROW_RETURN_NOT_OK(TakeClassItem(&operands.back()));
      }
    }
    CharacterClass set;
    for (const CharacterClass& operand : operands) {
      if (!operand.empty()) set = set.empty() ? operand : set.Intersected(operand);
    }
    return negated ? set.Negated() : set;
  }

  Status TakeClassItem(CharacterClass* set) {
    const auto take_character = [&](bool escaped) -> Result<char32_t> {
      return escaped && !rest_.empty() ? TakeEscapedCharacter() : TakeCodePoint(&rest_);
    };
    const bool escaped = Take("\\");
    if (escaped) {
      ARROW_ASSIGN_OR_RAISE(const std::optional<CharacterClass> named, TakeEscapedClass());
      if (named) {
        set->Add(*named);
        return Status::OK();
      }
    }
    ARROW_ASSIGN_OR_RAISE(const char32_t first, take_character(escaped));
    char32_t last = first;
    if (rest_.size() > 2 && rest_[1] != ']' && rest_[1] != '[' && Take("-")) {
      ARROW_ASSIGN_OR_RAISE(last, take_character(Take("\\")));
      if (last < first) return Error("a range runs backwards. For a hyphen, write \\-.");
    }
    set->AddRange(first, last, Has('i'));
    return Status::OK();
  }

  Text pattern_;
  std::string plain_;
  Text rest_;
  std::string flags_;
  std::vector<std::string> outer_flags_;  // For each open group, the flags that its end restores.
  bool repeatable_ = false;
  TranslatedRegex result_;
};

}  // namespace

Result<TranslatedRegex> TranslateRegex(Text pattern) {
  if (pattern.size() > kMaxPatternSize) {
    return RegexError(pattern,
                      fmt::format("it is longer than {} bytes. Shorten it.", kMaxPatternSize));
  }
  return Translator(pattern).Run();
}

size_t TakeGroupNumber(Text* text, size_t group_count) {
  size_t group = 0;
  for (bool first = true; !text->empty() && IsDigit(text->front()); first = false) {
    const size_t longer = (group * 10) + (text->front() - '0');
    if (!first && longer > group_count) break;
    group = longer;
    text->remove_prefix(1);
  }
  return group;
}

Status RegexError(Text pattern, Text problem) {
  return UsageError(
      "INVALID_PARAMETER_VALUE.PATTERN",
      fmt::format("Cannot use the regular expression {}: {}", Quoted(pattern), problem));
}

}  // namespace ingate::expr
