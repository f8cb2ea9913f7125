#include "ingate/survey/readings.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <vector>

#include <arrow/type.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

enum class Order : uint8_t { kFixed, kDayFirst, kMonthFirst };

struct DateForm {
  std::string_view pattern;
  Order order = Order::kFixed;
  bool two_digit_year = false;
};

// A day-first form is followed by its month-first twin.
constexpr auto kDateForms = std::to_array<DateForm>({
    {"yyyy-M-d"},
    {"d/M/yyyy", Order::kDayFirst},
    {"M/d/yyyy", Order::kMonthFirst},
    {"d.M.yyyy", Order::kDayFirst},
    {"M.d.yyyy", Order::kMonthFirst},
    {"d-M-yyyy", Order::kDayFirst},
    {"M-d-yyyy", Order::kMonthFirst},
    {"yyyy/M/d"},
    {"yyyy.M.d"},
    {"yyyyMMdd"},
    {"d-MMM-yyyy"},
    {"d/MMM/yyyy"},
    {"ddMMMyyyy"},
    {"d[.] [MMMM][MMM] yyyy"},
    {"[MMMM][MMM] d[,] yyyy"},
    {"d. M. yyyy"},
    {"yyyy. M. d[.]"},
    {"yyyy'年'M'月'd'日'"},
    {"yyyy'년' M'월' d'일'"},
    {"d/M/yy", Order::kFixed, true},
    {"M/d/yy", Order::kFixed, true},
    {"d.M.yy", Order::kFixed, true},
    {"d-M-yy", Order::kFixed, true},
    {"M-d-yy", Order::kFixed, true},
    {"d-MMM-yy", Order::kFixed, true},
});

// Each date form comes with two endings. A DATE may end in midnight, which loses nothing.
constexpr std::array<std::string_view, 2> kDateEndings = {
    "", "[' ']['T']['00:00']['0:00'][':00']['.000'][' 12:00:00 AM']"};
constexpr std::array<std::string_view, 2> kTimeEndings = {
    "[[,][ ]['T']H:mm[:ss[.SSSSSSSSS]][[ ]XXX]][['T']HHmmss]", "[[,] h:mm[:ss[.SSSSSSSSS]][ ]a]"};
constexpr std::string_view kEndingWords[2][2] = {{"", " 00:00"}, {" H:mm", " h:mm a"}};
constexpr int kEndings = 2;
constexpr int kDateReadings = kDateForms.size() * kEndings;
static_assert(SetOf(kDateReadings) < kNoInteger);

bool IsDate(const arrow::DataType& type) { return type.id() == arrow::Type::DATE32; }

bool IsZoneless(const arrow::DataType& type) {
  return static_cast<const arrow::TimestampType&>(type).timezone().empty();
}

std::string PatternOf(const arrow::DataType& type, Reading reading) {
  return std::string(kDateForms[reading / kEndings].pattern) +
         std::string((IsDate(type) ? kDateEndings : kTimeEndings)[reading % kEndings]);
}

// The same spelling with every digit 1. An impossible date still votes for the way it is written,
// though not for an order of day and month. A number alone is not yet the spelling of a date.
std::string InRange(std::string_view text) {
  std::string shape(text);
  if (!std::ranges::all_of(text, IsDigit)) std::ranges::replace_if(shape, IsDigit, '1');
  return shape;
}

// A parser for each reading but the default. Files in ISO 8601 never need them.
template <typename Parser>
struct LazyParsers {
  std::once_flag made;
  std::vector<Parser> all;
};

template <typename Parser>
ReadingSet FittingOf(const std::vector<Parser>& parsers, std::string_view text) {
  ReadingSet fitting = 0;
  typename Parser::Value first{};
  for (size_t i = 0, end = parsers.size(); i < end; ++i) {
    typename Parser::Value value;
    if (parsers[i].Parse(text, &value) != Fit::kFits) continue;
    if (fitting == 0) {
      first = value;
      // Only the same form and its twin, which are its neighbours, can fit too.
      end = std::min<size_t>(end, i + (2 * kEndings));
    }
    fitting |= SetOf(i + 1) | (value != first ? kTwoDates : 0);
  }
  return fitting;
}

}  // namespace

struct Readings::Parsers {
  std::vector<FloatParser<double>> fractions;
  std::vector<IntegerParser<int64_t>> integers;
  DateParser iso_date;
  TimestampParser iso_timestamp{std::nullopt, TimeZone()};
  LazyParsers<DateParser> dates;
  LazyParsers<TimestampParser> timestamps;
};

Readings::Readings(const ReadOptions& options)
    : options_(options), parsers_(std::make_unique<Parsers>()) {
  for (const Reading reading : {kPoint, kPointGrouped, kComma, kCommaGrouped}) {
    parsers_->fractions.emplace_back(NumberFormatOf(reading));
    parsers_->integers.emplace_back(NumberFormatOf(reading));
  }
}

Readings::~Readings() = default;

int Readings::date_readings() { return kDateReadings; }

