// Structs, lists and maps.
#include <random>

#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <parquet/statistics.h>

#include "ingate/parquet/slice.h"
#include "ingate/schema/schema.h"
#include "tables.h"

namespace ingate {
namespace {

using FieldPointer = std::shared_ptr<arrow::Field>;
using testing::ElementsAre;

/// Makes arrays in every form that Arrow allows: with offsets at each depth, with anything at all
/// under a null, and with null lists that span elements.
class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {}

  int64_t Below(int64_t limit) { return static_cast<int64_t>(random_() % limit); }

  FieldPointer Field(const std::string& name, int depth) {
    return arrow::field(name, Type(depth), Below(3) > 0);
  }

  /// `shown` is false for the rows that lie under a null.
  ArrayPointer Array(const arrow::Field& field, std::vector<bool> shown) {
    const int64_t skipped = Below(2) * Below(11);
    shown.insert(shown.begin(), skipped, false);
    const int64_t null_percent = std::array{0, 0, 3, 40, 97, 100}[Below(6)];
    Cells cells(shown.size());
    for (size_t i = 0; i < shown.size(); ++i) {
      const bool null = (field.nullable() || !shown[i]) && Below(100) < null_percent;
      if (!null) cells[i] = Value(*field.type());
      shown[i] = shown[i] && !null;
    }
    if (field.type()->num_fields() == 0) return ArrayOf(field.type(), cells)->Slice(skipped);

    const auto data = ArrayOf(arrow::int8(), cells)->data();
    data->type = field.type();
    data->buffers.resize(1);
    if (field.type()->id() != arrow::Type::STRUCT) data->buffers.push_back(Offsets(&shown));
    if (field.type()->id() == arrow::Type::MAP) {
      // Arrow allows no null among a map's entries and keys, even where they are not shown.
      const auto& map = static_cast<const arrow::MapType&>(*field.type());
      const auto keys = Array(*map.key_field(), std::vector(shown.size(), true));
      data->child_data = {
          arrow::ArrayData::Make(map.value_type(), std::ssize(shown), {nullptr},
                                 {keys->data(), Array(*map.item_field(), shown)->data()}, 0)};
    } else {
      for (const auto& child : field.type()->fields()) {
        data->child_data.push_back(Array(*child, shown)->data());
      }
    }
    return arrow::MakeArray(data)->Slice(skipped);
  }

 private:
  TypePointer Type(int depth) {
    if (depth == 0) {
      return std::array{arrow::boolean(),        arrow::int8(), arrow::int64(),
                        arrow::float64(),        arrow::utf8(), arrow::binary(),
                        arrow::decimal128(30, 2)}[Below(7)];
    }
    const auto child = [&](const std::string& name) {
      return Field(name, Below(3) > 0 ? depth - 1 : 0);
    };
    const int64_t kind = Below(5);
    if (kind < 2) return arrow::list(child("element"));
    if (kind == 2) return arrow::map(arrow::utf8(), child("value"));
    arrow::FieldVector fields;
    for (int64_t i = Below(3); i >= 0; --i) fields.push_back(child("f" + std::to_string(i)));
    return arrow::struct_(fields);
  }

  std::string Value(const arrow::DataType& type) {
    if (arrow::is_binary_like(type.id())) return std::string(Below(40), 'a' + Below(26));
    if (type.id() == arrow::Type::BOOL || type.num_fields() > 0) return BytesOf(Below(2) == 0);
    return BytesOf<__int128>(Below(2000) - 1000).substr(0, type.byte_width());
  }

  /// Also turns `shown` into that of the elements.
  std::shared_ptr<arrow::Buffer> Offsets(std::vector<bool>* shown) {
    const bool nulls_span = Below(3) == 0;
    const int64_t shortest = Below(2);
    std::vector<bool> elements(Below(3), false);
    std::vector<int32_t> offsets(1, static_cast<int32_t>(elements.size()));
    for (const bool is_shown : *shown) {
      if (is_shown || nulls_span) elements.insert(elements.end(), shortest + Below(4), is_shown);
      offsets.push_back(static_cast<int32_t>(elements.size()));
    }
    *shown = std::move(elements);
    return arrow::Buffer::FromVector(offsets);
  }

