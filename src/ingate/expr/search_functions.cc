// Functions that look for plain text in text.

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "ingate/base/text.h"
#include "ingate/expr/characters.h"
#include "ingate/expr/compiled.h"
#include "ingate/expr/rows.h"

namespace ingate::expr {
namespace {

using Text = std::string_view;

bool Contains(Text text, Text part) { return FindText(text, part) != Text::npos; }
bool StartsWith(Text text, Text part) { return text.starts_with(part); }
bool EndsWith(Text text, Text part) { return text.ends_with(part); }

template <bool (*kTest)(Text, Text)>
Result<Bound> BindTest(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString | kBinary}));
  return RowWise(call, arrow::boolean(), [](Text text, Text part) { return kTest(text, part); });
}

// Positions count from 1, and 0 is none.
int32_t Locate(Text text, Text part, int32_t from) {
  if (from < 1) return 0;
  if (part.empty()) return 1;
  const size_t found = FindText(text, part, FirstCharacters(text, from - 1).size());
  return found == Text::npos ? 0 : CountCharacters(text.substr(0, found)) + 1;
}

Result<Bound> BindInstr(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  return RowWise(call, arrow::int32(), [](Text text, Text part) { return Locate(text, part, 1); });
}

Result<Bound> BindLocate(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString, kString, kInt}));
  const auto locate = [](std::optional<Text> part, std::optional<Text> text,
                         std::optional<int32_t> from) -> std::optional<int32_t> {
    if (!from) return 0;
    if (!part || !text) return std::nullopt;
    return Locate(*text, *part, *from);
  };
  return RowWise(call, arrow::int32(), locate, call.args[0].nullable || call.args[1].nullable);
}

// Unlike in split_part, delimiters may overlap.
Text SubstringIndex(Text text, Text delimiter, int32_t count) {
  if (delimiter.empty() || count == 0) return "";
  if (count > 0) {
    size_t found = FindText(text, delimiter);
    while (--count > 0 && found != Text::npos) found = FindText(text, delimiter, found + 1);
    return text.substr(0, found);
  }
  size_t found = text.rfind(delimiter);
  while (++count < 0 && found != Text::npos) {
    found = found == 0 ? Text::npos : text.rfind(delimiter, found - 1);
  }
  return found == Text::npos ? text : text.substr(found + delimiter.size());
}

Result<Bound> BindSubstringIndex(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString, kString, kInt}));
  return RowWise(call, arrow::utf8(), [](Text text, Text delimiter, int32_t count) {
    return SubstringIndex(text, delimiter, count);
  });
}

// Removes what comes before the next delimiter, and that too. False if there is none.
bool TakePart(Text* text, Text delimiter, Text* part) {
  const size_t found = delimiter.empty() ? Text::npos : FindText(*text, delimiter);
  *part = text->substr(0, found);
  if (found == Text::npos) return false;
  text->remove_prefix(found + delimiter.size());
  return true;
}

Result<Bound> BindSplitPart(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString, kString, kInt}));
  const auto split = [](Text text, Text delimiter, int32_t number) -> Result<Text> {
    if (number == 0) {
      return Refusal("INVALID_INDEX_OF_ZERO",
                     "split_part has no part 0. The first is 1, and the last is -1.");
    }
    Text part;
    if (number < 0) {
      for (Text rest = text; TakePart(&rest, delimiter, &part);) ++number;
      number += 2;
    }
    while (number > 1 && TakePart(&text, delimiter, &part)) --number;
    if (number != 1) return Text();
    TakePart(&text, delimiter, &part);
    return part;
  };
  return RowWise(call, arrow::utf8(), split, true);
}

Result<Bound> BindReplace(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  if (call.size() == 2) call.args.push_back(ConstantOf(""));
  return RowWise(call, arrow::utf8(), [](Text text, Text from, Text to, std::string* out) {
    Text part;
    while (TakePart(&text, from, &part)) {
      ARROW_RETURN_NOT_OK(CheckTextSize(std::ssize(out->append(part).append(to))));
    }
    *out += part;
    return Status::OK();
  });
}

std::string ShowReplace(std::span<const std::string> args) {
  return fmt::format("replace({}{})", fmt::join(args, ", "), args.size() == 2 ? ", " : "");
}

