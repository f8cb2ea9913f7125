#include "ingate/expr/like_pattern.h"

#include <span>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/characters.h"

namespace ingate::expr {

Result<LikePattern> LikePattern::Compile(std::string_view pattern, std::string_view escape) {
  LikePattern like;
  for (std::string_view rest = pattern; !rest.empty();) {
    std::string_view character = TakeCharacter(&rest);
    const bool escaped = character == escape;
    if (escaped) character = TakeCharacter(&rest);
    if (escaped && character != "%" && character != "_" && character != escape) {
      return UsageError(
          character.empty() ? "INVALID_FORMAT.ESC_AT_THE_END" : "INVALID_FORMAT.ESC_IN_THE_MIDDLE",
          fmt::format("In the LIKE pattern {0}, {1} must be followed by %, _ or another {1}.",
                      Quoted(pattern), Printable(escape)));
    }
    if (!escaped && character == "%") {
      like.segments_.emplace_back();
      continue;
    }
    Segment& segment = like.segments_.back();
    ++segment.characters;
    if (escaped || character != "_") {
      segment.runs.back().text += character;
      continue;
    }
    if (!segment.runs.back().text.empty()) segment.runs.emplace_back();
    ++segment.runs.back().skipped;
  }
  return like;
}

bool LikePattern::Segment::TakeFromFront(std::string_view* text) const {
  std::string_view rest = *text;
  for (const Run& run : runs) {
    for (int32_t i = 0; i < run.skipped; ++i) {
      if (TakeCharacter(&rest).empty()) return false;
    }
    if (!rest.starts_with(run.text)) return false;
    rest.remove_prefix(run.text.size());
  }
  *text = rest;
  return true;
}

bool LikePattern::Segment::TakeEarliest(std::string_view* text) const {
  while (true) {
    const size_t found = runs[0].skipped > 0 ? 0 : FindText(*text, runs[0].text);
    if (found == std::string_view::npos) return false;
    text->remove_prefix(found);
    if (TakeFromFront(text)) return true;
    if (TakeCharacter(text).empty()) return false;
  }
}

bool LikePattern::Matches(std::string_view text) const {
  if (!segments_[0].TakeFromFront(&text)) return false;
  if (segments_.size() == 1) return text.empty();
  for (const Segment& segment : std::span(segments_).subspan(1, segments_.size() - 2)) {
    if (!segment.TakeEarliest(&text)) return false;
  }
  text = LastCharacters(text, segments_.back().characters);
  return segments_.back().TakeFromFront(&text);
}

}  // namespace ingate::expr
