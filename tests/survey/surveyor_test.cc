#include "ingate/survey/surveyor.h"

#include <string>
#include <vector>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/schema/schema.h"
#include "support/testing.h"

namespace ingate {
namespace {

// The decisions, or the refusal.
std::string Survey(const std::string& text, std::string_view ddl, const OptionList& option_list) {
  const TempFolder folder;
  const auto schema = Must(ParseSchema(ddl));
  ColumnNames names(schema->fields());
  Must(names.AddAliases(0, {"number"}));
  const ReadOptions options = Must(ParseReadOptions(option_list));
  const SourceFile file = Must(ListSources({{folder.Write("a.csv", text)}}, {}))[0];
  const Surveyor surveyor({schema.get(), &names, &options}, std::nullopt, {});
  const Result<FileSurvey> survey = surveyor.Survey(file, std::nullopt);
  if (!survey.ok()) return survey.status().message();
  std::vector<std::string> parts = survey->findings.decisions;
  for (const auto& [column, spelling] : survey->findings.spellings) {
    if (spelling.starts_with('1')) parts.push_back(fmt::format("{} as {}", column, spelling));
  }
  for (const auto& name : survey->findings.unknown_columns) parts.push_back("unknown " + name);
  for (const auto& name : survey->findings.absent_columns) parts.push_back("absent " + name);
  return fmt::format("from line {}: {}", survey->source.start.line, Listed(parts));
}

struct Case {
  std::string text;
  std::string expected;
  OptionList options;
};

// A refusal is compared by its condition.
void Expect(std::string_view ddl, const std::vector<Case>& cases) {
  for (const Case& c : cases) {
    const std::string got = Survey(c.text, ddl, c.options);
    EXPECT_EQ(got.starts_with('[') ? got.substr(0, got.find(']') + 1) : got, c.expected)
        << c.text << got;
  }
}

TEST(Surveyor, FindsTheHeader) {
  Expect("id INT NOT NULL, unit_name STRING, qty INT",
         {
             {"id,unit_name,qty\n1,a,2\n", "from line 2: "},
             {"\xEF\xBB\xBFQTY\t Unit Name\tid", "from line 2: the separator is \"\\t\""},
             {"sep=:\nid:unit_name:qty\n",
              "from line 3: the separator is \":\", line 1 is a title: \"sep=:\""},
             {"qty\n\nid,unit_name,qty\n", "from line 4: line 1 is a title: \"qty\""},
             {"\"Stock\nid,unit_name,qty\n", "from line 3: line 1 is a title: \"\"Stock\""},
             {"number,unit_name,qty\n", "from line 2: id is headed \"number\""},
             {"id,unit_name,qty\n1,a,2,\n2,b,,\n", "from line 2: each record ends in a separator"},
             {"id,unit_name,qty,shelf,,\n", "from line 2: unknown shelf"},
             {"id,qty\n1,2\nid,unit_name,qty\n", "from line 2: absent unit_name"},
             {"", "from line 1: "},
             {"1,a,2\nid,unit_name,qty\n", "from line 3: ", {{"skipRows", "1"}}},
             {"1;a,b;2\n", "from line 1: the separator is \";\"", {{"header", "false"}}},
             {"x,y,z\n1,a,2\n", "from line 2: ", {{"enforceSchema", "true"}}},
         });
}

TEST(Surveyor, RefusesAnUnclearHeader) {
  Expect("id INT NOT NULL, name STRING, qty INT",
         {
             {"1,a,2\n", "[HEADER_NOT_FOUND]"},
             {"name,qty\n", "[REQUIRED_COLUMN_ABSENT]"},
             {"id,name,amount\n", "[COLUMN_RENAMED]"},
             {"id,name,qty,QTY\n", "[COLUMN_ALREADY_EXISTS]"},
             {"id,number,name,qty\n", "[COLUMN_ALREADY_EXISTS]"},
             {"id,name,qty,\xE9\n", "[INVALID_HEADER]"},
             {"1,a,2\nid,name,qty\n", "[RECORD_ABOVE_HEADER]"},
             {"1 000,,2\nid,name,qty\n", "[RECORD_ABOVE_HEADER]"},
             {"\xFF\xFEi", "[NOT_A_TEXT_FILE]"},
             {"id,qty,name\n", "[HEADER_MISMATCH]", {{"enforceSchema", "false"}}},
             {"1,5;2,5;3\n", "[AMBIGUOUS_SEPARATOR]", {{"header", "false"}}},
         });
}

TEST(Surveyor, RecordsDoNotVanishAsTitles) {
  Expect("id STRING, day DATE, price DOUBLE",
         {{"A1;27.04.2025;12,50\nid;day;price\n", "[RECORD_ABOVE_HEADER]"},
          {"Date:;27.04.2025;\nid;day;price\n",
           "from line 3: the separator is \";\", line 1 is a title: \"Date:;27.04.2025;\""}});
  Expect("name STRING, city STRING", {{"Bob,Rome\nname,city\n", "[RECORD_ABOVE_HEADER]"}});
  Expect("name STRING", {{"a\nb\nc\nd\nname\n", "[RECORD_ABOVE_HEADER]"}});
  Expect("a INT, b INT, c INT, d INT",
         {{"a,b\n1,2\na,b,c,d\n", "from line 2: absent c, absent d"}});
}

TEST(Surveyor, OnlyStringsVoteInJson) {
  Expect("t TIMESTAMP", {{R"({"t":20240102})", "from line 1: "},
                         {R"({"t":"20240102"})", "from line 1: t has dates written yyyyMMdd"}});
}

TEST(Surveyor, VotesOnDates) {
  const auto written = [](const char* how) {
    return fmt::format("from line 2: d has dates written {}", how);
  };
  std::string many_open = "d\n";
  for (int i = 0; i < 50'000; ++i) many_open += "01/01/2024\n";
  Expect("d DATE",
         {
             {"d\n01/02/2024\n27/04/2025\n", written("d/M/yyyy")},
             {"d\n1/2/2024\n4/27/2025\nsoon\n", written("M/d/yyyy")},
             {"d\n2024-01-02\n27.04.2025\n28.04.2025\n", written("d.M.yyyy")},
             {"d\n2024-01-02\n2024-01-03\n01/02/2024\n", "from line 2: "},
             {"d\n\"March 5, 2024\"\n\"Apr 1, 2024\"\n", written("[MMMM][MMM] d[,] yyyy")},
             {"d\n2024-01-02 00:00:00\n", written("yyyy-M-d")},
             {many_open, written("d/M/yyyy")},
             {many_open + "12/31/2024\n", written("M/d/yyyy")},
             {many_open + "01/02/2024\n", "[AMBIGUOUS_DATE_FORMAT]"},
             {"d\n27/04/2025\n28/04/2025\n04/27/2025\n", "[AMBIGUOUS_DATE_FORMAT]"},
             {"d\n27/04/85\n", "[AMBIGUOUS_DATE_FORMAT]"},
             {"d\n01/02/2024\n", "from line 2: ", {{"dateFormat", "d/M/yyyy"}}},
         });
  Expect("d TIMESTAMP",
         {{"d\n4/27/2025 1:05 PM\n4/1/2025\n", written("M/d/yyyy")},
          {"d\n4/27/2024 1:00 PM\n13/1/2024\n14/1/2024\n", "[AMBIGUOUS_DATE_FORMAT]"},
          {"d\n27.04.2025 13:05:00\n", written("d.M.yyyy")}});
}

TEST(Surveyor, VotesOnDecimalMarks) {
  const OptionList semicolon = {{"sep", ";"}};
  const std::string commas = "from line 2: p has decimal commas, p as 1234,5";
  Expect(
      "p DECIMAL(10,3)",
      {
          {"p\n1.250\n2.375\n", "from line 2: "},
          {"p\n1.250\n12,50\n",
           "from line 2: p has thousands marks, as in 1.234,5, p has decimal commas, p as 1.234,5",
           semicolon},
          {"p\n12,5\n4,00005\n3.75\n", commas, semicolon},
          {"p\n10.25\n8.00\n12,50\n", "from line 2: ", semicolon},
          {"p\n1,250\n7\n", "[AMBIGUOUS_DECIMAL_MARK]", semicolon},
          {"p\n1.250\n2.375\n\"12,50\"\n", "[AMBIGUOUS_DECIMAL_MARK]"},
          {"p\n1,250\n", "from line 2: ", {{"sep", ";"}, {"locale", "de-DE"}}},
      });
  const std::string thousands =
      "from line 2: p has decimal commas, n has thousands marks, as in 1.234,5, n as 1.234,5, p as "
      "1234,5";
  Expect("p DOUBLE, q DOUBLE", {{"p;q\n0,5;1.250\n", "[AMBIGUOUS_DECIMAL_MARK]", semicolon},
                                {"p;q\n0,5;1.5\n", commas, semicolon}});
  Expect("p DOUBLE, n INT", {
                                {"p;n\n0,5;1.250\n", thousands, semicolon},
                                {"p;n\n0,5;1.250\n1,5;3.5\n", commas, semicolon},
                                {"p,n\n\"0,5\",1.250\n1,2.000\n", commas},
                            });
}

}  // namespace
}  // namespace ingate
