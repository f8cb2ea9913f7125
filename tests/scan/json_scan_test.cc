// The JSON parser against simdjson, on well-formed and mutated text, however it is cut into blocks.
#include <algorithm>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <arrow/buffer.h>
#include <simdjson.h>

#include "ingate/base/text.h"
#include "ingate/schema/schema.h"
#include "scan/collector.h"
#include "support/json_layout.h"

namespace ingate {
namespace {

using json::Framing;
using simdjson::dom::element;

constexpr std::string_view kSchema =
    "n BIGINT, d DOUBLE, b BOOLEAN, s STRING, l ARRAY<STRUCT<n: BIGINT, s: STRING>>, "
    "m MAP<STRING, ARRAY<DOUBLE>>, o STRUCT<b: BOOLEAN, o: STRUCT<s: STRING>>";

class Generator {
 public:
  explicit Generator(std::vector<std::string> spaces) : spaces_(std::move(spaces)) {}

  std::string Record(const arrow::Schema& schema) { return Object(schema.fields()); }

  void Mutate(std::string* text, std::vector<std::string> pieces = {}) {
    pieces.insert(pieces.end(), {"\"", "\\",   ",",   ":",       "{", "}", "[",
                                 "]",  "0",    "-",   ".",       "e", "t", " ",
                                 "\t", "\xFF", "\\u", "\\uD800", "'", "/", std::string(1, '\0'),
                                 ""});
    text->replace(Below(text->size() + 1), Below(2), Pick(pieces));
  }

  size_t Below(size_t limit) { return random_() % limit; }

 private:
  std::string Pick(const std::vector<std::string>& all) { return all[Below(all.size())]; }
  std::string Spaced(const std::string& token) { return Pick(spaces_) + token + Pick(spaces_); }

  std::string Joined(char opening, const std::vector<std::string>& parts) {
    std::string text(1, opening);
    for (const std::string& part : parts) text += (text.size() > 1 ? "," : "") + Spaced(part);
    return text + (opening == '[' ? ']' : '}');
  }

  std::string Text() {
    std::string text = "\"";
    for (size_t n = Below(5); n > 0; --n) {
      text += Pick({"a", "주문", "\\n", "\\\"", "\\\\", "\\/", "\\u00e9", "\\uD83D\\ude00",
                    "\\u0000", "},{", "some longer words here"});
    }
    return text + '"';
  }

  std::string Object(arrow::FieldVector fields) {
    if (Below(4) == 0) std::ranges::shuffle(fields, random_);
    std::vector<std::string> members;
    for (const auto& field : fields) {
      if (Below(6) > 0)
        members.push_back('"' + field->name() + "\":" + Spaced(Value(*field->type())));
    }
    if (Below(8) == 0) members.emplace_back(R"("unknown":[{"x":-1.5e3},"]"])");
    return Joined('{', members);
  }

  std::string Value(const arrow::DataType& type) {
    if (Below(40) == 0) return Pick({"1.5", "true", "[]", "{}"});
    if (Below(10) == 0) return "null";
    std::vector<std::string> parts(Below(4));
    switch (type.id()) {
      case arrow::Type::INT64:
        return std::to_string(static_cast<int64_t>(random_()) >> Below(64));
      case arrow::Type::DOUBLE:
        return fmt::format("{}{}{}{}", Pick({"", "-"}), 1 + (random_() >> (8 + Below(56))),
                           Pick({"", ".5", ".000123"}), Pick({"", "", "e7", "E-12", "e+0"}));
      case arrow::Type::BOOL:
        return Pick({"true", "false"});
      case arrow::Type::STRUCT:
        return Object(type.fields());
      case arrow::Type::LIST:
        for (std::string& part : parts) part = Value(*type.field(0)->type());
        return Joined('[', parts);
      case arrow::Type::MAP:
        for (std::string& part : parts)
          part = Text() + ':' + Value(*type.field(0)->type()->field(1)->type());
        return Joined('{', parts);
      default:
        return Text();
    }
  }

