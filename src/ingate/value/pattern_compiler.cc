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

namespace ingate {
namespace {

using Action = PatternProgram::Action;
using Field = PatternProgram::Field;
using Name = PatternProgram::Name;
using Step = PatternProgram::Step;
using enum PatternProgram::Field;

constexpr size_t kMaxPatternSize = 1000;
constexpr uint8_t kAnyWidth = 8;

bool IsLetter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

// The bits that count when `c` is compared in any letter case.
uint8_t CaselessMask(char c) { return IsLetter(c) ? 0xDF : 0xFF; }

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
  Compiler(std::string_view pattern, const Locale& locale)
      : pattern_(pattern), rest_(pattern), locale_(&locale) {}

  Result<PatternProgram> Run() && {
    if (pattern_.size() > kMaxPatternSize) {
      return Error(fmt::format("it is longer than {} bytes. Shorten it.", kMaxPatternSize));
    }
    while (!rest_.empty()) ARROW_RETURN_NOT_OK(AddNext());
    while (!open_sections_.empty()) CloseSection();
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
  Status Error(std::string_view cause) const {
    return UsageError("INVALID_DATETIME_PATTERN",
                      fmt::format("Cannot use the pattern {}: {}", Quoted(pattern_), cause));
  }

  Status AddNext() {
    const char c = rest_[0];
    const size_t count = IsLetter(c) ? std::min(rest_.find_first_not_of(c), rest_.size()) : 1;
    rest_.remove_prefix(count);
    if (IsLetter(c)) return AddLetters(c, count);
    switch (c) {
      case '\'':
        return AddQuoted();
      case '[':
        return OpenSection();
      case ']':
        if (open_sections_.empty()) return Error("a ] has no [ before it. For text, write ']'.");
        CloseSection();
        return Status::OK();
      case '#':
      case '{':
      case '}':
        return Error(fmt::format("{0} is reserved. For text, write '{0}'.", c));
      case '%':
        if (!rest_.empty() && IsLetter(rest_[0])) {
          return Error("it looks like strftime's. Use Spark's letters: yyyy-MM-dd HH:mm:ss.");
        }
        [[fallthrough]];
      default:
        AddLiteral(c);
        return Status::OK();
    }
  }

  // Two quotes are one quote of text, between quotes or not.
  Status AddQuoted() {
    for (bool empty = true; !rest_.empty(); empty = false) {
      const char c = rest_[0];
      rest_.remove_prefix(1);
      if (c == '\'' && !rest_.starts_with('\'')) {
        if (empty) AddLiteral(c);
        return Status::OK();
      }
      if (c == '\'') rest_.remove_prefix(1);
      AddLiteral(c);
    }
    return Error("a quote is not closed. Close it, or write '' for a quote as text.");
  }

  Status AddLetters(char letter, size_t count) {
    const auto too_many = [&](size_t most) {
      return Error(fmt::format("{} comes {} times in a row. Write at most {}.", letter, count,
                               std::string(most, letter)));
    };
    switch (letter) {
      case 'y':
        return count > 6 ? too_many(6) : AddYear(count);
      case 'M':
      case 'L':
        if (count > 4) return too_many(4);
        if (count <= 2) return AddNumber(kMonth, count);
        return AddNames(kMonth, letter == 'M' ? locale_->months : locale_->standalone_months,
                        count);
      case 'd':
        return count > 2 ? too_many(2) : AddNumber(kDay, count);
      case 'D':
        if (count > 3) return too_many(3);
        return AddDigits(kDayOfYear, count, count == 1 ? kAnyWidth : 3);
      case 'E':
        return count > 4 ? too_many(4) : AddNames(kWeekday, locale_->weekdays, count);
      case 'G':
        return count > 4 ? too_many(4) : AddNames(kEra, {{"AD"}, {"Anno Domini"}}, count);
      case 'a':
        return count > 1 ? too_many(1) : AddNames(kHalfDay, {locale_->half_days, {}}, count);
      case 'H':
        return count > 2 ? too_many(2) : AddNumber(kHour, count);
      case 'k':
        return count > 2 ? too_many(2) : AddNumber(kClockHour, count);
      case 'K':
        return count > 2 ? too_many(2) : AddNumber(kHourOfHalfDay, count);
      case 'h':
        return count > 2 ? too_many(2) : AddNumber(kClockHourOfHalfDay, count);
      case 'm':
        return count > 2 ? too_many(2) : AddNumber(kMinute, count);
      case 's':
        return count > 2 ? too_many(2) : AddNumber(kSecond, count);
      case 'S':
        if (count > 9) return too_many(9);
        return AddField(
            {.action = Action::kFraction, .field = kMicros, .most = static_cast<uint8_t>(count)});
      case 'X':
      case 'x':
        return count > 5 ? too_many(5) : AddOffset(count, letter == 'X');
      case 'Z':
        if (count > 5) return too_many(5);
        if (count == 4) return AddGmtOffset(true);
        return count == 5 ? AddOffset(5, true) : AddOffset(2, false);
      case 'O':
        if (count != 1 && count != 4) return Error("write O for GMT+8, or OOOO for GMT+08:00.");
        return AddGmtOffset(count == 4);
      case 'V':
        if (count != 2) return Error("write VV for a zone such as Europe/Berlin.");
        return AddField({.action = Action::kZoneId, .field = kZone});
      case 'z':
        return count > 4 ? too_many(4) : AddField({.action = Action::kZoneName, .field = kZone});
      default:
        return UnknownLetter(letter);
    }
  }

  Status UnknownLetter(char letter) const {
    switch (letter) {
      case 'Y':
        return Error(
            "Y is the year of a numbered week, which is a year off around New Year. For the year, "
            "write yyyy.");
      case 'u':
        return Error("Spark does not take u. For the year, write yyyy.");
      case 'w':
      case 'W':
      case 'e':
      case 'c':
      case 'F':
      case 'q':
      case 'Q':
        return Error(fmt::format(
            "weeks and quarters ({}) cannot be read. Read the column as a STRING.", letter));
      case 'A':
        return Error("Spark does not take A. For AM or PM, write a.");
      default:
        return Error(fmt::format("{0} is not a pattern letter. For text, write '{0}'.", letter));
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

  Status OpenSection() {
    if (open_sections_.size() == PatternProgram::kMaxSectionDepth) {
      return Error(fmt::format("its [sections] nest more than {} deep. Flatten them.",
                               PatternProgram::kMaxSectionDepth));
    }
    open_sections_.push_back(program_.steps.size());
    AddStep({.action = Action::kOpenSection});
    return Status::OK();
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
  std::string_view rest_;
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
