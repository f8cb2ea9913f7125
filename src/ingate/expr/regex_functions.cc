// LIKE, and the functions of regular expressions.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "ingate/base/text.h"
#include "ingate/expr/characters.h"
#include "ingate/expr/compiled.h"
#include "ingate/expr/java_regex.h"
#include "ingate/expr/like_pattern.h"
#include "ingate/expr/lists.h"
#include "ingate/expr/regex.h"
#include "ingate/expr/rows.h"

namespace ingate::expr {
namespace {

using Text = std::string_view;

Result<Bound> BindLike(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  std::string escape = "\\";
  if (call.size() == 3) {
    ARROW_ASSIGN_OR_RAISE(const std::optional<std::string> given, call.ConstantText(2));
    escape = given.value_or("");
    if (CountCharacters(escape) != 1) {
      return UsageError(
          "INVALID_ESCAPE_CHAR",
          fmt::format("LIKE cannot escape with {}. Give one character.", Quoted(escape)));
    }
  }
  ARROW_ASSIGN_OR_RAISE(auto patterns, Compiled<LikePattern>::From(call, 1, [escape](Text pattern) {
                          return LikePattern::Compile(pattern, escape);
                        }));
  return RowWise(call, arrow::boolean(),
                 [patterns](Text text, Text pattern) mutable -> Result<bool> {
                   ARROW_ASSIGN_OR_RAISE(const LikePattern* like, patterns.For(pattern));
                   return like->Matches(text);
                 });
}

Result<Bound> BindIlike(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  for (Bound& arg : std::span(call.args).first(2)) {
    ARROW_ASSIGN_OR_RAISE(arg, call.Invoke("lower", {std::move(arg)}));
  }
  return BindLike(call);
}

std::string ShowLike(std::span<const std::string> args) {
  std::string shown = fmt::format("{} LIKE {}", args[0], args[1]);
  return args.size() < 3 || args[2] == "\\" ? shown : fmt::format("{} ESCAPE '{}'", shown, args[2]);
}

std::string ShowIlike(std::span<const std::string> args) {
  return fmt::format("ilike({}, {})", args[0], args[1]);
}

// The pattern is always the second argument.
class Searches {
 public:
  static Result<Searches> Bind(Call& call, std::initializer_list<Parameter> parameters) {
    ARROW_RETURN_NOT_OK(call.Expect(parameters));
    Searches searches;
    ARROW_ASSIGN_OR_RAISE(searches.regexes_, Compiled<Regex>::From(call, 1, Regex::Compile));
    return searches;
  }

  Result<Regex*> Begin(Text text, Text pattern) {
    ARROW_ASSIGN_OR_RAISE(Regex * regex, regexes_.For(pattern));
    regex->Reset(text);
    return regex;
  }

  // `visit` gets the regex at each match, and returns a Status.
  template <typename Visit>
  Status ForEachMatch(Text text, Text pattern, Visit visit) {
    ARROW_ASSIGN_OR_RAISE(Regex * regex, Begin(text, pattern));
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const bool found, regex->Find());
      if (!found) return Status::OK();
      ARROW_RETURN_NOT_OK(visit(*regex));
    }
  }

  // Null if there is none.
  Result<const Regex*> FirstMatch(Text text, Text pattern) {
    ARROW_ASSIGN_OR_RAISE(Regex * regex, Begin(text, pattern));
    ARROW_ASSIGN_OR_RAISE(const bool found, regex->Find());
    return found ? regex : nullptr;
  }

 private:
  Compiled<Regex> regexes_;
};

Result<Bound> BindRlike(Call& call) {
  ARROW_ASSIGN_OR_RAISE(Searches searches, Searches::Bind(call, {kString}));
  return RowWise(call, arrow::boolean(),
                 [searches](Text text, Text pattern) mutable -> Result<bool> {
                   ARROW_ASSIGN_OR_RAISE(const Regex* match, searches.FirstMatch(text, pattern));
                   return match != nullptr;
                 });
}

