#include "ingate/base/text.h"

#include <array>
#include <atomic>
#include <stdexcept>
#include <vector>

#include "ingate/base/options.h"
#include "ingate/base/parallel.h"
#include "support/testing.h"

namespace ingate {
namespace {

TEST(Text, NamesMatchInAnyCaseAndScript) {
  EXPECT_EQ(NameKey(" Order  ID "), NameKey("order_id"));
  EXPECT_EQ(NameKey("ЦЕНА\xC2\xA0ТОВАРА"), NameKey("цена_товара"));
  EXPECT_EQ(NameKey("Cafe\xCC\x81"), NameKey("caf\xC3\xA9"));
  EXPECT_NE(NameKey("orderid"), NameKey("order_id"));
}

TEST(Text, PrintableSpellsOutWhatWouldSteerATerminal) {
  EXPECT_EQ(Printable("a\x1B[2J\r\n\t\x7F"), R"(a\x1B[2J\r\n\t\u007F)");
  EXPECT_EQ(Printable("\xC2\x9B \xE2\x80\xAE\xE2\x80\xAC \xE9 주문"),
            R"(\u009B \u202E\u202C \xE9 주문)");
  EXPECT_EQ(Printable("жжжж", 3), "жжж...");
}

TEST(Text, InvalidBytesAreSpelledAndTheRestIsKept) {
  EXPECT_EQ(AsUtf8("Caf\xE9\n\xC3\xA9\xED\xA0\x80"), "Caf\\xE9\n\xC3\xA9\\xED\\xA0\\x80");
}

TEST(Text, FirstBytesEndAtACharacter) {
  EXPECT_EQ(FirstBytes("a주문", 6), "a주");
  EXPECT_EQ(FirstBytes("a주문", 7), "a주문");
}

TEST(Text, JsonStringsAreEscaped) {
  std::string json;
  AppendJsonString("a\"\\\n\x01é", &json);
  EXPECT_EQ(json, R"("a\"\\\n\u0001é")");
}

TEST(Text, NumbersAndLists) {
  EXPECT_EQ(WithCommas(-123456), "-123,456");
  EXPECT_EQ(Counted(1, "record"), "1 record");
  EXPECT_EQ(Counted(1200, "record"), "1,200 records");
  EXPECT_EQ(Listed(std::vector<std::string>{"a", "b", "c"}, 2), "a, b and 1 more");
}

TEST(Options, AMisspelledChoiceNamesTheNearest) {
  EXPECT_EQ(Must(ParseChoice("mode", "failfast", {"PERMISSIVE", "FAILFAST"})), 1);
  EXPECT_THAT(ParseChoice("mode", "permisive", {"PERMISSIVE", "FAILFAST"}),
              FailsWith(ErrorKind::kUsage, "Did you mean PERMISSIVE?"));
  EXPECT_THAT(ParseCount("threads", "2x", 1, 8), FailsWith(ErrorKind::kUsage, "from 1 to 8"));
}

TEST(Parallel, EachTaskRunsOnceAndExceptionsBecomeStatuses) {
  std::array<std::atomic<int>, 100> runs{};
  Must(ParallelFor(runs.size(), 4, [&](size_t i) {
    ++runs.at(i);
    return Status::OK();
  }));
  for (const auto& count : runs) EXPECT_EQ(count, 1);
  EXPECT_THAT(ParallelFor(8, 4, [](size_t) -> Status { throw std::runtime_error("broken"); }),
              FailsWith(ErrorKind::kCouldNotRun, "broken"));
}

}  // namespace
}  // namespace ingate
