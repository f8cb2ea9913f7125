#include "ingate/value/datetime_printer.h"

#include <string>

#include <cctz/civil_time.h>
#include <gtest/gtest.h>

#include "ingate/value/civil.h"

namespace ingate {
namespace {

std::string Printed(const Result<DatetimePrinter>& printer, int64_t micros) {
  if (!printer.ok()) return printer.status().message();
  std::string text(printer->max_size(), '\0');
  text.resize(printer->PrintTimestamp(micros, text.data()) - text.data());
  return text;
}

TEST(Civil, AgreesWithCctz) {
  for (int64_t days = INT32_MIN; days <= INT32_MAX; days += std::abs(days) < 60'000 ? 1 : 49'999) {
    const cctz::civil_day expected = cctz::civil_day() + days;
    const CivilDate date = ToCivil(days);
    ASSERT_EQ(cctz::civil_day(date.year, date.month, date.day), expected);
    ASSERT_EQ(ToDays(date), days);
    ASSERT_EQ(DaysInMonth(date.year, date.month),
              (cctz::civil_day(cctz::civil_month(expected) + 1) - 1).day());
  }
}

TEST(TimeZone, FindsTheOffsetOfAnInstantAsTheRulesDo) {
  for (const char* id : {"America/New_York", "Australia/Lord_Howe", "Africa/Cairo"}) {
    const TimeZone zone = *TimeZone::Find(id);
    for (int64_t seconds = 1'262'304'000; seconds < 1'325'376'000; seconds += 1800) {
      ASSERT_EQ(zone.OffsetAtInstant(seconds), zone.SeasonAt(seconds).offset);
      ASSERT_EQ(zone.OffsetAtInstant(seconds - 1), zone.SeasonAt(seconds - 1).offset);
    }
  }
}

TEST(DatetimePrinter, LeavesOutSectionsThatTheTypeCannotFill) {
  const char* pattern = "yyyy-MM-dd['T'HH:mm:ss[.SSS][XXX]]";
  EXPECT_EQ(Printed(DatetimePrinter::ForTimestamps(pattern, TimeZone(-9000)), -1),
            "1969-12-31T21:29:59.999-02:30");
  EXPECT_EQ(Printed(DatetimePrinter::ForTimestamps(pattern, std::nullopt), -1),
            "1969-12-31T23:59:59.999");
  EXPECT_EQ(Printed(DatetimePrinter::ForDates(pattern), -1), "1969-12-31");
  EXPECT_EQ(Printed(DatetimePrinter::ForDates("d H"), 0),
            "[INVALID_DATETIME_PATTERN] Cannot use the pattern \"d H\": a DATE has nothing to "
            "print for H. Leave it out.");
}

}  // namespace
}  // namespace ingate
