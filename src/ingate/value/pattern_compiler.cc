// The letters mean what they mean to Java's DateTimeFormatter, as Spark sets it up.

#include <algorithm>
#include <bitset>
#include <functional>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/value/digits.h"
#include "ingate/value/pattern.h"
#include "ingate/value/pattern_program.h"
#include "ingate/value/pattern_tokens.h"

namespace ingate {
namespace {

using Action = PatternProgram::Action;
using Field = PatternProgram::Field;
using Name = PatternProgram::Name;
using Step = PatternProgram::Step;
using enum PatternProgram::Field;

static_assert(PatternProgram::kMaxSectionDepth >= kMaxPatternDepth);

constexpr uint8_t kAnyWidth = 8;

// The bits that count when `c` is compared in any letter case.
uint8_t CaselessMask(char c) { return IsAsciiLetter(c) ? 0xDF : 0xFF; }

Name MakeName(const std::string& text, uint32_t value) {
  Name name = {.value = value, .text = text};
  for (size_t i = 0; i < std::min<size_t>(text.size(), 8); ++i) {
    name.mask |= uint64_t{CaselessMask(text[i])} << (8 * i);
  }
  name.head = WordOf(text) & name.mask;
  if (std::ranges::any_of(text, [](char c) { return (c & 0x80) != 0; })) {
    name.folded = FoldCase(text);
  }
  return name;
}

class Compiler {
 public:
  Compiler(std::string_view pattern, const Locale& locale) : pattern_(pattern), locale_(&locale) {}

  Result<PatternProgram> Run() && {
    ARROW_ASSIGN_OR_RAISE(const std::vector<PatternToken> tokens, SplitPattern(pattern_));
    for (const PatternToken& token : tokens) ARROW_RETURN_NOT_OK(Add(token));
    if (fields_.none())
      return Error("it reads no part of a date or time. Try one like yyyy-MM-dd.");
    if (fields_[kDayOfYear] && fields_[kMonth] && !fields_[kDay]) {
      return Error("D is the day of the year. For the day of the month, write dd.");
    }
    // Spark takes yyyy-mm-dd, and puts every date in January.
    if (fields_[kDay] && fields_[kMinute] && !fields_[kMonth]) {
      return Error("m is the minute. For the month, write MM.");
    }
    ReserveAdjacentDigits();
    return std::move(program_);
  }

 private:
  Status Error(std::string_view cause) const { return PatternError(pattern_, cause); }

  Status Add(const PatternToken& token) {
    switch (token.kind) {
      case PatternToken::Kind::kLetters:
        return AddLetters(token.character, token.count);
      case PatternToken::Kind::kLiteral:
        AddLiteral(token.character);
        break;
      case PatternToken::Kind::kOpenSection:
        open_sections_.push_back(program_.steps.size());
        AddStep({.action = Action::kOpenSection});
        break;
      case PatternToken::Kind::kCloseSection:
        CloseSection();
    }
    return Status::OK();
  }

  Status AddLetters(char letter, size_t count) {
    switch (letter) {
      case 'y':
        return AddYear(count);
      case 'M':
      case 'L':
        if (count <= 2) return AddNumber(kMonth, count);
        return AddNames(kMonth, letter == 'M' ? locale_->months : locale_->standalone_months,
                        count);
      case 'd':
        return AddNumber(kDay, count);
      case 'D':
        return AddDigits(kDayOfYear, count, count == 1 ? kAnyWidth : 3);
      case 'E':
        return AddNames(kWeekday, locale_->weekdays, count);
      case 'G':
        return AddNames(kEra, {{"AD"}, {"Anno Domini"}}, count);
      case 'a':
        return AddNames(kHalfDay, {locale_->half_days, {}}, count);
      case 'H':
        return AddNumber(kHour, count);
      case 'k':
        return AddNumber(kClockHour, count);
      case 'K':
        return AddNumber(kHourOfHalfDay, count);
      case 'h':
        return AddNumber(kClockHourOfHalfDay, count);
      case 'm':
        return AddNumber(kMinute, count);
      case 's':
        return AddNumber(kSecond, count);
      case 'S':
        return AddField(
            {.action = Action::kFraction, .field = kMicros, .most = static_cast<uint8_t>(count)});
      case 'X':
      case 'x':
        return AddOffset(count, letter == 'X');
      case 'Z':
        if (count == 4) return AddGmtOffset(true);
        return count == 5 ? AddOffset(5, true) : AddOffset(2, false);
      case 'O':
        return AddGmtOffset(count == 4);
      case 'V':
        return AddField({.action = Action::kZoneId, .field = kZone});
      case 'z':
        return AddField({.action = Action::kZoneName, .field = kZone});
      default:
        return Error(
            fmt::format("quarters ({}) cannot be read. Read the column as a STRING.", letter));
    }
  }