DateReading Readings::Describe(Reading date_reading) {
  const DateForm& form = kDateForms[date_reading / kEndings];
  DateReading description{.date_pattern = form.pattern,
                          .same_date = (SetOf(kEndings) - 1)
                                       << (date_reading / kEndings * kEndings),
                          .two_digit_year = form.two_digit_year};
  if (form.order == Order::kDayFirst) description.twin = date_reading + kEndings;
  if (form.order == Order::kMonthFirst) description.twin = date_reading - kEndings;
  return description;
}

std::string_view Readings::FormatOption(const arrow::DataType& type) {
  if (IsDate(type)) return "dateFormat";
  return IsZoneless(type) ? "timestampNTZFormat" : "timestampFormat";
}

Question Readings::QuestionFor(const arrow::DataType& type) const {
  switch (type.id()) {
    case arrow::Type::DATE32:
    case arrow::Type::TIMESTAMP:
      return options_.PatternFor(type) ? Question::kNone : Question::kDate;
    case arrow::Type::INT8:
    case arrow::Type::INT16:
    case arrow::Type::INT32:
    case arrow::Type::INT64:
      return options_.locale ? Question::kNone : Question::kInteger;
    case arrow::Type::DECIMAL128:
      return options_.locale ? Question::kNone : Question::kFraction;
    case arrow::Type::FLOAT:
    case arrow::Type::DOUBLE:
      // Spark reads these with a point in any locale, so there the locale only breaks a tie.
      return Question::kFraction;
    default:
      return Question::kNone;
  }
}

ReadingSet Readings::Fitting(const arrow::DataType& type, std::string_view text) const {
  if (std::ranges::none_of(text, IsDigit)) return 0;
  const Question question = QuestionFor(type);
  return question == Question::kDate ? FittingDates(type, text)
                                     : FittingNumbers(question == Question::kInteger, text);
}

ReadingSet Readings::FittingDates(const arrow::DataType& type, std::string_view text) const {
  const auto fitting = [&]<typename Parser>(const Parser& iso, LazyParsers<Parser>* others,
                                            auto... zone) {
    typename Parser::Value value;
    if (iso.Parse(text, &value) == Fit::kFits) return SetOf(0);
    const std::string shape = InRange(text);
    if (iso.Parse(shape, &value) == Fit::kFits) return SetOf(0);
    std::call_once(others->made, [&] {
      for (Reading reading = 1; reading < kDateReadings; ++reading) {
        others->all.emplace_back(options_.Compile(PatternOf(type, reading)), zone...);
      }
    });
    const ReadingSet exact = FittingOf(others->all, text);
    return exact != 0 ? exact : FittingOf(others->all, shape) & ~kTwoDates;
  };
  return IsDate(type) ? fitting(parsers_->iso_date, &parsers_->dates)
                      : fitting(parsers_->iso_timestamp, &parsers_->timestamps, TimeZone());
}

ReadingSet Readings::FittingNumbers(bool integer, std::string_view text) const {
  constexpr ReadingSet kAll = SetOf(kCommaGrouped + 1) - 1;
  if (std::ranges::all_of(text, IsDigit)) return kAll;
  const auto spelled_well = [&]<typename Parser>(const Parser& parser) {
    typename Parser::Value value;
    return parser.Parse(text, &value) != Fit::kSpelling;
  };
  // Also for an integer, since "1.250" proves no thousands mark.
  ReadingSet fitting = 0;
  for (Reading reading = 0; reading <= kCommaGrouped; ++reading) {
    if (spelled_well(parsers_->fractions[reading])) fitting |= SetOf(reading);
  }
  if (fitting != 0 && integer && std::ranges::none_of(parsers_->integers, spelled_well))
    fitting |= kNoInteger;
  const bool spaced = Trim(text).find_first_of(" '\xC2\xE2") != std::string_view::npos;
  return fitting != 0 && spaced ? fitting | kSpaced : fitting;
}

NumberFormat Readings::NumberFormatOf(Reading reading) const {
  NumberFormat format = options_.number;
  format.decimal_mark = reading >= kComma ? ',' : '.';
  format.grouped = reading == kPointGrouped || reading == kCommaGrouped;
  format.spaced = true;
  return format;
}

Spelling Readings::SpellingOf(const arrow::DataType& type, Reading reading) const {
  Spelling spelling{.zone = options_.time_zone};
  const Question question = QuestionFor(type);
  if (IsDate(type) || type.id() == arrow::Type::TIMESTAMP) {
    if (question == Question::kDate && reading == 0) return spelling;
    spelling.pattern_text = options_.PatternFor(type).value_or(PatternOf(type, reading));
    spelling.pattern = options_.Compile(spelling.pattern_text);
    spelling.description = options_.PatternFor(type).value_or(
        std::string(Describe(reading).date_pattern) +
        std::string(kEndingWords[IsDate(type) ? 0 : 1][reading % kEndings]));
    return spelling;
  }
  if (question == Question::kNone && options_.locale) {
    reading = options_.locale->decimal_mark == ',' ? kCommaGrouped : kPointGrouped;
  }
  spelling.number = NumberFormatOf(reading);
  return spelling;
}

}  // namespace ingate