  std::vector<std::string> spaces_;
  std::mt19937_64 random_{4};
};

// What Show should give for a value, worked out from simdjson's tree.
class Oracle {
 public:
  std::string Expect(const arrow::DataType& type, element value) {
    if (value.is_null()) return "null";
    const arrow::Type::type id = type.id();
    if (id == arrow::Type::STRING && value.is_string())
      return std::string(value.get_string().value());
    if (id == arrow::Type::BOOL && value.is_bool())
      return value.get_bool().value() ? "true" : "false";
    if (id == arrow::Type::INT64 && value.is_int64())
      return std::to_string(value.get_int64().value());
    if (id == arrow::Type::DOUBLE && value.is_number()) return Double(value.get_double());
    if (id == arrow::Type::STRUCT && value.is_object())
      return '{' + Fields(type.fields(), value, ',') + '}';
    std::string text;
    if (id == arrow::Type::LIST && value.is_array()) {
      for (const element item : value.get_array())
        text += ',' + Expect(*type.field(0)->type(), item);
    } else if (id == arrow::Type::MAP && value.is_object()) {
      NoteRepeatedKeys(value);
      for (const auto [key, item] : value.get_object()) {
        text +=
            fmt::format(",{{{},{}}}", key, Expect(*type.field(0)->type()->field(1)->type(), item));
      }
    } else {
      // A STRING keeps any other value's own text, which the tree no longer has.
      (id == arrow::Type::STRING ? undecided : misfit) = true;
    }
    return '[' + text.substr(text.empty() ? 0 : 1) + ']';
  }

  std::string Fields(const arrow::FieldVector& fields, element object, char separator) {
    NoteRepeatedKeys(object);
    std::string text;
    for (const auto& field : fields) {
      std::string shown = "null";
      for (const auto [key, value] : object.get_object()) {
        if (NameKey(key) == field->name()) shown = Expect(*field->type(), value);
      }
      text += separator + shown;
    }
    return text.substr(1);
  }

  bool misfit = false;
  bool undecided = false;

 private:
  void NoteRepeatedKeys(element object) {
    std::set<std::string> keys;
    for (const auto [key, value] : object.get_object())
      undecided |= !keys.insert(NameKey(key)).second;
  }

  std::string Double(double number) {
    undecided |= number == 0;  // simdjson drops the sign of -0, and lets tiny numbers underflow.
    const auto data =
        arrow::ArrayData::Make(arrow::float64(), 1, {nullptr, arrow::Buffer::Wrap(&number, 1)});
    return Show(*data, 0);
  }
};

class JsonScanTest : public testing::Test {
 protected:
  // Every block size and thread count must agree.
  std::vector<Scanned> Read(const std::vector<std::string>& texts, const OptionList& options,
                            Framing framing) {
    json::Layout layout = JsonLayoutOf(*schema, options, framing);
    layout.require_known_key = false;
    const std::shared_ptr<const TextFormat> format = json::MakeFormat(layout);
    auto reference = Collector(texts, format).Run(*schema, 1 << 24, 1);
    for (const auto& [block_bytes, threads] : {std::pair(1, 1), {7, 3}, {61, 2}, {900, 5}}) {
      const auto scanned = Collector(texts, format).Run(*schema, block_bytes, threads);
      for (size_t i = 0; i < texts.size(); ++i)
        EXPECT_EQ(scanned[i], reference[i]) << block_bytes << texts[i];
    }
    return reference;
  }

  // Returns whether simdjson had a say.
  bool ExpectAgreement(const std::string& text, const std::string& outcome) {
    element root;
    const simdjson::error_code error = parser.parse(text).get(root);
    const bool malformed = outcome.starts_with("!syntax ") || outcome == "!encoding";
    if (error == simdjson::NUMBER_ERROR && !malformed) return false;  // Out of simdjson's range.
    EXPECT_EQ(malformed, error != simdjson::SUCCESS || !root.is_object()) << text << outcome;
    if (malformed || error != simdjson::SUCCESS) return true;
    Oracle oracle;
    const std::string values = oracle.Fields(schema->fields(), root, '|');
    if (oracle.undecided) return false;
    if (oracle.misfit) {
      EXPECT_THAT(outcome, testing::StartsWith("!type")) << text;
    } else {
      EXPECT_EQ(outcome.substr(0, outcome.find(" +{")), values) << text;
    }
    return true;
  }

