#include "ingate/infer/infer.h"

#include <random>
#include <string>
#include <vector>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/schema/schema.h"
#include "support/testing.h"

namespace ingate {
namespace {

using testing::Contains;
using testing::HasSubstr;

Result<Inference> InferText(const std::string& text, InferOptions options = {}) {
  const TempFolder folder;
  options.sources = {folder.Write(text.starts_with('{') ? "in.json" : "in.csv", text)};
  return RunInference(options);
}

std::string Everything(const Inference& inference) {
  std::string out = ToDdl(*inference.schema);
  for (const auto& [name, value] : inference.options) out += fmt::format("; {}={}", name, value);
  for (const std::string& remark : inference.remarks) out += '\n' + remark;
  for (const auto& remarks : inference.column_remarks) {
    for (const std::string& remark : remarks) out += '\n' + remark;
  }
  return out;
}

std::string Contract(const std::string& text, const InferOptions& options = {}) {
  const std::string all = Everything(Must(InferText(text, options)));
  return all.substr(0, all.find('\n'));
}

std::string Keys(int from, int to) {
  std::string members;
  for (int key = from; key < to; ++key) members += fmt::format("\"k{}\":{},", key, key);
  members.pop_back();
  return '{' + members + '}';
}

TEST(Infer, ProposesTheMajority) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a\n1\n2\ntwo\n", "a INT"},
      {"a\n1\ntwo\n", "a STRING"},
      {"a,b,c\n1,1,1\n2.5,2147483648,9223372036854775808\n", "a DOUBLE, b BIGINT, c DECIMAL(19,0)"},
      {"a,b,c,d\n1,1,1,1.5\n2,2,2,2\n007,+7900,12E4,12E4\n",
       "a STRING, b STRING, c STRING, d DOUBLE"},
      {"a\n555 123 456\n", "a STRING"},
      {"a;b\n1,5;27.04.2025\n1.234,5;01.02.2025\n", "a DOUBLE, b DATE"},
      {"a,b\n4/27/2025 1:05 PM,\"Jan 5, 2024\"\n", "a TIMESTAMP, b DATE"},
      {"a,b,c\n01/02/2024,\"1,250\",1/2/24\n", "a STRING, b STRING, c STRING"},
      {"a,b\n1,x\nN/A,N/A\n", R"(a INT, b STRING; nullValues=["N/A"])"},
      {"a,b\n1,DE\n2,NA\nNA,FR\n", "a INT, b STRING"},
      {"a,b\n1,2\n3,4\n5,6\nx,y,z\n", "a INT, b INT"},
      {"Orders of May\n\nid|name\n1|x\n2|y\n", "id INT, name STRING"},
      {"id,name,\n1,x,\n", "id INT, name STRING"},
      {"1;x\n2;y\n", "_c0 INT, _c1 STRING; header=false; sep=;"},
      {"a,A\n1,2\n", "a0 INT, A1 INT; enforceSchema=true; sep=,"},
      {R"({"b":1,"a":[{"d":"2024-01-15"}],"B":2,"e":{}})",
       "b INT, a ARRAY<STRUCT<d: DATE>>, e STRING"},
      {"{\"a\":1}\n{\"a\":\"x\",\"cut\":\n", "a INT"},
      {"{\"m\":" + Keys(0, 1001) + "}", "m MAP<STRING, INT>"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(Contract(text), expected) << text;
}

TEST(Infer, ExplainsAFallBack) {
  std::string text = "qty\n";
  for (int line = 2; line <= 6001; ++line) text += line >= 412 && line < 448 ? "two\n" : "1\n";
  for (const bool spark : {false, true}) {
    const Inference inference = Must(InferText(text, {.spark = spark}));
    EXPECT_EQ(ToDdl(*inference.schema), spark ? "qty STRING" : "qty INT");
    EXPECT_THAT(inference.column_remarks[0],
                Contains("qty: 99.4% INT, STRING because of \"two\" at line 412 and 35 more"));
  }
}

TEST(Infer, KeepsTheRejectsUnderHalfOfTheRecords) {
  EXPECT_EQ(Contract("a,b\n1,1\nx,1\nx,1\n1,x\n1,x\n"), "a STRING, b INT");
}

TEST(Infer, KeysOfBadRecordsDoNotMakeAMap) {
  EXPECT_EQ(Contract("{\"m\":{\"a\":1}}\n{\"m\":" + Keys(0, 2000) + "\n{\"m\":{\"b\":1}}\n"),
            "m STRUCT<a: INT, b: INT>");
}

TEST(Infer, RefusesRecordsWhoseOwnKeysAreData) {
  EXPECT_THAT(InferText(Keys(0, kMaxColumns + 1)),
              FailsWith(ErrorKind::kRefused, "TOO_MANY_COLUMNS"));
}

std::string MixedText(bool json, uint32_t seed) {
  const std::vector<std::vector<std::string>> pools = {
      {"1", "-7", "0", "2147483648"},
      {"1.5", "1.250", "0.125", "1e3", "22"},
      {"true", "false"},
      {"\"2024-01-15\"", "\"2024-01-15 10:00:00\"", "\"2025-02-30\""},
      {"\"27/04/2025\"", "\"01/02/2025\"", "\"31/02/2025\""},
      {"\"N/A\"", "\"two\"", "\"007\"", "\"Jan 5, 2024\"", "\"\"", "null", "\"NA\"", "\"a\nb\""}};
  std::mt19937 random(seed);
  std::string text = json ? "{\"c0\":1}\n" : "c0,c1,c2,c3,c4,c5\n";
  for (int record = 0; record < 600; ++record) {
    std::string line = json ? fmt::format("{{\"m\":{},", Keys(2 * record, (2 * record) + 2)) : "";
    for (size_t column = 0; column < pools.size(); ++column) {
      const auto& pool = pools[random() % 50 == 0 ? random() % pools.size() : column];
      const std::string& value = pool[random() % (random() % 4 == 0 ? pool.size() : 1)];
      line += json ? fmt::format("\"c{}\":[{}],", column, value) : value + ',';
    }
    line.pop_back();
    if (json) line += '}';
    text += (random() % 40 == 0 ? line.substr(0, line.size() / 2) : line) + '\n';
  }
  return text;
}

TEST(Infer, AnswersTheSameHoweverTheFileIsCut) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    const std::string text = MixedText(seed % 2 == 0, seed);
    InferOptions options{.options = {{"samplingRatio", seed < 6 ? "1" : "0.5"}},
                         .spark = seed % 3 == 2,
                         .threads = 1};
    const std::string expected = Everything(Must(InferText(text, options)));
    EXPECT_THAT(expected, HasSubstr("STRING because of"));
    for (const auto& [threads, block_bytes] : {std::pair(1, 1), {2, 97}, {4, 1000}, {3, 9000}}) {
      options.threads = threads;
      options.block_bytes = block_bytes;
      EXPECT_EQ(Everything(Must(InferText(text, options))), expected) << seed << ' ' << block_bytes;
    }
  }
}

}  // namespace
}  // namespace ingate
