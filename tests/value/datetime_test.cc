#include "ingate/value/datetime.h"

#include <chrono>

#include <arrow/type_fwd.h>
#include <cctz/time_zone.h>
#include <fmt/core.h>

#include "value/parsing.h"

namespace ingate {
namespace {

constexpr cctz::civil_second kEpoch;

std::optional<DatetimePattern> Pattern(std::string_view pattern, std::string_view locale = "") {
  if (pattern.empty()) return std::nullopt;
  return Must(DatetimePattern::Compile(
      pattern, locale.empty() ? EnglishLocale() : Must(FindLocale(locale))));
}

void ExpectDates(std::string_view pattern, const Cases& cases, std::string_view locale = "") {
  SCOPED_TRACE(std::string(pattern));
  ExpectCases(DateParser(Pattern(pattern, locale)), arrow::date32(), cases);
}

void ExpectTimes(std::string_view pattern, const Cases& cases,
                 std::optional<TimeZone> zone = TimeZone()) {
  SCOPED_TRACE(std::string(pattern));
  ExpectCases(TimestampParser(Pattern(pattern), zone), arrow::timestamp(arrow::TimeUnit::MICRO),
              cases);
}

TEST(Date, ReadsIso) {
  ExpectDates("", {{"2024-02-29", "2024-02-29"},
                   {"0001-01-01", "0001-01-01"},
                   {"9999-12-31", "9999-12-31"},
                   {"1582-10-10", "1582-10-10"},
                   {" 2024-1-5 ", "2024-01-05"}});
  ExpectDates("", Misspelled({"", "2024", "2024-01", "24-01-15", "0000-01-01", "10000-01-01",
                              "2023-02-29", "1900-02-29", "2024-04-31", "2024-13-01", "2024/01/15",
                              "2024-01-15T", "2024-01-15 10:00:00", std::string(5000, '1')}));
}

TEST(Date, AgreesWithChrono) {
  Dice dice;
  Checked parse((DateParser()));
  for (int i = 0; i < 30'000; ++i) {
    const auto year = static_cast<int>(dice.Between(1, 9999));
    const auto month = static_cast<int>(dice.Between(0, 13));
    const auto day = static_cast<int>(dice.Between(0, 32));
    const auto date = std::chrono::year(year) / month / day;
    std::optional<int32_t> expected;
    if (date.ok()) expected = std::chrono::sys_days(date).time_since_epoch().count();
    const std::string text = fmt::format("{:04}-{:02}-{:02}", year, month, day);
    ASSERT_EQ(parse(text), expected) << text;
    ASSERT_EQ(parse.took_fast_path(), date.ok());
    parse(dice.Mutated(text));
  }
}

TEST(Timestamp, ReadsIso) {
  ExpectTimes("", {{"2024-01-15", "2024-01-15 00:00:00"},
                   {"2024-01-15 10", "2024-01-15 10:00:00"},
                   {"2024-01-15T10:20", "2024-01-15 10:20:00"},
                   {"2024-1-5 1:2:3", "2024-01-05 01:02:03"},
                   {"2024-01-15 10:20:30.1", "2024-01-15 10:20:30.1"},
                   {"1969-12-31 23:59:59.9999999999", "1969-12-31 23:59:59.999999"},
                   {"2024-01-15T10:00:00.25Z", "2024-01-15 10:00:00.25"},
                   {"2024-01-15T10:00:00+09:00", "2024-01-15 01:00:00"},
                   {"2024-01-15T10:00:00-0330", "2024-01-15 13:30:00"},
                   {"2024-01-15T10:00:00 +03", "2024-01-15 07:00:00"},
                   {"2024-01-15 10:00:00 PST", "2024-01-15 18:00:00"},
                   {"2024-07-15 10:00:00 Europe/Berlin", "2024-07-15 08:00:00"}});
  ExpectTimes("", Misspelled({"", "12:30", "2024", "1705312800", "2024-01-15T",
                              "2024-01-15 10:", "2024-01-15 24:00:00", "2024-01-15 23:59:60",
                              "2024-01-15 10:20Z", "2024-01-15 10:00:00+18:01",
                              "2024-01-15 10:00:00 soon", "2024-07-15 10:00:00 BST"}));
}

TEST(Timestamp, WithNoZoneTakesNone) {
  ExpectTimes("",
              {{"2024-03-10 02:30:00", "2024-03-10 02:30:00"},
               {"2024-03-10 02:30:00Z", "spelling"},
               {"2024-03-10 02:30:00 UTC", "spelling"}},
              std::nullopt);
  ExpectTimes("yyyy H[X]", {{"2024 1", "2024-01-01 01:00:00"}, {"2024 1+01", "spelling"}},
              std::nullopt);
}

TEST(Timestamp, FollowsJavaAtChangesOfOffset) {
  ExpectTimes("",
              {{"2024-03-10 01:59:59", "2024-03-10 06:59:59"},
               {"2024-03-10 02:30:00", "2024-03-10 07:30:00"},
               {"2024-03-10 03:00:00", "2024-03-10 07:00:00"},
               {"2024-11-03 01:30:00", "2024-11-03 05:30:00"},
               {"2024-11-03 02:00:00", "2024-11-03 07:00:00"},
               {"2040-07-01 12:00:00", "2040-07-01 16:00:00"},
               {"9000-07-01 12:00:00", "9000-07-01 16:00:00"},
               {"1800-07-01 12:00:00", "1800-07-01 16:56:02"},
               {"2024-07-01 12:00:00Z", "2024-07-01 12:00:00"}},
              Must(TimeZone::Find("America/New_York")));
}

TEST(TimeZone, TakesSparksIds) {
  const std::vector<std::pair<std::string, int>> minutes_by_id = {
      {"UTC", 0},          {"GMT", 0},          {"Z", 0},
      {"+05:30", 330},     {"-0800", -480},     {"+1:00", 60},
      {"UTC+3", 180},      {"PST", -480},       {"EST", -300},
      {"BST", 360},        {"GMT-03:30", -210}, {"Etc/GMT+3", -180},
      {"Asia/Seoul", 540},
  };
  for (const auto& [id, minutes] : minutes_by_id) {
    EXPECT_EQ(Must(TimeZone::Find(id)).OffsetAt(1'705'312'800), minutes * 60) << id;
  }
  for (const char* id : {"", "utc", "Mars/Olympus", "Europe", "Europe/", "+19:00", "+", "+123",
                         "localtime", "/usr/share/zoneinfo/UTC", "Europe/../UTC", "right/UTC"}) {
    EXPECT_THAT(TimeZone::Find(id), FailsWith(ErrorKind::kUsage, "is not a time zone")) << id;
  }
}

TEST(TimeZone, AgreesWithCctz) {
  Dice dice;
  for (const char* id : {"America/New_York", "Europe/Dublin", "Africa/Casablanca", "Africa/Cairo",
                         "Australia/Lord_Howe", "Pacific/Apia", "Asia/Kolkata"}) {
    const TimeZone zone = Must(TimeZone::Find(id));
    cctz::time_zone rules;
    ASSERT_TRUE(cctz::load_time_zone(id, &rules));
    for (int i = 0; i < 2000; ++i) {
      const int64_t seconds = dice.Between(-3'000'000'000, 8'000'000'000);
      cctz::time_zone::civil_transition next;
      rules.next_transition(rules.lookup(kEpoch + seconds).pre, &next);
      for (const auto time : {kEpoch + seconds, next.from - 1, next.from, next.to - 1, next.to}) {
        const int64_t local = time - kEpoch;
        ASSERT_EQ(local - zone.OffsetAt(local), rules.lookup(time).pre.time_since_epoch().count())
            << id << " " << time;
      }
    }
  }
}

TEST(Pattern, ReadsDates) {
  ExpectDates("dd.MM.yyyy", {{"29.02.2024", "2024-02-29"},
                             {"29.02.2023", "spelling"},
                             {"1.2.2024", "spelling"},
                             {"01.02.24", "spelling"},
                             {"01.02.2024 ", "spelling"}});
  ExpectDates("d/M/yy", {{"1/2/99", "2099-02-01"}, {"01/12/00", "2000-12-01"}});
  ExpectDates("d/M/y", {{"1/2/2024", "2024-02-01"}, {"1/2/24", "0024-02-01"}});
  ExpectDates("yyyyMMdd", {{"20240115", "2024-01-15"}, {"2024115", "spelling"}});
  ExpectDates("yMMdd", {{"20240115", "2024-01-15"}});
  ExpectDates("yyyy-DDD", {{"2024-060", "2024-02-29"},
                           {"2024-366", "2024-12-31"},
                           {"2023-366", "spelling"},
                           {"2023-000", "spelling"}});
  ExpectDates("yyyy[/MM", {{"2024/03", "2024-03-01"}, {"2024", "2024-01-01"}});
  ExpectDates("[dd.MM.yyyy][yyyy/MM/dd]",
              {{"31.12.2024", "2024-12-31"}, {"2024/01/15", "2024-01-15"}, {"", "spelling"}});
  ExpectDates("d-MMM-yyyy", {{"9-sEp-2022", "2022-09-09"}, {"1-January-2024", "spelling"}});
  ExpectDates("[MMMM][MMM] d, yyyy", {{"May 1, 2024", "2024-05-01"},
                                      {"Jun 1, 2024", "2024-06-01"},
                                      {"SEPTEMBER 30, 2023", "2023-09-30"},
                                      {"Septembex 30, 2023", "spelling"}});
  ExpectDates("EEE yyyy-MM-dd G", {{"Mon 2024-01-15 AD", "2024-01-15"},
                                   {"Tue 2024-01-15 AD", "spelling"},
                                   {"Mon 2024-01-15 BC", "spelling"}});
  ExpectDates("yyyy'년' M'월' d'일'", {{"2024년 1월 5일", "2024-01-05"}});
  ExpectDates("yyyy''MM 'o''c'", {{"2024'03 O'c", "2024-03-01"}});
  ExpectDates("yyyy-MM-dd' 00:00:00'",
              {{"2024-01-15 00:00:00", "2024-01-15"}, {"2024-01-15 00:00:01", "spelling"}});
}

TEST(Pattern, ReadsTimes) {
  ExpectTimes("d/M/yyyy[['T'][ ]H:mm[:ss[.SSSSSSSSS]][XXX]]",
              {{"1/2/2024", "2024-02-01 00:00:00"},
               {"1/2/2024 3:04", "2024-02-01 03:04:00"},
               {"1/2/2024T03:04:05.5Z", "2024-02-01 03:04:05.5"},
               {"1/2/2024 3:04:05.123456789+01:00", "2024-02-01 02:04:05.123456"},
               {"1/2/2024 ", "spelling"},
               {"1/2/2024 24:00", "spelling"},
               {"1/2/2024 3:04:05.", "spelling"}});
  ExpectTimes("M/d/yyyy h:mm[:ss][ ]a", {{"1/2/2024 12:00AM", "2024-01-02 00:00:00"},
                                         {"1/2/2024 12:00:01 pm", "2024-01-02 12:00:01"},
                                         {"1/2/2024 1:05 PM", "2024-01-02 13:05:00"},
                                         {"1/2/2024 0:30 AM", "spelling"},
                                         {"1/2/2024 13:00 PM", "spelling"}});
  ExpectTimes("hh:mm", {{"12:30", "1970-01-01 00:30:00"}, {"13:30", "spelling"}});
  ExpectTimes("HH a", {{"13 PM", "1970-01-01 13:00:00"}, {"01 PM", "spelling"}});
  ExpectTimes("k", {{"24", "1970-01-01 00:00:00"}, {"0", "spelling"}});
  ExpectTimes("K a", {{"0 PM", "1970-01-01 12:00:00"}, {"12 PM", "spelling"}});
  ExpectTimes("Hmmss", {{"90102", "1970-01-01 09:01:02"}, {"190102", "1970-01-01 19:01:02"}});
  ExpectTimes("ss.SSS", {{"01.5", "1970-01-01 00:00:01.5"}, {"01.1234", "spelling"}});
}

TEST(Pattern, ReadsZones) {
  struct Case {
    std::string letters, zone, utc;
  };
  const std::vector<Case> cases = {
      {"X", "+01", "11:00:00"},
      {"X", "+0130", "10:30:00"},
      {"XX", "+01", ""},
      {"XXX", "Z", "12:00:00"},
      {"XXX", "+0130", ""},
      {"XXX", "+19:00", ""},
      {"XXXXX", "+01:30:15", "10:29:45"},
      {"xxx", "Z", ""},
      {"Z", "-0700", "19:00:00"},
      {"O", "GMT+1", "11:00:00"},
      {"O", "GMT", "12:00:00"},
      {"ZZZZ", "GMT+1", ""},
      {"OOOO", "GMT-01:30", "13:30:00"},
      {"VV", "Asia/Tokyo", "03:00:00"},
      {"VV", "Asia/Nowhere", ""},
      {"z", "CEST", "10:00:00"},
      {"z", "PST", "19:00:00"},
      {"z", "BST", ""},
      {"zzzz", "Japan Standard Time", "03:00:00"},
  };
  for (const auto& [letters, zone, utc] : cases) {
    ExpectTimes("yyyy-MM-dd HH " + letters,
                {{"2024-07-15 12 " + zone, utc.empty() ? "spelling" : "2024-07-15 " + utc}});
  }
  ExpectTimes("yyyy-MM-dd HH:mm z", {{"2024-11-03 01:30 PDT", "2024-11-03 08:30:00"},
                                     {"2024-11-03 01:30 PST", "2024-11-03 09:30:00"}});
}

TEST(Pattern, ExplainsMistakes) {
  const Cases cases = {
      {"YYYY-MM-dd", "write yyyy"},
      {"yyyy-MM-DD", "write dd"},
      {"yyyy-MM-ddTHH", "write 'T'"},
      {"%Y-%m-%d", "strftime"},
      {"yyyy 'at", "not closed"},
      {"yyyy]", "has no ["},
      {"yyyy#", "reserved"},
      {"ddd", "at most dd."},
      {"MMMMM", "at most MMMM."},
      {"hh A", "write a"},
      {"yyyy-ww", "weeks"},
      {"V", "write VV"},
      {"", "reads no part"},
      {std::string(17, '[') + "y", "nest"},
      {std::string(1001, '-'), "longer than"},
  };
  for (const auto& [pattern, message] : cases) {
    EXPECT_THAT(DatetimePattern::Compile(pattern), FailsWith(ErrorKind::kUsage, message));
  }
}

// Random digits in a known layout are what would expose a layout that was wrongly remembered.
TEST(Timestamp, FastPathAgreesOnChangedText) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> samples = {
      {"",
       {"2024-01-15", "2024-01-15 10:20:30", "2024-01-15T10:20:30.123456789Z",
        "2024-01-15T10:20:30.5-11:30"}},
      {"d/M/yyyy[['T'][ ]H:mm[:ss[.SSSSSSSSS]][XXX]]",
       {"1/2/2024", "11/02/2024 3:04Z", "1/12/2024T13:04:05.1234567-01:30"}},
      {"M/d/yy h:mm[:ss][ ]a", {"1/2/24 12:00AM", "11/12/24 1:05:06 pm"}},
      {"[MMMM][MMM] d, y", {"May 1, 2024", "September 11, 24"}},
      {"yyyyMMddHHmmssSSSX", {"20240115102030123+01", "202401151020301-0130"}},
      {"yyyy-MM-dd[' 00'][ HH]", {"2024-01-15 00", "2024-01-15 10"}},
      {"yyyy-MM[-MM][-dd]", {"2024-01-01", "2024-01-02"}},
      {"yyyy[XXX][+HH:mm]", {"2024+17:00", "2024+19:00"}},
      {"yyyy H[ a]", {"2024 11 AM", "2024 13 PM", "2024 011"}},
      {"EEE d MMM yyyy", {"Mon 15 Jan 2024"}},
  };
  Dice dice;
  for (const auto& [pattern, texts] : samples) {
    SCOPED_TRACE(pattern);
    Checked parse(TimestampParser(Pattern(pattern), Must(TimeZone::Find("Europe/Berlin"))));
    for (size_t i = 0; i < 3000; ++i) {
      std::string text = texts[i % texts.size()];
      ASSERT_TRUE(parse(text) && parse.took_fast_path()) << text;
      parse(dice.Mutated(text));
      for (char& c : text) {
        if (IsDigit(c) && dice.Between(0, 3) == 0) c = dice.Of("00112233456789");
      }
      parse(text);
    }
  }
}

TEST(Locale, SetsTheDecimalMark) {
  for (const char* tag : {"de-DE", "de_DE", "fr", "pt-BR", "es-ES", "RU", "tr", "nb-NO"}) {
    EXPECT_EQ(Must(FindLocale(tag)).decimal_mark, ',') << tag;
  }
  for (const char* tag : {"en-US", "de-CH", "es-MX", "ja", "zh-CN", "ar-EG"}) {
    EXPECT_EQ(Must(FindLocale(tag)).decimal_mark, '.') << tag;
  }
  for (const char* tag : {"", "xx", "german", "de DE", "und"}) {
    EXPECT_THAT(FindLocale(tag), FailsWith(ErrorKind::kUsage, "not a known locale")) << tag;
  }
}

TEST(Locale, SetsNames) {
  ExpectDates("d. MMMM yyyy",
              {{"1. März 2024", "2024-03-01"},
               {"1. MÄRZ 2024", "2024-03-01"},
               {"1. March 2024", "spelling"}},
              "de-DE");
  ExpectDates("EEEE d MMM yyyy", {{"dimanche 4 févr. 2024", "2024-02-04"}}, "fr");
  ExpectDates("d MMMM yyyy", {{"1 Января 2024", "2024-01-01"}}, "ru");
  ExpectDates("LLLL yyyy", {{"červenec 2024", "2024-07-01"}, {"červen 2024", "2024-06-01"}}, "cs");
}

}  // namespace
}  // namespace ingate