  Status AddYear(size_t count) {
    if (count == 1 || count == 3) return AddDigits(kYear, count, kAnyWidth);
    return AddDigits(kYear, count, count, count == 2 ? 2000 : 0);
  }

  Status AddNumber(Field field, size_t count) {
    return AddDigits(field, count, count == 1 ? kAnyWidth : count);
  }

  Status AddDigits(Field field, size_t least, size_t most, uint16_t base = 0) {
    const Action fixed = most == 2 ? Action::kTwoDigits : Action::kFixedDigits;
    return AddField({.action = least == most ? fixed : Action::kDigits,
                     .field = field,
                     .least = static_cast<uint8_t>(least),
                     .most = static_cast<uint8_t>(most),
                     .base = base});
  }

  // Values count from 1.
  Status AddNames(Field field, const Locale::Names& names, size_t count) {
    const auto index = static_cast<uint16_t>(program_.name_lists.size());
    std::vector<Name>& list = program_.name_lists.emplace_back();
    for (const std::string& text : count == 4 ? names.full : names.abbreviated) {
      if (std::ranges::any_of(text, IsDigit)) program_.spells_digits = true;
      list.push_back(MakeName(text, list.size() + 1));
    }
    std::ranges::sort(list, std::greater(), [](const Name& name) { return name.text.size(); });
    return AddField({.action = Action::kName, .field = field, .names = index});
  }

  // By count: +HH[mm], +HHmm, +HH:mm, +HHmm[ss], +HH:mm[:ss].
  Status AddOffset(size_t count, bool zulu) {
    return AddField({.action = Action::kOffset,
                     .field = kOffset,
                     .least = static_cast<uint8_t>(count == 1 ? 1 : 2),
                     .most = static_cast<uint8_t>(count <= 3 ? 2 : 3),
                     .colons = count == 3 || count == 5,
                     .zulu = zulu});
  }

  Status AddGmtOffset(bool full) {
    return AddField({.action = Action::kGmtOffset,
                     .field = kOffset,
                     .least = static_cast<uint8_t>(full ? 2 : 1),
                     .most = 3,
                     .colons = true});
  }

  // A field takes over the literal before it, which halves the steps of a usual pattern.
  Status AddField(Step step) {
    fields_.set(step.field);
    if (after_literal_) {
      const Step& before = program_.steps.back();
      step.literal = before.literal;
      step.literal_mask = before.literal_mask;
      step.literal_size = 1;
      program_.steps.pop_back();
    }
    AddStep(step);
    return Status::OK();
  }

  void AddLiteral(char c) {
    if (IsDigit(c)) program_.spells_digits = true;
    const uint8_t mask = CaselessMask(c);
    AddStep({.literal = static_cast<uint8_t>(c & mask), .literal_mask = mask, .literal_size = 1});
    after_literal_ = true;
  }

  void AddStep(Step step) {
    step.depth = static_cast<uint8_t>(open_sections_.size());
    program_.steps.push_back(step);
    after_literal_ = false;
  }

  void CloseSection() {
    std::vector<Step>& steps = program_.steps;
    for (size_t i = open_sections_.back(); i < steps.size(); ++i) {
      if (steps[i].section_end == 0) steps[i].section_end = static_cast<uint16_t>(steps.size());
    }
    open_sections_.pop_back();
    after_literal_ = false;
  }

  // In "Hmmss", H must leave four digits.
  void ReserveAdjacentDigits() {
    std::vector<Step>& steps = program_.steps;
    for (size_t i = steps.size() - 1; i > 0; --i) {
      const Step& next = steps[i];
      const bool fixed = next.action == Action::kTwoDigits || next.action == Action::kFixedDigits;
      if (fixed && next.literal_size == 0 && next.depth == steps[i - 1].depth) {
        steps[i - 1].reserved = next.reserved + next.most;
      }
    }
  }

  std::string_view pattern_;
  const Locale* locale_;
  PatternProgram program_;
  std::vector<size_t> open_sections_;
  bool after_literal_ = false;
  std::bitset<kFieldCount> fields_;
};

}  // namespace

Result<DatetimePattern> DatetimePattern::Compile(std::string_view pattern, const Locale& locale) {
  ARROW_ASSIGN_OR_RAISE(PatternProgram program, Compiler(pattern, locale).Run());
  return DatetimePattern(std::make_shared<const PatternProgram>(std::move(program)));
}

}  // namespace ingate