  std::shared_ptr<arrow::Schema> schema = Must(ParseSchema(kSchema));
  OptionList strict = {{"allowSingleQuotes", "false"}, {"allowNonNumericNumbers", "false"}};
  simdjson::dom::parser parser;
};

TEST_F(JsonScanTest, LinesAgreeWithSimdjson) {
  Generator generator({"", "", "", " ", "\t"});
  std::vector<std::string> lines(3000);
  std::string text;
  for (std::string& line : lines) {
    line = generator.Record(*schema);
    if (generator.Below(2) == 0) generator.Mutate(&line);
    text += line + (generator.Below(3) == 0 ? "\r\n" : "\n");
  }
  const Scanned scanned = Read({text}, strict, Framing::kLines)[0];
  ASSERT_EQ(scanned.records.size(), lines.size());
  int compared = 0;
  for (const SeenRecord& record : scanned.records) {
    ASSERT_EQ(text.substr(record.begin, record.end - record.begin), lines[record.line - 1]);
    compared += ExpectAgreement(lines[record.line - 1], record.outcome) ? 1 : 0;
  }
  EXPECT_GT(compared, 2200);
}

TEST_F(JsonScanTest, ElementsOfAnArrayAgreeWithSimdjson) {
  Generator generator({"", "", " ", "\n", "\r\n  "});
  std::vector<std::string> elements(600);
  std::string text;
  for (std::string& item : elements) {
    item = generator.Record(*schema);
    text += (text.empty() ? "\n" : generator.Below(2) == 0 ? "," : " ,\n") + item;
  }
  text += "\n]\n";
  const Scanned scanned = Read({text}, strict, Framing::kArray)[0];
  ASSERT_EQ(scanned.records.size(), elements.size());
  for (size_t i = 0; i < elements.size(); ++i) {
    const SeenRecord& record = scanned.records[i];
    ASSERT_EQ(text.substr(record.begin, record.end - record.begin), elements[i]);
    ASSERT_EQ(record.line, 1 + std::count(text.begin(), text.begin() + record.begin, '\n'));
    ExpectAgreement(elements[i], record.outcome);
  }
}

TEST_F(JsonScanTest, DamagedFilesReadAlikeAtEveryBlockSize) {
  const OptionList lenient = {{"allowComments", "true"},
                              {"allowUnquotedControlChars", "true"},
                              {"allowUnquotedFieldNames", "true"},
                              {"allowNumericLeadingZeros", "true"}};
  for (const Framing framing : {Framing::kLines, Framing::kArray, Framing::kDocuments}) {
    Generator generator(framing == Framing::kLines ? std::vector<std::string>{"", " "}
                                                   : std::vector<std::string>{"", "", "", "\n"});
    for (OptionList options :
         {strict, lenient, {{"maxRecordBytes", "150"}}, {{"lineSep", ",\n"}}}) {
      if (framing != Framing::kLines && options[0].first == "lineSep") continue;
      std::vector<std::string> texts(25);
      for (std::string& text : texts) {
        const bool commas = framing == Framing::kArray || options[0].first == "lineSep";
        for (size_t n = generator.Below(8); n > 0; --n)
          text += generator.Record(*schema) + (commas ? ",\n" : "\n");
        if (framing == Framing::kArray) text += "]\n";
        for (size_t n = generator.Below(4); n > 0; --n)
          generator.Mutate(&text, {"\n", "\r", "//", "/*", "*/", "/* c */"});
      }
      Read(texts, options, framing);
    }
  }
}

}  // namespace
}  // namespace ingate
