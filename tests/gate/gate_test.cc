// What must hold however a file is cut into blocks. The gate's behaviour as users meet it is tested
// through the command and Python, in tests/python.
#include "ingate/gate/gate.h"

#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/buffer.h>
#include <arrow/chunked_array.h>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <fmt/core.h>
#include <parquet/arrow/reader.h>

#include "ingate/value/format.h"
#include "support/testing.h"

namespace ingate {
namespace {

using testing::ElementsAre;

// These columns of each row, joined by "|".
std::vector<std::string> RowsIn(const std::string& folder, const std::vector<std::string>& names) {
  std::vector<std::string> rows;
  if (!std::filesystem::exists(folder)) return rows;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".parquet") continue;
    const auto reader =
        Must(parquet::arrow::OpenFile(std::make_shared<arrow::io::BufferReader>(
                                          arrow::Buffer::FromString(ReadFile(entry.path()))),
                                      arrow::default_memory_pool()));
    reader->set_use_threads(false);
    const auto table = Must(Must(reader->ReadTable())->CombineChunks());
    for (int64_t row = 0; row < table->num_rows(); ++row) {
      std::string& text = rows.emplace_back();
      for (const std::string& name : names) {
        const arrow::Array& values = *table->GetColumnByName(name)->chunk(0);
        if (&name != names.data()) text += '|';
        text += values.IsNull(row) ? "null" : FormatValue(*values.data(), row);
      }
    }
  }
  return rows;
}

struct Loaded {
  std::vector<std::string> clean;
  std::vector<std::string> rejects;
  std::string refusal;

  bool operator==(const Loaded&) const = default;
};

// Loads the text at several block sizes and thread counts, which must agree.
Loaded Load(const std::string& text, const OptionList& reader_options = {}) {
  const TempFolder folder;
  std::vector<Loaded> results;
  for (const auto& [block_bytes, threads] : {std::pair(0, 1), {1, 1}, {23, 4}, {700, 3}}) {
    const std::string to = folder / fmt::format("table{}", block_bytes);
    const Result<RunResult> result = RunGate({.sources = {folder.Write("a.csv", text)},
                                              .schema = "sku STRING, day DATE, price DECIMAL(8,2)",
                                              .to = to,
                                              .options = reader_options,
                                              .fail_above = Budget::Percent(100),
                                              .threads = threads,
                                              .block_bytes = block_bytes},
                                             false);
    results.push_back({RowsIn(to, {"_source_line", "sku", "day", "price", "_rescued_data"}),
                       RowsIn(to + "_quarantine", {"line", "offset", "reason", "message", "raw"}),
                       result.status().message()});
    EXPECT_EQ(results.back(), results.front()) << block_bytes << " bytes a block";
  }
  return results.front();
}

TEST(Gate, RejectsCarryTheirPlaceAndEveryFault) {
  const Loaded loaded = Load("sku,day,price,shelf\r\n\"a\r\nb\",,1.5,7\r\nc,never,4.005,\r\nd\r\n");
  EXPECT_THAT(loaded.clean, ElementsAre("2|a\r\nb|null|1.50|{\"shelf\":\"7\"}"));
  EXPECT_THAT(
      loaded.rejects,
      ElementsAre("4|36|type|day \"never\" is not a DATE written yyyy-MM-dd; price \"4.005\" "
                  "has more decimals than DECIMAL(8,2) keeps|c,never,4.005,",
                  "5|52|field_count|found 1 field, expected 4|d"));
}

TEST(Gate, RawBytesAreThoseOfTheFilesEncoding) {
  const Loaded loaded =
      Load("sku,day,price\n\xC0\xC1,,1\n\xC2,,\xC3\n\x98,,2\n", {{"encoding", "windows-1251"}});
  EXPECT_THAT(loaded.clean, ElementsAre("2|АБ|null|1.00|null"));
  EXPECT_THAT(loaded.rejects, ElementsAre("3|20|type|price \"Г\" is not a DECIMAL(8,2)|\xC2,,\xC3",
                                          testing::AllOf(testing::StartsWith("4|25|encoding|"),
                                                         testing::EndsWith("|\x98,,2"))));
}

TEST(Gate, OnlyALastRowThatHoldsTheSumIsATotal) {
  const std::string rows = "sku,day,price\na,,1.50\nTotal care,,1.50\nb,x,2\n";
  EXPECT_THAT(
      Load(rows + "Total:,,5\n\nend of report\n").rejects,
      testing::UnorderedElementsAre(testing::StartsWith("4|"),
                                    testing::StartsWith("5|45|syntax|the last row is a total"),
                                    testing::StartsWith("7|")));
  EXPECT_EQ(Load(rows + "ИТОГО,,3\n").clean.size(), 2);
  EXPECT_EQ(Load(rows + "Total,,4\n").clean.size(), 3);
}

std::string Rows(int count, std::string_view day, std::string_view price) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format("{:0100};{};{}\n", i, day, price);
  return text;
}

TEST(Gate, TheWholeFileOverrulesItsFirstRecords) {
  const std::string head = "sku;day;price\n" + Rows(100, "2025-04-27", "3");
  const Loaded loaded = Load(head + Rows(101, "28.04.2025", "1,5"));
  EXPECT_EQ(loaded.rejects.size(), 100);
  EXPECT_THAT(loaded.clean.back(), testing::EndsWith("|2025-04-28|1.50|null"));
  EXPECT_EQ(Load(head + Rows(99, "28.04.2025", "3")).rejects.size(), 99);
  EXPECT_EQ(Load(head + Rows(1, "", "1,5"), {{"mode", "FAILFAST"}}).clean.size(), 101);
}

TEST(Gate, OneEarlyStrayDoesNotMultiplyAColumn) {
  const Loaded loaded =
      Load("sku;day;price\n" + Rows(1, "", "12,50") + Rows(100, "", "5") + Rows(100, "", "1.250"));
  EXPECT_THAT(loaded.refusal, testing::StartsWith("[AMBIGUOUS_DECIMAL_MARK]"));
}

TEST(Gate, ALateValueInTheOtherOrderRefusesTheFile) {
  const Loaded loaded =
      Load("sku;day;price\n" + Rows(200, "27/04/2025", "1") + Rows(1, "04/27/2025", "1"));
  EXPECT_THAT(loaded.refusal,
              testing::HasSubstr("a.csv:202: day \"04/27/2025\" and \"27/04/2025\""));
  EXPECT_THAT(loaded.clean, testing::IsEmpty());
}

TEST(Gate, FailFastNamesTheFirstBadRecord) {
  const std::string text = "sku;day;price\n" + Rows(150, "", "1") + Rows(50, "", "x");
  EXPECT_THAT(Load(text, {{"mode", "FAILFAST"}}).refusal, testing::HasSubstr("a.csv:152: price"));
}

TEST(Budget, IsExceededOnlyAboveItsLimit) {
  const Budget percent = Must(Budget::Parse("warn_above", "0.7%"));
  EXPECT_FALSE(percent.ExceededBy(7, 1000));
  EXPECT_TRUE(percent.ExceededBy(7, 999));
  EXPECT_FALSE(Must(Budget::Parse("warn_above", "0")).ExceededBy(0, 10));
  EXPECT_TRUE(Budget::Records(2).ExceededBy(3, 1'000'000));
  for (const char* text : {"0.05", "101%", "-1", "nan%", "%", "1e3"}) {
    EXPECT_THAT(Budget::Parse("warn_above", text), FailsWith(ErrorKind::kUsage, "percentage"));
  }
}

}  // namespace
}  // namespace ingate