Result<Text> GroupOf(const Regex& match, int32_t index) {
  const size_t count = match.group_names().size();
  if (static_cast<size_t>(index) <= count) return match.Group(index);
  return UsageError("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX",
                    fmt::format("The regular expression {} has no group {}. Give a number from 0, "
                                "the whole match, to {}.",
                                Quoted(match.pattern()), index, count));
}

Result<Bound> BindExtract(Call& call) {
  ARROW_ASSIGN_OR_RAISE(Searches searches, Searches::Bind(call, {kString, kString, kInt}));
  return RowWise(call, arrow::utf8(),
                 [searches](Text text, Text pattern, int32_t group) mutable -> Result<Text> {
                   ARROW_ASSIGN_OR_RAISE(const Regex* match, searches.FirstMatch(text, pattern));
                   return match != nullptr ? GroupOf(*match, group) : Text();
                 });
}

// As in Spark, an empty match counts as none.
Result<Bound> BindSubstr(Call& call) {
  ARROW_ASSIGN_OR_RAISE(Searches searches, Searches::Bind(call, {kString}));
  return RowWise(call, arrow::utf8(),
                 [searches](Text text, Text pattern) mutable -> Result<std::optional<Text>> {
                   ARROW_ASSIGN_OR_RAISE(const Regex* match, searches.FirstMatch(text, pattern));
                   if (match == nullptr || match->Group(0).empty()) return std::optional<Text>();
                   return std::optional(match->Group(0));
                 });
}

Result<Bound> BindCount(Call& call) {
  ARROW_ASSIGN_OR_RAISE(Searches searches, Searches::Bind(call, {kString}));
  return RowWise(call, arrow::int32(),
                 [searches](Text text, Text pattern) mutable -> Result<int32_t> {
                   int32_t count = 0;
                   ARROW_RETURN_NOT_OK(searches.ForEachMatch(text, pattern, [&](const Regex&) {
                     ++count;
                     return Status::OK();
                   }));
                   return count;
                 });
}

// `cut` adds a row's parts, given the text, the pattern and a number.
template <typename Cut>
Result<Bound> BindTextLists(Call& call, bool items_nullable, Cut cut) {
  ARROW_ASSIGN_OR_RAISE(Searches searches, Searches::Bind(call, {kString, kString, kInt}));
  return call.Returns(
      ArrayType(arrow::utf8(), items_nullable),
      [searches, cut](const Input& input) -> Result<ArrayPtr> {
        Texts parts;
        ARROW_ASSIGN_OR_RAISE(
            const ArrayPtr ends,
            MapIndexes(input,
                       [&, own = searches](Text text, Text pattern,
                                           int32_t number) mutable -> Result<int32_t> {
                         ARROW_RETURN_NOT_OK(cut(own, text, pattern, number, &parts));
                         return parts.size();
                       }));
        ARROW_ASSIGN_OR_RAISE(ArrayPtr items, parts.Finish());
        return MakeLists(input.type, *ends, std::move(items));
      });
}

Result<Bound> BindExtractAll(Call& call) {
  return BindTextLists(
      call, true, [](Searches& searches, Text text, Text pattern, int32_t group, Texts* parts) {
        return searches.ForEachMatch(text, pattern, [&](const Regex& match) {
          ARROW_ASSIGN_OR_RAISE(const Text part, GroupOf(match, group));
          parts->Add(part);
          return Status::OK();
        });
      });
}

// As Java's String.split with empty parts kept, but an empty pattern leaves none at the end.
Result<Bound> BindSplit(Call& call) {
  return BindTextLists(
      call, false, [](Searches& searches, Text text, Text pattern, int32_t limit, Texts* parts) {
        ARROW_ASSIGN_OR_RAISE(Regex * regex, searches.Begin(text, pattern));
        size_t start = 0;
        for (int32_t count = 1; count != limit;) {
          ARROW_ASSIGN_OR_RAISE(const bool found, regex->Find());
          if (!found || (pattern.empty() && regex->end() == text.size())) break;
          if (regex->end() == 0) continue;
          parts->Add(text.substr(start, regex->start() - start));
          start = regex->end();
          ++count;
        }
        parts->Add(text.substr(start));
        return Status::OK();
      });
}

