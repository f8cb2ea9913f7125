// The letters mean what they mean to Java's DateTimeFormatter, as Spark sets it up.

#include "ingate/value/datetime_printer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <span>

#include <fmt/core.h>

#include "ingate/value/civil.h"
#include "ingate/value/pattern_tokens.h"
#include "ingate/value/zone_text.h"

namespace ingate {

enum class DatetimePrinter::Action : uint8_t {
  kLiteral,
  kTwoDigits,
  kNumber,
  kYear,
  kFraction,
  kName,
  kOffset,
  kGmtOffset,
};

namespace {

enum Field : uint8_t {
  // Those that are worked out for every value.
  kYear,
  kMonth,
  kDay,
  kHour,
  kMinute,
  kSecond,
  // Those that are worked out when they are asked for.
  kYearOfEra,
  kEra,
  kQuarter,
  kDayOfYear,
  kWeekday,
  kClockHour,
  kHourOfHalfDay,
  kClockHourOfHalfDay,
  kHalfDay,
  kSeason,
};

using CommonFields = std::array<int32_t, kSecond + 1>;

constexpr size_t kMaxFieldSize = 12;  // GMT+08:00:30

constexpr auto kDigitPairs = [] {
  std::array<char, 200> pairs{};
  for (size_t i = 0; i < 100; ++i) {
    pairs[2 * i] = static_cast<char>('0' + (i / 10));
    pairs[(2 * i) + 1] = static_cast<char>('0' + (i % 10));
  }
  return pairs;
}();

char* PrintTwoDigits(uint32_t number, char* out) {
  std::memcpy(out, &kDigitPairs[2 * number], 2);
  return out + 2;
}

char* PrintNumber(uint32_t number, ptrdiff_t width, char* out) {
  std::array<char, 10> digits;
  char* end = std::to_chars(digits.begin(), digits.end(), number).ptr;
  return std::copy(digits.data(), end, std::fill_n(out, width - (end - digits.data()), '0'));
}

// From four letters up, a year with more digits than letters takes a plus sign.
char* PrintYear(int32_t year, int width, char* out) {
  if (width == 4 && year >= 0 && year <= 9999) [[likely]] {
    return PrintTwoDigits(year % 100, PrintTwoDigits(year / 100, out));
  }
  if (width == 2) return PrintTwoDigits(std::abs(year) % 100, out);
  static constexpr std::array<int32_t, 3> kLimits = {10'000, 100'000, 1'000'000};
  if (year < 0) *out++ = '-';
  if (width >= 4 && year >= kLimits[width - 4]) *out++ = '+';
  return PrintNumber(std::abs(year), width, out);
}

char* PrintFraction(uint32_t micros, size_t count, char* out) {
  PrintTwoDigits(micros % 100,
                 PrintTwoDigits(micros / 100 % 100, PrintTwoDigits(micros / 10'000, out)));
  std::fill_n(out + 6, 3, '0');
  return out + count;
}

// By count: +HH[mm], +HHmm, +HH:mm, +HHmm[ss], +HH:mm[:ss].
char* PrintOffset(int32_t offset, int count, bool zulu, char* out) {
  const uint32_t minutes = std::abs(offset) / 60;
  const uint32_t seconds = count >= 4 ? std::abs(offset) % 60 : 0;
  const bool zero = minutes == 0 && seconds == 0;
  if (zero && zulu) return std::fill_n(out, 1, 'Z');
  *out++ = offset < 0 && !zero ? '-' : '+';
  out = PrintTwoDigits(minutes / 60, out);
  const auto print_part = [&](uint32_t part) {
    if (count == 3 || count == 5) *out++ = ':';
    out = PrintTwoDigits(part, out);
  };
  if (count > 1 || minutes % 60 != 0) print_part(minutes % 60);
  if (seconds != 0) print_part(seconds);
  return out;
}

char* PrintGmtOffset(int32_t offset, bool full, char* out) {
  out = std::copy_n("GMT", 3, out);
  if (offset == 0) return out;
  char* end = PrintOffset(offset, 5, false, out);
  if (full) return end;
  if (offset % 3600 == 0) end -= 3;
  return out[1] == '0' ? std::copy(out + 2, end, out + 1) : end;
}

// As Java's ZoneId.getId.
std::string IdOf(const TimeZone& zone) {
  std::string id(zone.name());
  if (!zone.is_fixed() || (!id.empty() && zone.OffsetAt(0) == 0)) return id;
  std::array<char, kMaxFieldSize> offset;
  return id.append(offset.data(), PrintOffset(zone.OffsetAt(0), 5, true, offset.data()));
}

// Those that pick a name count from 1.
int32_t RareField(uint8_t field, const CommonFields& common, int64_t days) {
  const int32_t hour = common[kHour];
  switch (field) {
    case kYearOfEra:
      return common[kYear] > 0 ? common[kYear] : 1 - common[kYear];
    case kEra:
      return common[kYear] > 0 ? 2 : 1;
    case kQuarter:
      return (common[kMonth] + 2) / 3;
    case kDayOfYear:
      return DayOfYear(days);
    case kWeekday:
      return Weekday(days) + 1;
    case kClockHour:
      return hour == 0 ? 24 : hour;
    case kHourOfHalfDay:
      return hour % 12;
    case kClockHourOfHalfDay:
      return ((hour + 11) % 12) + 1;
    default:
      return (hour / 12) + 1;
  }
}

}  // namespace

class DatetimePrinter::Compiler {
 public:
  // `lacking` has the letters for which values of the type have nothing to show.
  Compiler(std::string_view pattern, const Locale& locale, std::string_view type,
           std::string_view lacking, const TimeZone& zone)
      : pattern_(pattern), locale_(&locale), type_(type), lacking_(lacking) {
    printer_.zone_ = zone;
  }

  Result<DatetimePrinter> Run() && {
    ARROW_ASSIGN_OR_RAISE(const std::vector<PatternToken> tokens, SplitPattern(pattern_));
    has_era_ = std::ranges::any_of(tokens, [](const PatternToken& token) {
      return token.kind == PatternToken::Kind::kLetters && token.character == 'G';
    });
    for (const PatternToken& token : tokens) ARROW_RETURN_NOT_OK(Add(token));
    FoldLiterals();
    return std::move(printer_);
  }

 private:
  struct Section {
    size_t first_step = 0;
    bool printable = true;
  };

  Status Add(const PatternToken& token) {
    std::vector<Step>& steps = printer_.steps_;
    switch (token.kind) {
      case PatternToken::Kind::kLiteral:
        AddLiteral(token.character);
        break;
      case PatternToken::Kind::kOpenSection:
        sections_.push_back({.first_step = steps.size()});
        break;
      case PatternToken::Kind::kCloseSection:
        if (!sections_.back().printable) steps.resize(sections_.back().first_step);
        sections_.pop_back();
        break;
      case PatternToken::Kind::kLetters:
        if (lacking_.find(token.character) == std::string_view::npos) {
          return AddLetters(token.character, static_cast<uint8_t>(token.count));
        }
        if (sections_.empty()) {
          return PatternError(pattern_,
                              fmt::format("a {} has nothing to print for {}. Leave it out.", type_,
                                          token.character));
        }
        sections_.back().printable = false;
    }
    return Status::OK();
  }

  Status AddLetters(char letter, uint8_t count) {
    const auto add = [&](Action action, Field field = kYear) {
      printer_.max_size_ += kMaxFieldSize;
      printer_.steps_.push_back(
          {.action = action, .field = field, .count = count, .letter = letter});
      return Status::OK();
    };
    const auto add_number = [&](Field field) {
      return add(count == 2 && field != kDayOfYear ? Action::kTwoDigits : Action::kNumber, field);
    };
    const auto add_names = [&](Field field, const Locale::Names& names) {
      AddNames(field, count == 4 ? names.full : names.abbreviated);
      return Status::OK();
    };
    switch (letter) {
      case 'y':
        return add(Action::kYear, has_era_ ? kYearOfEra : kYear);
      case 'M':
        return count <= 2 ? add_number(kMonth) : add_names(kMonth, locale_->months);
      case 'L':
        return count <= 2 ? add_number(kMonth) : add_names(kMonth, locale_->standalone_months);
      case 'Q':
      case 'q':
        if (count <= 2) return add_number(kQuarter);
        return add_names(kQuarter, {{"Q1", "Q2", "Q3", "Q4"},
                                    {"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}});
      case 'd':
        return add_number(kDay);
      case 'D':
        return add_number(kDayOfYear);
      case 'E':
        return add_names(kWeekday, locale_->weekdays);
      case 'G':
        return add_names(kEra, {{"BC", "AD"}, {"Before Christ", "Anno Domini"}});
      case 'a':
        return add_names(kHalfDay, {locale_->half_days, {}});
      case 'H':
        return add_number(kHour);
      case 'k':
        return add_number(kClockHour);
      case 'K':
        return add_number(kHourOfHalfDay);
      case 'h':
        return add_number(kClockHourOfHalfDay);
      case 'm':
        return add_number(kMinute);
      case 's':
        return add_number(kSecond);
      case 'S':
        return add(Action::kFraction);
      case 'Z':
        return count == 4 ? add(Action::kGmtOffset)
                          : AddLetters(count == 5 ? 'X' : 'x', count == 5 ? 5 : 2);
      case 'O':
        return add(Action::kGmtOffset);
      case 'V':
      case 'z':
        return AddZone(letter == 'z', count == 4);
      default:
        return add(Action::kOffset);
    }
  }

  Status AddZone(bool by_name, bool full) {
    const TimeZone& zone = printer_.zone_;
    const std::string id = IdOf(zone);
    const std::vector<std::string> names =
        by_name ? NamesOfZone(zone, full) : std::vector<std::string>();
    if (!names.empty()) {
      AddNames(kSeason, names);
    } else if (by_name && !zone.is_fixed()) {
      return PatternError(pattern_, fmt::format("z has no name for the zone {}. Write VV for its "
                                                "id, or XXX for its offset.",
                                                id));
    } else {
      for (const char c : id) AddLiteral(c);
    }
    return Status::OK();
  }

  void AddNames(Field field, std::span<const std::string> names) {
    printer_.steps_.push_back({.action = Action::kName,
                               .field = field,
                               .names = static_cast<uint16_t>(printer_.names_.size())});
    printer_.names_.insert(printer_.names_.end(), names.begin(), names.end());
    printer_.max_size_ += std::ranges::max(names, {}, &std::string::size).size();
  }

  void AddLiteral(char c) {
    printer_.steps_.push_back({.action = Action::kLiteral, .literal = c, .literal_size = 1});
    ++printer_.max_size_;
  }

  // A field takes over the literal after it, which halves the steps of a usual pattern.
  void FoldLiterals() {
    std::vector<Step> folded;
    for (const Step& step : printer_.steps_) {
      if (step.action == Action::kLiteral && !folded.empty() && folded.back().literal_size == 0) {
        folded.back().literal = step.literal;
        folded.back().literal_size = 1;
      } else {
        folded.push_back(step);
      }
    }
    printer_.steps_ = std::move(folded);
  }

  std::string_view pattern_;
  const Locale* locale_;
  std::string_view type_;
  std::string_view lacking_;
  bool has_era_ = false;
  std::vector<Section> sections_;
  DatetimePrinter printer_;
};

Result<DatetimePrinter> DatetimePrinter::ForDates(std::string_view pattern, const Locale& locale) {
  return Compiler(pattern, locale, "DATE", "aHkKhmsSXxZOVz", TimeZone()).Run();
}

Result<DatetimePrinter> DatetimePrinter::ForTimestamps(std::string_view pattern,
                                                       std::optional<TimeZone> zone,
                                                       const Locale& locale) {
  if (zone) return Compiler(pattern, locale, "TIMESTAMP", "", *zone).Run();
  return Compiler(pattern, locale, "TIMESTAMP_NTZ", "XxZOVz", TimeZone()).Run();
}

char* DatetimePrinter::PrintTimestamp(int64_t micros, char* out) const {
  const int64_t instant = FloorDiv(micros, kMicrosPerSecond);
  const int32_t offset = zone_.OffsetAtInstant(instant);
  return Print({.days = FloorDiv(instant + offset, kSecondsPerDay),
                .seconds = static_cast<uint32_t>(FloorMod(instant + offset, kSecondsPerDay)),
                .micros = static_cast<uint32_t>(FloorMod(micros, kMicrosPerSecond)),
                .offset = offset},
               out);
}

char* DatetimePrinter::Print(const Clock& clock, char* out) const {
  const CivilDate date = ToCivil(clock.days);
  const CommonFields common = {date.year,
                               date.month,
                               date.day,
                               static_cast<int32_t>(clock.seconds / 3600),
                               static_cast<int32_t>(clock.seconds / 60 % 60),
                               static_cast<int32_t>(clock.seconds % 60)};
  const auto value_of = [&](uint8_t field) {
    if (field < common.size()) [[likely]] {
      return common[field];
    }
    if (field != kSeason) return RareField(field, common, clock.days);
    const int64_t instant = (clock.days * kSecondsPerDay) + clock.seconds - clock.offset;
    return zone_.SeasonAt(instant).daylight_saving ? 2 : 1;
  };
  for (const Step step : steps_) {
    const int32_t value = value_of(step.field);
    switch (step.action) {
      case Action::kLiteral:
        break;
      case Action::kTwoDigits:
        out = PrintTwoDigits(value, out);
        break;
      case Action::kNumber:
        out = PrintNumber(value, step.count, out);
        break;
      case Action::kYear:
        out = PrintYear(value, step.count, out);
        break;
      case Action::kFraction:
        out = PrintFraction(clock.micros, step.count, out);
        break;
      case Action::kName:
        out = std::ranges::copy(names_[step.names + value - 1], out).out;
        break;
      case Action::kOffset:
        out = PrintOffset(clock.offset, step.count, step.letter == 'X', out);
        break;
      case Action::kGmtOffset:
        out = PrintGmtOffset(clock.offset, step.count == 4, out);
        break;
    }
    *out = step.literal;
    out += step.literal_size;
  }
  return out;
}

}  // namespace ingate
