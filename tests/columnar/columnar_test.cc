#include <string>
#include <vector>

#include <arrow/adapters/orc/adapter.h>
#include <arrow/array/array_nested.h>
#include <arrow/io/file.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>

#include "ingate/columnar/batch_file.h"
#include "ingate/columnar/merge_schema.h"
#include "ingate/columnar/value_text.h"
#include "ingate/schema/schema.h"
#include "support/testing.h"

namespace ingate::columnar {
namespace {

using Names = std::vector<std::string>;

// The selected rows as JSON, from a file with two rows in each row group.
std::string Read(Format format, const Selection& selection) {
  const auto type = Must(ParseType("STRUCT<s: STRUCT<a: INT, b: INT>, id: INT, name: STRING>"));
  const auto rows = Must(arrow::json::ArrayFromJSONString(
      type, R"([[[1, 2], 1, "a"], [null, 2, "b"], [null, 3, null], [null, 4, "d"]])"));
  const auto table =
      Must(arrow::Table::FromRecordBatches({Must(arrow::RecordBatch::FromStructArray(rows))}));
  const TempFolder folder;
  const auto out = Must(arrow::io::FileOutputStream::Open(folder / "file"));
  if (format == Format::kParquet) {
    Must(::parquet::arrow::WriteTable(*table, arrow::default_memory_pool(), out, 2));
  } else {
    const auto writer = Must(arrow::adapters::orc::ORCFileWriter::Open(out.get()));
    Must(writer->Write(*table));
    Must(writer->Close());
  }
  Must(out->Close());

  BatchFile file = Must(
      BatchFile::Open(format, "file", Must(Input::Open({.path = folder / "file"}, "")), selection));
  std::string json;
  while (const auto part = Must(file.NextPart())) {
    while (const auto batch = Must(part->next())) {
      const auto structs = Must(batch->ToStructArray());
      for (int64_t row = 0; row < batch->num_rows(); ++row) AppendJson(*structs, row, &json);
    }
  }
  return json;
}

TEST(BatchFile, ReadsOnlyTheSelectedColumns) {
  for (const Format format : {Format::kParquet, Format::kOrc}) {
    EXPECT_EQ(Read(format, {.columns = Names{"id", "other"}}),
              R"({"id":1}{"id":2}{"id":3}{"id":4})");
    EXPECT_THAT(Read(format, {.columns = Names{"name", "s"}}),
                testing::StartsWith(R"({"s":{"a":1,"b":2},"name":"a"}{"s":null,"name":"b"})"));
    EXPECT_EQ(Read(format, {.columns = Names{}}), "{}{}{}{}");
  }
}

TEST(BatchFile, SkipsRowGroupsByTheirStatistics) {
  Names seen;
  const auto may_match = [&](const BoundsOf& bounds) {
    const Bounds name = bounds("name");
    seen.push_back(name.min->ToString() + name.max->ToString() +
                   std::to_string(name.nulls.value_or(-1)));
    EXPECT_EQ(bounds("s").min, nullptr);
    EXPECT_EQ(bounds("other").min, nullptr);
    return static_cast<const arrow::Int32Scalar&>(*bounds("id").max).value > 2;
  };
  EXPECT_EQ(Read(Format::kParquet, {.columns = Names{"id"}, .may_match = may_match}),
            R"({"id":3}{"id":4})");
  EXPECT_EQ(seen, (Names{"ab0", "dd1"}));
}

Result<std::string> Merged(std::string_view first, std::string_view second) {
  const std::vector<FileSchema> files = {{"a.parquet", Must(ParseSchema(first))},
                                         {"b.parquet", Must(ParseSchema(second))}};
  ARROW_ASSIGN_OR_RAISE(const auto schema, MergeSchemas(files));
  return ToDdl(*schema);
}

TEST(MergeSchemas, UnitesColumnsAndFieldsByName) {
  const auto expected =
      ParseSchema("id INT, m DECIMAL(9,2), l ARRAY<STRUCT<a: INT, b: DATE>>, new STRING");
  EXPECT_EQ(Must(Merged("id INT NOT NULL, m DECIMAL(5,2), l ARRAY<STRUCT<a: INT>>",
                        "new STRING, L ARRAY<STRUCT<b: DATE, A: INT>>, m DECIMAL(9,2)")),
            ToDdl(*Must(expected)));
}

TEST(MergeSchemas, NamesTypesThatConflict) {
  EXPECT_THAT(Merged("l ARRAY<STRUCT<a: INT>>", "l ARRAY<STRUCT<a: BIGINT>>"),
              FailsWith(ErrorKind::kRefused, "b.parquet: l[].a is BIGINT, but INT"));
}

}  // namespace
}  // namespace ingate::columnar