// The group that `$1` or `${name}` means, after the dollar sign.
std::optional<size_t> TakeGroup(Text* rest, const std::vector<std::string>& names) {
  const size_t close = rest->find('}');
  const size_t size = rest->size();
  size_t group = TakeGroupNumber(rest, names.size());
  if (rest->size() == size && rest->starts_with('{') && close != Text::npos && close > 1) {
    group = std::ranges::find(names, rest->substr(1, close - 1)) - names.begin() + 1;
    rest->remove_prefix(close + 1);
  }
  if (rest->size() == size || group > names.size()) return std::nullopt;
  return group;
}

Status AppendReplacement(const Regex& match, Text replacement, std::string* out) {
  for (Text rest = replacement; !rest.empty();) {
    const char c = rest[0];
    rest.remove_prefix(1);
    if (c != '$' && c != '\\') {
      *out += c;
    } else if (c == '\\' && !rest.empty()) {
      *out += TakeCharacter(&rest);
    } else if (const std::optional<size_t> group = TakeGroup(&rest, match.group_names())) {
      *out += match.Group(*group);
    } else {
      return UsageError(
          "INVALID_REGEXP_REPLACE",
          fmt::format("Cannot replace {} with {}: each $ must name one of its groups, "
                      "as $1 or ${{name}}. For the characters, write \\$ and \\\\.",
                      Quoted(match.pattern()), Quoted(replacement)));
    }
  }
  return CheckTextSize(std::ssize(*out));
}

Result<Bound> BindReplace(Call& call) {
  ARROW_ASSIGN_OR_RAISE(Searches searches, Searches::Bind(call, {kString, kString, kString, kInt}));
  ARROW_ASSIGN_OR_RAISE(const std::optional<int64_t> position, call.ConstantInteger(3));
  if (position.value_or(1) < 1)
    return call.Mismatch("VALUE_OUT_OF_RANGE", "positions count from 1.");
  const auto replace = [searches, skipped = position.value_or(1) - 1](
                           Text text, Text pattern, Text replacement, std::string* out) mutable {
    const Text kept = FirstCharacters(text, skipped);
    *out += kept;
    text.remove_prefix(kept.size());
    if (skipped > 0 && text.empty()) return Status::OK();
    size_t start = 0;
    ARROW_RETURN_NOT_OK(searches.ForEachMatch(text, pattern, [&](const Regex& match) {
      *out += text.substr(start, match.start() - start);
      start = match.end();
      return AppendReplacement(match, replacement, out);
    }));
    *out += text.substr(start);
    return Status::OK();
  };
  if (!position) return NullOf(arrow::utf8());
  return RowWise(call, arrow::utf8(), replace);
}

constexpr Function kFunctions[] = {
    {.signature = "like(str, pattern, escapeChar?)", .bind = BindLike, .show = ShowLike},
    {.signature = "ilike(str, pattern, escapeChar?)", .bind = BindIlike, .show = ShowIlike},
    {"rlike(str, regexp)", BindRlike, "RLIKE"},
    {"regexp(str, regexp)", BindRlike, "REGEXP"},
    {"regexp_like(str, regexp)", BindRlike, "REGEXP_LIKE"},
    {"regexp_extract(str, $pattern, idx=1)", BindExtract},
    {"regexp_extract_all(str, regexp, idx=1)", BindExtractAll},
    {"regexp_substr(str, regexp)", BindSubstr},
    {"regexp_count(str, regexp)", BindCount},
    {"regexp_replace(string, $pattern, $replacement, position=1)", BindReplace},
    {"split(str, $pattern, limit=-1)", BindSplit},
};

}  // namespace

Family RegexFunctions() { return kFunctions; }

}  // namespace ingate::expr
