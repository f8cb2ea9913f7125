#include "ingate/value/locale.h"

#include <algorithm>
#include <cstdint>
#include <span>

#include <fmt/core.h>
#include <unicode/dcfmtsym.h>
#include <unicode/dtfmtsym.h>
#include <unicode/locid.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

using Symbols = icu::DateFormatSymbols;
using NameGetter = const icu::UnicodeString* (Symbols::*)(int32_t&, Symbols::DtContextType,
                                                          Symbols::DtWidthType) const;

// ICU leaves an empty name in front of the weekdays.
std::vector<std::string> ToUtf8(const icu::UnicodeString* names, int32_t count) {
  std::vector<std::string> converted;
  for (const icu::UnicodeString& name : std::span(names, count)) {
    if (!name.isEmpty()) name.toUTF8String(converted.emplace_back());
  }
  return converted;
}

Locale::Names NamesOf(const Symbols& symbols, NameGetter getter, Symbols::DtContextType context) {
  const auto get = [&](Symbols::DtWidthType width) {
    int32_t count = 0;
    const icu::UnicodeString* names = (symbols.*getter)(count, context, width);
    return ToUtf8(names, count);
  };
  return {.abbreviated = get(Symbols::ABBREVIATED), .full = get(Symbols::WIDE)};
}

// For a language that it does not know, ICU would quietly give the machine's own.
bool HasData(const icu::Locale& locale) {
  int32_t count = 0;
  const icu::Locale* available = icu::Locale::getAvailableLocales(count);
  return std::ranges::any_of(std::span(available, count), [&](const icu::Locale& other) {
    return std::string_view(other.getLanguage()) == locale.getLanguage();
  });
}

}  // namespace

// Spelled out so that a run which names no locale never loads ICU's data.
Locale EnglishLocale() {
  const Locale::Names months = {
      .abbreviated = {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov",
                      "Dec"},
      .full = {"January", "February", "March", "April", "May", "June", "July", "August",
               "September", "October", "November", "December"}};
  return {.decimal_mark = '.',
          .months = months,
          .standalone_months = months,
          .weekdays = {.abbreviated = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"},
                       .full = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday",
                                "Sunday"}},
          .half_days = {"AM", "PM"}};
}

Result<Locale> FindLocale(std::string_view tag) {
  std::string hyphenated(tag);
  std::ranges::replace(hyphenated, '_', '-');
  UErrorCode error = U_ZERO_ERROR;
  icu::Locale id = icu::Locale::forLanguageTag(hyphenated, error);
  id.canonicalize(error);
  if (U_FAILURE(error) || !HasData(id)) {
    return UsageError("INVALID_LOCALE",
                      fmt::format("{} is not a known locale. Give a language tag such as en-US, "
                                  "de-DE, pt-BR or fr.",
                                  Quoted(tag)));
  }
  id.setKeywordValue("numbers", "latn", error);  // The parsers read ASCII digits.
  const icu::DecimalFormatSymbols numbers(id, error);
  const Symbols dates(id, error);
  if (U_FAILURE(error)) {
    return CouldNotRun("INVALID_LOCALE",
                       fmt::format("Cannot load ICU's data for the locale {}: {}.", Quoted(tag),
                                   u_errorName(error)));
  }

  int32_t count = 0;
  const icu::UnicodeString* half_days = dates.getAmPmStrings(count);
  const auto mark = numbers.getSymbol(icu::DecimalFormatSymbols::kDecimalSeparatorSymbol);
  Locale locale = {.decimal_mark = mark[0] == u',' ? ',' : '.',
                   .months = NamesOf(dates, &Symbols::getMonths, Symbols::FORMAT),
                   .standalone_months = NamesOf(dates, &Symbols::getMonths, Symbols::STANDALONE),
                   .weekdays = NamesOf(dates, &Symbols::getWeekdays, Symbols::FORMAT),
                   .half_days = ToUtf8(half_days, count)};
  for (auto* from_sunday : {&locale.weekdays.abbreviated, &locale.weekdays.full}) {
    std::ranges::rotate(*from_sunday, from_sunday->begin() + 1);
  }
  return locale;
}

}  // namespace ingate