// For each character to translate, its place among them.
class Alphabet {
 public:
  explicit Alphabet(Text characters) {
    ascii_.fill(-1);
    for (int32_t place = 0; !characters.empty(); ++place) {
      const Text character = TakeCharacter(&characters);
      if (PlaceOf(character) >= 0) continue;
      (IsAscii(character) ? ascii_[character[0]] : others_[std::string(character)]) = place;
    }
  }

  int32_t PlaceOf(Text character) const {
    if (IsAscii(character)) return ascii_[character[0]];
    const auto found = others_.find(character);
    return found == others_.end() ? -1 : found->second;
  }

 private:
  std::array<int32_t, 128> ascii_{};
  std::map<std::string, int32_t, std::less<>> others_;
};

Result<Bound> BindTranslate(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  ARROW_ASSIGN_OR_RAISE(
      auto alphabets, Compiled<Alphabet>::From(call, 1, [](Text from) { return Alphabet(from); }));
  return RowWise(call, arrow::utf8(),
                 [alphabets](Text text, Text from, Text to, std::string* out) mutable {
                   ARROW_ASSIGN_OR_RAISE(const Alphabet* alphabet, alphabets.For(from));
                   while (!text.empty()) {
                     const Text character = TakeCharacter(&text);
                     const int32_t place = alphabet->PlaceOf(character);
                     *out += place < 0 ? character : FirstCharacters(SkipCharacters(to, place), 1);
                   }
                   return Status::OK();
                 });
}

class EditDistance {
 public:
  Result<int32_t> operator()(Text left, Text right) {
    if (std::ssize(left) * std::ssize(right) > kMaxCells) {
      return Refusal("EXCEED_LIMIT_LENGTH",
                     fmt::format("levenshtein would take too long on texts of {} and {} bytes. "
                                 "Shorten them with substring.",
                                 WithCommas(std::ssize(left)), WithCommas(std::ssize(right))));
    }
    right_.clear();
    while (!right.empty()) right_.push_back(TakeCodePoint(&right));
    costs_.resize(right_.size() + 1);
    std::iota(costs_.begin(), costs_.end(), 0);
    while (!left.empty()) {
      const char32_t character = TakeCodePoint(&left);
      int32_t diagonal = costs_[0]++;
      for (size_t i = 0; i < right_.size(); ++i) {
        const int32_t replacing = diagonal + (character == right_[i] ? 0 : 1);
        diagonal = costs_[i + 1];
        costs_[i + 1] = std::min({replacing, diagonal + 1, costs_[i] + 1});
      }
    }
    return costs_.back();
  }

 private:
  static constexpr int64_t kMaxCells = int64_t{1} << 30;

  std::vector<char32_t> right_;
  std::vector<int32_t> costs_;
};

Result<Bound> BindLevenshtein(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString, kString, kInt}));
  if (call.size() == 2) call.args.push_back(ConstantOf(INT32_MAX));
  return RowWise(call, arrow::int32(),
                 [distance = EditDistance()](Text left, Text right,
                                             int32_t threshold) mutable -> Result<int32_t> {
                   ARROW_ASSIGN_OR_RAISE(const int32_t edits, distance(left, right));
                   return edits > threshold ? -1 : edits;
                 });
}

constexpr Function kFunctions[] = {
    {"contains(left, right)", BindTest<Contains>},
    {"startswith(str, prefix)", BindTest<StartsWith>},
    {"endswith(str, suffix)", BindTest<EndsWith>},
    {"instr(str, $substr)", BindInstr},
    {"locate($substr, str, pos=1)", BindLocate},
    {"position(substr, str, start=1)", BindLocate},
    {"substring_index(str, $delim, count)", BindSubstringIndex},
    {"split_part(src, delimiter, partNum)", BindSplitPart},
    {.signature = "replace(src, search, replace?)", .bind = BindReplace, .show = ShowReplace},
    {"translate(srcCol, $matching, $replace)", BindTranslate},
    {"levenshtein(left, right, threshold?)", BindLevenshtein},
};

}  // namespace

Family SearchFunctions() { return kFunctions; }

}  // namespace ingate::expr
