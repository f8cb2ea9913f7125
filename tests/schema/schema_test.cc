#include "ingate/schema/schema.h"

#include <string>
#include <vector>

#include <arrow/type.h>

#include "support/testing.h"

namespace ingate {
namespace {

struct Case {
  std::string text;
  std::string expected;
};

void ExpectDdl(const std::vector<Case>& cases) {
  for (const auto& [text, ddl] : cases) {
    EXPECT_EQ(ToDdl(*Must(ParseSchema(text))), ddl) << text;
    EXPECT_EQ(ToDdl(*Must(ParseSchema(ddl))), ddl);
  }
}

void ExpectErrors(const std::vector<Case>& cases) {
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(ParseSchema(text), FailsWith(ErrorKind::kUsage, message)) << text;
  }
}

std::string Repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

std::string JsonWithType(const std::string& type) {
  return R"({"type": "struct", "fields": [{"name": "a", "type": )" + type + "}]}";
}

TEST(Schema, MapsSparkTypesToArrow) {
  const std::vector<Case> cases = {
      {"boolean", "bool"},
      {"TINYINT", "int8"},
      {"byte", "int8"},
      {"smallint", "int16"},
      {"Short", "int16"},
      {"int", "int32"},
      {"integer", "int32"},
      {"bigint", "int64"},
      {"long", "int64"},
      {"float", "float"},
      {"real", "float"},
      {"double", "double"},
      {"decimal", "decimal128(10, 0)"},
      {"dec(5)", "decimal128(5, 0)"},
      {" numeric ( 38 , 38 ) ", "decimal128(38, 38)"},
      {"string", "string"},
      {"binary", "binary"},
      {"date", "date32[day]"},
      {"timestamp", "timestamp[us, tz=UTC]"},
      {"timestamp_ltz", "timestamp[us, tz=UTC]"},
      {"timestamp_ntz", "timestamp[us]"},
  };
  for (const auto& [text, type] : cases) EXPECT_EQ(Must(ParseType(text))->ToString(), type);
  EXPECT_THAT(ParseType("INT NOT NULL"), FailsWith(ErrorKind::kUsage, "expected the end"));
  EXPECT_EQ(ToDdl(*arrow::uint8()), "uint8");
}

TEST(Schema, ReadsDdl) {
  ExpectDdl({
      {"id int not null,name:string", "id INT NOT NULL, name STRING"},
      {"`order id` long, `a``b` date, `` int", "`order id` BIGINT, `a``b` DATE, `` INT"},
      {"größe INT, 名前 STRING, 2nd INT", "`größe` INT, `名前` STRING, `2nd` INT"},
      {"a\u00A0INT,\u00A0b INT", "a INT, b INT"},
      {"date date, comment string, struct int", "date DATE, comment STRING, struct INT"},
      {R"(a INT COMMENT 'it''s, \' x' NOT NULL, b INT comment "")", "a INT NOT NULL, b INT"},
      {"\xEF\xBB\xBF-- orders\r\na INT, /* one /* two */ */\n\tb INT -- end", "a INT, b INT"},
      {"struct<a:int not null,b string>", "a INT NOT NULL, b STRING"},
      {"a array<map<string,struct<x:int,y struct<>>>>",
       "a ARRAY<MAP<STRING, STRUCT<x: INT, y: STRUCT<>>>>"},
  });
}

TEST(Schema, ExplainsWrongDdl) {
  ExpectErrors({
      {" ", "has no columns"},
      {"struct<>", "has no columns"},
      {"a", "[PARSE_SYNTAX_ERROR] At line 1, position 2 of the DDL: expected a type"},
      {"a INT,", "expected a column name, but found the end"},
      {"a INT\n  b INT", "line 2, position 3 of the DDL: expected a comma"},
      {"é STIRNG", "[UNSUPPORTED_DATATYPE] At line 1, position 3"},
      {"a STIRNG NOT NULL", "Did you mean STRING?"},
      {"a VARCHAR(10)", "length would not be checked. Use STRING."},
      {"a char(1)", "Use STRING."},
      {"a DATETIME", "Use TIMESTAMP"},
      {"a INT(11)", "Write just INT."},
      {"order id INT", "with spaces in backticks"},
      {"unit-price INT", "with punctuation in backticks"},
      {"\"a\" INT", "with backticks"},
      {"`a INT", "backtick is not closed"},
      {"a INT COMMENT 'x\\", "quote is not closed"},
      {"a INT /* x", "[UNCLOSED_BRACKETED_COMMENT]"},
      {"a INT NOT", "expected NULL"},
      {"a DECIMAL(39,0)", "[DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION]"},
      {"a DECIMAL(99999999999)", "[DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION]"},
      {"a DECIMAL(2,3)", "at least the scale"},
      {"a DECIMAL(0)", "at least 1"},
      {"a DECIMAL(5,-1)", "expected the scale"},
      {"a ARRAY", "[INCOMPLETE_TYPE_DEFINITION]"},
      {"a MAP<INT>", "the map's values"},
      {"struct<a:int> x", "expected the end"},
      {"a INT, b INT, A INT", "[COLUMN_ALREADY_EXISTS] Column 3"},
      {"s STRUCT<É: INT, é: INT>", "[COLUMN_ALREADY_EXISTS]"},
  });
}

TEST(Schema, ReadsSparksJson) {
  ExpectDdl({
      {R"json( {"fields": [{"metadata": {}, "name": "id", "nullable": false, "type": "long"},
           {"name": "p", "nullable": true, "type": "decimal(10,2)"}], "type": "struct"})json",
       "id BIGINT NOT NULL, p DECIMAL(10,2)"},
      {JsonWithType(R"({"type": "map", "keyType": "string", "valueContainsNull": true,
           "valueType": {"type": "array", "elementType": )" +
                    JsonWithType(R"("timestamp_ntz")") + "}}"),
       "a MAP<STRING, ARRAY<STRUCT<a: TIMESTAMP_NTZ>>>"},
  });
  const auto schema = Must(ParseSchema(
      JsonWithType(R"({"type": "array", "elementType": "integer", "containsNull": false})")));
  EXPECT_FALSE(schema->field(0)->type()->field(0)->nullable());
}