  std::mt19937_64 random_;
};

TEST(Nested, ReadsBackWhateverItsShape) {
  for (int seed = 0; seed < 300; ++seed) {
    Generator generate(seed);
    const bool large = seed % 60 == 0;
    const FieldPointer field = generate.Field("a", 1 + generate.Below(large ? 2 : 5));
    SCOPED_TRACE(std::to_string(seed) + " " + field->ToString());
    const int64_t keys = generate.Below(4);
    std::vector<Batch> batches;
    std::vector<Cells> expected(std::max<int64_t>(keys, 1));
    for (int64_t i = generate.Below(4); i >= 0; --i) {
      const int64_t rows = 1 + generate.Below(large ? 20'000 : 60);
      const ArrayPointer array = generate.Array(*field, std::vector(rows, true));
      Cells key;
      for (const Cell& cell : CellsOf(*array)) {
        const int64_t number = generate.Below(std::ssize(expected));
        key.emplace_back(BytesOf(number));
        expected[number].push_back(cell);
      }
      batches.push_back(BatchOf({array, ArrayOf(arrow::int64(), key)}));
    }

    Dataset dataset({field, arrow::field("key", arrow::int64())});
    WriteOptions options{.threads = 1 + (seed % 3)};
    if (keys > 0) options.partition_by = {"key"};
    Must(dataset.Write(batches, options));
    ASSERT_TRUE(dataset.SchemaOf()->field(0)->Equals(field));
    for (size_t key = 0; key < expected.size(); ++key) {
      ASSERT_TRUE(dataset.Read("a", keys > 0 ? "key=" + std::to_string(key) : "") == expected[key]);
    }
  }
}

TEST(Nested, GoesAsDeepAsASchemaMay) {
  for (const std::string_view layer : {"ARRAY<", "STRUCT<a: ", "MAP<INT, "}) {
    std::string ddl;
    std::string open;
    std::string close;
    std::string rows;
    for (int depth = 0; depth < kMaxNesting; ++depth) {
      if (depth % 51 == 0) rows += open + "null" + close + ",";
      ddl += layer;
      open += layer.starts_with("MAP") ? "[[1," : "[";
      close += layer.starts_with("MAP") ? "]]" : "]";
    }
    const TypePointer type = Must(ParseType(ddl + "INT" + std::string(kMaxNesting, '>')));
    const ArrayPointer array = FromJson(type, "[" + rows + open + "7" + close + "]");
    Dataset dataset({arrow::field("a", type)});
    Must(dataset.Write({BatchOf({array})}));
    EXPECT_EQ(dataset.Read("a"), CellsOf(*array)) << layer;
  }
}

TEST(Nested, CountsNullsAndBoundsOnlyWhatIsShown) {
  const TypePointer type = arrow::list(arrow::int32());
  const auto data = FromJson(type, "[[5, null], [-9, 99], [], [7]]")->data();
  data->buffers[0] = FromJson(arrow::int8(), "[1, null, 1, 1]")->null_bitmap();
  data->null_count = 1;
  Dataset dataset({arrow::field("a", type)});
  Must(dataset.Write({BatchOf({arrow::MakeArray(data)})}));
  const auto footer = dataset.Footer();
  const auto chunk = footer->RowGroup(0)->ColumnChunk(0);
  EXPECT_EQ(chunk->path_in_schema()->ToDotString(), "a.list.element");
  EXPECT_EQ(chunk->num_values(), 5);
  EXPECT_EQ(chunk->statistics()->null_count(), 3);
  EXPECT_EQ(chunk->statistics()->EncodeMin(), BytesOf(5));
  EXPECT_EQ(chunk->statistics()->EncodeMax(), BytesOf(7));
}

/// Lists of this many zeros each.
ArrayPointer ListsOf(const std::vector<int32_t>& lengths) {
  std::vector<int32_t> offsets = {0};
  for (const int32_t length : lengths) offsets.push_back(offsets.back() + length);
  const ArrayPointer zeros = ArrayOf(arrow::int64(), Cells(offsets.back(), BytesOf(int64_t{0})));
  return arrow::MakeArray(arrow::ArrayData::Make(arrow::list(arrow::int64()), std::ssize(lengths),
                                                 {nullptr, arrow::Buffer::FromVector(offsets)},
                                                 {zeros->data()}, 0));
}

TEST(Nested, EndsPagesBetweenRows) {
  const ArrayPointer lists = ListsOf({10'000, 10'000, 50'000, 3, 0, 4});
  Dataset dataset({arrow::field("a", lists->type())});
  Must(dataset.Write({BatchOf({lists})}));
  const auto file = parquet::ParquetFileReader::OpenFile(dataset.PathOf(0));
  const auto pages = file->RowGroup(0)->GetColumnPageReader(0);
  std::vector<int32_t> sizes;
  while (const auto page = pages->NextPage()) {
    if (page->type() != parquet::PageType::DATA_PAGE) continue;
    sizes.push_back(static_cast<const parquet::DataPage&>(*page).num_values());
  }
  EXPECT_THAT(sizes, ElementsAre(20'000, 50'000, 8));
}

TEST(Nested, RowsAreMeasuredWithTheirElements) {
  const Batch batch = BatchOf({ListsOf({1, 10'000, 1})});
  EXPECT_LT(MeasureRows(batch, 0, 1), 1000);
  EXPECT_NEAR(MeasureRows(batch, 1, 1), 80'000, 1000);
}

TEST(Nested, NeverDropsANullFromANotNullField) {
  const TypePointer type = Must(ParseType("ARRAY<STRUCT<in: STRUCT<id: INT> NOT NULL>>"));
  const auto write = [&](std::string_view json) {
    const auto data = FromJson(Must(ParseType("ARRAY<STRUCT<in: STRUCT<id: INT>>>")), json)->data();
    return Dataset({arrow::field("a", type)}).Write({BatchOf({arrow::MakeArray(data)})});
  };
  EXPECT_TRUE(write(R"([null, [], [null, {"in": {"id": null}}]])").ok());
  EXPECT_THAT(write(R"([[{"in": null}]])"),
              FailsWith(ErrorKind::kCouldNotRun, R"("a[].in" is NOT NULL)"));
}

TEST(Nested, NamesWhatParquetCannotStore) {
  const auto write = [](const TypePointer& type) {
    return Dataset({arrow::field("a", arrow::list(arrow::struct_({arrow::field("b", type)})))})
        .Write({});
  };
  EXPECT_THAT(write(arrow::struct_(arrow::FieldVector())),
              FailsWith(ErrorKind::kUsage, R"(Column "a[].b" is a STRUCT with no fields)"));
  EXPECT_THAT(write(arrow::uint64()),
              FailsWith(ErrorKind::kUsage, R"(Column "a[].b" has the type uint64)"));
}

}  // namespace
}  // namespace ingate
