#include "ingate/csv/parser.h"

#include <string>
#include <vector>

#include "support/csv_text.h"

namespace ingate::csv {
namespace {

// Padding that would mislead a loop that trusted it.
std::string Padded(const std::string& text, char filler) {
  return text + std::string(kPadding, filler);
}

// One "line: outcome" for each record, which every SIMD target and the scalar reference agree on.
std::vector<std::string> Read(const std::string& text, const OptionList& options = {},
                              std::string_view ddl = "id INT, v STRING") {
  const auto schema = Must(ParseSchema(ddl));
  Layout layout = LayoutOf(*schema, options);
  const std::string padded = Padded(text, '"');
  const auto read = [&] {
    ParsedBlock block(*schema);
    Parser(layout).Parse({{padded.data(), text.size()}, true}, &block);
    std::vector<std::string> lines;
    for (const SeenRecord& record : RecordsOf(block, schema->num_fields())) {
      lines.push_back(fmt::format("{}: {}", record.line + 1, record.outcome));
    }
    if (block.problem) lines.emplace_back(block.problem->condition);
    return lines;
  };
  layout.simd = false;
  auto reference = read();
  layout.simd = true;
  ForEachSimdTarget([&] { EXPECT_EQ(read(), reference); });
  return reference;
}

struct Case {
  std::string text;
  std::vector<std::string> expected;
  OptionList options;
};

void Expect(const std::vector<Case>& cases) {
  for (const Case& c : cases) EXPECT_EQ(Read(c.text, c.options), c.expected) << c.text;
}

TEST(CsvParser, Quotes) {
  Expect({
      {"1,\"a,b\"\n2,\"say \"\"hi\"\"\"\n3,\"\"\n4,\n",
       {"1: 1|a,b", "2: 2|say \"hi\"", "3: 3|", "4: 4|null"}},
      {"1,\"a\r\nb\rc\"\n2,d", {"1: 1|a\r\nb\rc", "4: 2|d"}},
      {"1,3/4\" pipe\n2,1/2\" valve\n", {"1: 1|3/4\" pipe", "2: 2|1/2\" valve"}},
      {"1, \" a \" \n\"2\",b\n", {"1: 1| a ", "2: 2|b"}},
      // A stray quote costs its own line.
      {"1,\"open\n2,b\n3,\"c\"\n", {"1: !quote@1", "2: 2|b", "3: 3|c"}},
      {"1,\"open\n2,b\n", {"1: !quote@1", "2: 2|b"}},
      {"1,\"a\"b\n2,c\n", {"1: !quote@1", "2: 2|c"}},
      // Quoted text never turns into records.
      {"x,\"a\n2,b\"\n3,c\n", {"1: !type@0", "3: 3|c"}},
      {"1,\"a\n2,b\",more\n3,c\n", {"1: !field_count", "3: 3|c"}},
  });
}

TEST(CsvParser, Dialects) {
  Expect({
      {"1||a|b\n2||\"x||y\"\n3||\n4|||c",
       {"1: 1|a|b", "2: 2|x||y", "3: 3|null", "4: 4||c"},
       {{"sep", "||"}}},
      {"1,a;2,b\nc;", {"1: 1|a", "2: 2|b\nc"}, {{"lineSep", ";"}}},
      {"1,\"a\\\"b\\\\\\n\"\n2,c\\d\n", {"1: 1|a\"b\\\\n", "2: 2|c\\d"}, {{"escape", "\\"}}},
      {"1,\"a\"\n", {"1: 1|\"a\""}, {{"quote", ""}}},
      {"#1,\"a\n2,#b\n", {"2: 2|#b"}, {{"comment", "#"}}},
      {"1,\"a\nb\"\n2,c\n", {"1: !quote@1", "2: !field_count", "3: 2|c"}, {{"multiLine", "false"}}},
      {" 1,a\n2, b \n", {"1: !type@0", "2: 2| b"}, {{"ignoreLeadingWhiteSpace", "false"}}},
  });
}

TEST(CsvParser, UnescapedQuoteHandling) {
  const auto with = [](const char* how) { return OptionList{{"unescapedQuoteHandling", how}}; };
  const std::string text = "1,\"a \"b\" c\"\n";
  Expect({
      {text, {"1: 1|a \"b\" c"}, with("STOP_AT_CLOSING_QUOTE")},
      {text, {"1: 1|\"a b\" c\""}, with("BACK_TO_DELIMITER")},
      {text, {"1: 1|\"a \"b\" c\""}, with("STOP_AT_DELIMITER")},
      {text, {"1: 1|null"}, with("SKIP_VALUE")},
      {text, {"MALFORMED_CSV_RECORD"}, with("RAISE_ERROR")},
  });
}

TEST(CsvParser, NullsAndEmptyValues) {
  Expect({
      {"-999,NA\n1,\"NA\"\n2,NAN\n",
       {"1: null|null", "2: 1|null", "3: 2|NAN"},
       {{"nullValues", "-999,NA"}}},
      {"1,\"\"\n", {"1: 1|null"}, {{"nullValue", ""}}},
      {"\"\",a\n1,\"\"\n", {"1: 0|a", "2: 1|0"}, {{"emptyValue", "0"}}},
  });
  EXPECT_THAT(Read("x,\n1,\"\"\n", {}, "id INT, v STRING NOT NULL"),
              testing::ElementsAre("1: !type@0!null@1", "2: 1|"));
}

TEST(CsvParser, LinesThatAreNotRecords) {
  Expect({
      {"\n,\n  \n\"\",\"\"\n1,a\n", {"5: 1|a"}},
      {"1,a\nid,v\n\xEF\xBB\xBF\"id\", v\nID,V\n2,b\n", {"1: 1|a", "4: !syntax", "5: 2|b"}},
      {"1,a\nv,id\n2,b\n", {"1: 1|a", "HEADER_REORDERED"}},
  });
  EXPECT_THAT(Read("a,b\nB,A\n", {}, "a STRING, b STRING"),
              testing::ElementsAre("HEADER_REORDERED"));
  EXPECT_THAT(Read("b,a,d\n2,1,9\n", {}, "a INT, b INT, c INT"),
              testing::ElementsAre("HEADER_REORDERED"));
  EXPECT_THAT(Read("name\nName\n", {}, "name STRING"), testing::ElementsAre("2: Name"));
}

TEST(CsvParser, InvalidBytesAndLargeRecords) {
  Expect({
      {"1,caf\xE9\n2,caf\xC3\xA9\n\xFF\n",
       {"1: !encoding@1", "2: 2|caf\xC3\xA9", "3: !encoding!field_count"}},
      {"1,\"abc\ndef\"\n2,abcdef\n", {"1: !too_large", "3: 2|abcdef"}, {{"maxRecordBytes", "8"}}},
  });
}

TEST(CsvParser, EverySimdTargetAgreesWithTheScalarReference) {
  const auto schema = Must(ParseSchema(kDirtySchema));
  std::mt19937 random(2);
  for (const OptionList& options : DirtyOptions()) {
    Layout layout = LayoutOf(*schema, options);
    ParsedBlock block(*schema);
    for (int round = 0; round < 120; ++round) {
      const std::string text = DirtyCsv(random, layout.dialect);
      const std::string padded = Padded(text, "\",\n|"[round % 4]);
      const auto read = [&](bool simd) {
        layout.simd = simd;
        Parser(layout).Parse({{padded.data(), text.size()}, round % 3 != 0}, &block);
        return std::tuple(RecordsOf(block, schema->num_fields()), block.consumed, block.lines,
                          block.skipped);
      };
      const auto reference = read(false);
      ForEachSimdTarget([&] { ASSERT_EQ(read(true), reference) << text; });
    }
  }
}

}  // namespace
}  // namespace ingate::csv
