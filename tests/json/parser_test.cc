#include <string>
#include <vector>

#include "ingate/schema/schema.h"
#include "support/json_layout.h"
#include "support/seen_records.h"

namespace ingate::json {
namespace {

struct Case {
  std::string text;
  std::vector<std::string> expected;
  OptionList options;
};

// With `partial`, a bad row shows what is kept of it.
std::vector<std::string> Read(std::string_view ddl, const Case& c, Framing framing, bool partial) {
  const auto schema = Must(ParseSchema(ddl));
  const auto format = MakeFormat(JsonLayoutOf(*schema, c.options, framing));
  const std::string padded = c.text + '\0' + std::string(kPadding, '"');
  ParsedBlock block(*schema);
  format->MakeParser()->Parse({{padded.data(), c.text.size()}, true}, &block);
  if (partial) block.faults.clear();
  std::vector<std::string> lines;
  for (const SeenRecord& record : RecordsOf(block, schema->num_fields())) {
    lines.push_back(framing == Framing::kLines
                        ? record.outcome
                        : fmt::format("{}: {}", record.line + 1, record.outcome));
  }
  if (block.problem) lines.emplace_back(block.problem->condition);
  return lines;
}

void Expect(std::string_view ddl, const std::vector<Case>& cases, Framing framing = Framing::kLines,
            bool partial = false) {
  for (const Case& c : cases) EXPECT_EQ(Read(ddl, c, framing, partial), c.expected) << c.text;
}

constexpr std::string_view kOrder =
    "id INT, items ARRAY<STRUCT<sku: STRING NOT NULL, qty: INT>>, prices MAP<STRING, INT>";

TEST(JsonParser, FaultsNameTheirPath) {
  Expect(kOrder, {
                     {R"({"id":1,"items":[{"sku":"a","qty":2},null],"prices":{"EUR":3}})",
                      {"1|[{a,2},null]|[{EUR,3}]"}},
                     {R"({"items":[{"sku":"a"},{"sku":"b"},{"sku":"c","qty":"x"}]})",
                      {"!type@items[2].qty"}},
                     {R"({"items":[{"qty":1},{"sku":null}],"prices":{"a\"b":1.5}})",
                      {R"(!null@items[0].sku!null@items[1].sku!type@prices["a\"b"])"}},
                     {R"({"id":"1","items":{}})", {"!type@0!type@1"}},
                 });
}

TEST(JsonParser, UnknownKeysAreRescuedAsStandardJson) {
  const OptionList lenient = {{"allowComments", "true"},
                              {"allowUnquotedFieldNames", "true"},
                              {"allowNumericLeadingZeros", "true"}};
  Expect(kOrder,
         {
             {R"({"ID":1,"x":[1, {"y":null}],"items":[{"sku":"a","hue":"red"}]})",
              {R"(1|[{a,null}]|null +{"x":[1, {"y":null}],"items[0].hue":"red"})"}},
             {R"({id:1,x:{a:'it"s',/*no*/b:[-007.5,NaN]}})",
              {R"(1|null|null +{"x":{"a":"it\"s","b":[-7.5,"NaN"]}})"},
              lenient},
             {"{\"x\":1}\n{}\n{\"id\":null}", {"!field_count", "!field_count", "null|null|null"}},
         });
}

TEST(JsonParser, AKeyMayComeTwiceOnlyWithOneValue) {
  std::string large = R"({"prices":{)";
  for (int i = 0; i < 100; ++i) large += fmt::format(R"("k{}":{},)", i, i);
  Expect(kOrder, {
                     {R"({"id":1,"id":1,"prices":{"a":1,"\u0061":1}})", {"1|null|[{a,1}]"}},
                     {R"({"id":1,"id":2})", {"!syntax@0"}},
                     {R"({"prices":{"a":1,"b":2,"a":3}})", {R"(!syntax@prices["a"])"}},
                     {large + R"("k3":4}})", {R"(!syntax@prices["k3"])"}},
                 });
}

TEST(JsonParser, NumbersAreReadFromTheirDigits) {
  Expect(
      "d DECIMAL(38,10), n BIGINT, t TIMESTAMP, s STRING",
      {
          {R"({"d":1234567890123456789012345678.0123456789,"n":9007199254740993,"t":86400,"s":1.10})",
           {"1234567890123456789012345678.0123456789|9007199254740993|1970-01-02 00:00:00|1.10"}},
          {R"({"d":1e-11,"n":1.0,"t":1705312800000})", {"!type@0!type@1!type@2"}},
          {R"({"d":"-999","n":-999,"s":"-999"})", {"null|null|null|null"}, {{"nullValue", "-999"}}},
      });
}

TEST(JsonParser, ABrokenLineCostsOnlyItself) {
  Expect("id INT, tags ARRAY<INT>",
         {
             {"{\"id\":1,\"tags\":[1,2\n{\"id\":2,\"tags\":[3]}\r\n\n{\"id\":3}{\"id\":4}\r7\n[{"
              "\"id\":5},6]",
              {"!syntax the record is cut short", "2|[3]",
               "!syntax expected the line to end at character 9",
               "!syntax expected an object at character 1", "5|null",
               "!syntax expected an object at character 1"}},
             {R"({"id":1,"x":)" + std::string(255, '[') + std::string(255, ']') + "}",
              {R"(1|null +{"x":)" + std::string(255, '[') + std::string(255, ']') + "}"}},
             {R"({"id":1,"x":)" + std::string(100'000, '['),
              {"!syntax it is nested more than 256 deep at character 268"}},
         });
}

TEST(JsonParser, ElementsOfAnArray) {
  Expect("id INT",
         {
             {"\n {\"id\":\n1},\n {\"id\":x,\"a\":[\"]\"]},\n 3,\n {\"id\":4}\n]\n",
              {"2: 1", "4: !syntax expected a value at character 7",
               "5: !syntax expected an object at character 1", "6: 4"}},
             {"{\"id\":1,\"a\":\"cut\n{\"id\":2}] [{\"id\":3},]",
              {"1: !syntax the record is cut short", "2: 2", "2: 3"}},
             {"{\"id\":1},", {"1: 1", "FAILED_READ_FILE.TRUNCATED"}},
             {"{\"id\":1},{\"id\"", {"1: 1", "FAILED_READ_FILE.TRUNCATED"}},
             {"{\"id\":1}] more", {"1: 1", "MALFORMED_JSON_DOCUMENT"}},
         },
         Framing::kArray);
}

// As Spark records them under PERMISSIVE.
TEST(JsonParser, PartialResults) {
  Expect(
      "s STRUCT<a: INT, b: STRING>, l ARRAY<INT>, m MAP<STRING, INT>, ls ARRAY<STRUCT<a: INT>>, id "
      "INT",
      {
          {R"({"s":{"a":"x","b":"kept"},"l":[1,"x",3],"m":{"a":1,"b":"x"},"ls":[{"a":"x"},{"a":5}],"id":7})",
           {"{null,kept}|null|null|[{null},{5}]|7"}},
          {"{\"id\":\"x\",\"id\":2}\n{\"id\":3,\"id\":\"y\"}",
           {"null|null|null|null|2", "null|null|null|null|3"}},
      },
      Framing::kLines, true);
}

}  // namespace
}  // namespace ingate::json