TEST(Schema, ExplainsWrongJson) {
  ExpectErrors({
      {"{\n\"type\" 1}", "at line 2, column 8"},
      {R"({"id": "int"})", "as Spark's schema.json() writes"},
      {R"({"fields": [3]})", R"(field 1 needs a "name")"},
      {R"({"fields": [{"name": "a"}]})", R"(column "a": "type" is missing)"},
      {JsonWithType(R"("long", "nullable": "no")"), "must be true or false"},
      {JsonWithType(R"("dobule")"),
       R"([UNSUPPORTED_DATATYPE] In the schema's JSON, column "a": "dobule" is not a supported )"
       "type. Did you mean DOUBLE?"},
      {JsonWithType(R"("array<int>")"), "as an object"},
      {JsonWithType(R"({"type": "udt"})"), "struct, array or map"},
      {JsonWithType("7"), "struct, array or map"},
  });
}

TEST(Schema, LimitsNesting) {
  const auto ddl = [](int depth) {
    return "a " + Repeated("ARRAY<", depth) + "INT" + Repeated(">", depth);
  };
  const auto json = [](int depth) {
    return JsonWithType(Repeated(R"({"type": "array", "elementType": )", depth) + R"("integer")" +
                        Repeated("}", depth));
  };
  ExpectDdl({{json(kMaxNesting), ddl(kMaxNesting)}});
  for (const int depth : {kMaxNesting + 1, 50'000}) {
    EXPECT_THAT(ParseSchema(ddl(depth)), FailsWith(ErrorKind::kUsage, "[NESTING_TOO_DEEP]"));
    EXPECT_THAT(ParseSchema(json(depth)), FailsWith(ErrorKind::kUsage, "[NESTING_TOO_DEEP]"));
  }
}

TEST(Schema, LimitsColumns) {
  std::string ddl = "c0 INT";
  for (int i = 1; i < kMaxColumns; ++i) ddl += ", c" + std::to_string(i) + " INT";
  EXPECT_EQ(Must(ParseSchema(ddl))->num_fields(), kMaxColumns);
  EXPECT_THAT(ParseSchema(ddl + ", x INT"), FailsWith(ErrorKind::kUsage, "[TOO_MANY_COLUMNS]"));
}

}  // namespace
}  // namespace ingate
