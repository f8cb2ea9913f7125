#include <optional>
#include <random>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/type.h>

#include "ingate/record/column_builder.h"
#include "ingate/record/read_options.h"
#include "ingate/value/format.h"
#include "support/testing.h"

namespace ingate {
namespace {

// Adds a random value and returns its text.
std::string AddValue(std::mt19937& random, ColumnBuilder* column) {
  if (column->type()->id() == arrow::Type::BOOL) {
    const bool value = random() % 2 == 0;
    *column->AddValues<bool>(1) = value;
    return value ? "true" : "false";
  }
  const auto number = static_cast<int16_t>(random());
  if (column->type()->id() == arrow::Type::INT16) {
    *column->AddValues<int16_t>(1) = number;
  } else {
    column->AddText(std::to_string(number));
  }
  return std::to_string(number);
}

TEST(ColumnBuilder, CopiesOutExactlyTheChosenRows) {
  std::mt19937 random(1);
  for (const auto& type : {arrow::boolean(), arrow::int16(), arrow::utf8()}) {
    ColumnBuilder column(type);
    for (int round = 0; round < 300; ++round) {
      column.Clear();
      std::vector<RowRange> ranges;
      std::vector<std::string> expected;
      for (uint32_t row = 0, rows = random() % 70; row < rows; ++row) {
        const bool is_null = round % 2 == 0 && random() % 4 == 0;
        if (is_null) column.AddNull();
        const std::string value = is_null ? "null" : AddValue(random, &column);
        if (random() % 9 == 0) continue;
        if (ranges.empty() || ranges.back().end != row) ranges.push_back({row, row});
        ++ranges.back().end;
        expected.push_back(value);
      }
      const auto array = arrow::MakeArray(Must(column.Finish(ranges)));
      Must(array->ValidateFull());
      std::vector<std::string> got(array->length(), "null");
      for (int64_t row = 0; row < array->length(); ++row) {
        if (array->IsValid(row)) got[row] = FormatValue(*array->data(), row);
      }
      ASSERT_EQ(got, expected);
    }
  }
}

TEST(ReadOptions, NamesAreSparksInAnyCaseAndTheLastWins) {
  const ReadOptions options = Must(ParseReadOptions({{"SEP", ";"},
                                                     {"delimiter", "\\t"},
                                                     {"quote", ""},
                                                     {"escape", "\\"},
                                                     {"nullvalues", R"(["a,b", "-"])"},
                                                     {"nullValue", "NA"},
                                                     {"mode", "dropMalformed"}}));
  EXPECT_EQ(options.separator, "\t");
  EXPECT_EQ(options.quote, '\0');
  EXPECT_EQ(options.escape, '\\');
  EXPECT_THAT(options.NullWordList(), testing::ElementsAre("a,b", "-", "NA"));
  EXPECT_EQ(options.mode, ReadMode::kDropMalformed);
}

TEST(ReadOptions, MistakesAreNamed) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"seperator", ";", "There is no reader option \"seperator\""},
      {"dateformt", "y", "Did you mean dateFormat?"},
      {"mode", "FAILFST", "Did you mean FAILFAST?"},
      {"sep", "", "cannot be empty"},
      {"escape", "ab", "is not one ASCII character"},
      {"header", "yes", "is none of false, true"},
      {"nullValues", "[1]", "is not a list of strings"},
      {"maxRecordBytes", "0", "is not a whole number"},
      {"dateFormat", "YYYY-MM-dd", "yyyy"},
      {"dateFormat", "yyyy-mm-dd", "MM"},
      {"badRecordsPath", "x", "quarantine"},
  };
  for (const auto& [name, value, message] : cases) {
    EXPECT_THAT(ParseReadOptions({{name, value}}), FailsWith(ErrorKind::kUsage, message));
  }
}

}  // namespace
}  // namespace ingate
