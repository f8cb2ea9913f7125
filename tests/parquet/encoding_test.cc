// What goes into a column chunk: its values, their encoding and their bounds.
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <random>
#include <set>

#include <fmt/format.h>
#include <parquet/statistics.h>

#include "tables.h"

namespace ingate {
namespace {

using parquet::Encoding;
using Random = std::mt19937_64;

std::string Noise(Random& random, size_t size) {
  std::string bytes(size, 0);
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

/// Writes one column, checks that it reads back, and keeps the footer.
class WrittenColumn {
 public:
  WrittenColumn(const TypePointer& type, const Cells& cells) {
    Dataset dataset({arrow::field("a", type)});
    Must(dataset.Write({BatchOf({ArrayOf(type, cells)})}));
    EXPECT_TRUE(dataset.Read("a") == cells);
    footer_ = dataset.Footer();
  }

  std::unique_ptr<parquet::ColumnChunkMetaData> chunk() const {
    return footer_->RowGroup(0)->ColumnChunk(0);
  }

  std::set<Encoding::type> encodings() const {
    std::set<Encoding::type> found;
    const auto metadata = chunk();
    for (const parquet::PageEncodingStats& pages : metadata->encoding_stats()) {
      if (pages.page_type == parquet::PageType::DATA_PAGE) found.insert(pages.encoding);
    }
    return found;
  }

  /// The minimum and maximum, or nothing.
  std::vector<std::string> bounds() const {
    const auto statistics = chunk()->encoded_statistics();
    EXPECT_EQ(statistics->has_min, statistics->has_max);
    if (!statistics->has_min) return {};
    return {statistics->min(), statistics->max()};
  }

 private:
  std::shared_ptr<parquet::FileMetaData> footer_;
};

TEST(Encoding, FollowsTheData) {
  Random random(1);
  const std::vector<std::string> words = {"alpha", "be", "gamma ray", "δέλτα", "e", "zeta-zeta"};
  const struct {
    const char* name;
    TypePointer type;
    std::function<Cell(int64_t)> cell;
    std::set<Encoding::type> encodings;
  } cases[] = {
      {"counter",
       arrow::int64(),
       [](int64_t row) { return BytesOf(row); },
       {Encoding::DELTA_BINARY_PACKED}},
      {"many small numbers",
       arrow::int32(),
       [&](int64_t) { return BytesOf<int32_t>(random() % 1'000'000); },
       {Encoding::DELTA_BINARY_PACKED}},
      {"few large numbers",
       arrow::int64(),
       [&](int64_t) { return BytesOf(random() % 50 * 1'000'000'007); },
       {Encoding::RLE_DICTIONARY}},
      {"random doubles",
       arrow::float64(),
       [&](int64_t) { return Noise(random, 8); },
       {Encoding::PLAIN}},
      {"few strings",
       arrow::utf8(),
       [&](int64_t) { return words[random() % words.size()]; },
       {Encoding::RLE_DICTIONARY}},
      {"few long strings",
       arrow::utf8(),
       [&](int64_t) { return fmt::format("{:->40}", random() % 300); },
       {Encoding::RLE_DICTIONARY}},
      {"ascending keys",
       arrow::utf8(),
       [](int64_t row) { return fmt::format("ORD-{:09}", row); },
       {Encoding::DELTA_BYTE_ARRAY}},
      {"noise",
       arrow::binary(),
       [&](int64_t) { return Noise(random, random() % 40); },
       {Encoding::DELTA_LENGTH_BYTE_ARRAY}},
      {"a dictionary that stops paying",
       arrow::float64(),
       [&](int64_t row) { return row < 20'000 ? BytesOf<double>(row % 3) : Noise(random, 8); },
       {Encoding::RLE_DICTIONARY, Encoding::PLAIN}},
      {"a last page of nulls",
       arrow::utf8(),
       [&](int64_t row) { return row < 15'000 ? Cell(words[random() % 3]) : Cell(); },
       {Encoding::RLE_DICTIONARY}},
      {"only nulls", arrow::int32(), [](int64_t) { return Cell(); }, {Encoding::PLAIN}},
  };
  for (const auto& test : cases) {
    SCOPED_TRACE(test.name);
    Cells cells;
    for (int64_t row = 0; row < 60'000; ++row) cells.push_back(test.cell(row));
    EXPECT_EQ(WrittenColumn(test.type, cells).encodings(), test.encodings);
  }
}

template <typename T>
void CheckDeltasOfEveryWidth(const TypePointer& type) {
  // A start of small steps settles on deltas. What follows wraps around the type's limits.
  Random random(2);
  Cells cells;
  for (T value = 0; value < 2000; ++value) cells.emplace_back(BytesOf(value));
  for (size_t width = 1; width <= 8 * sizeof(T); ++width) {
    for (int i = 0; i < 130; ++i) cells.emplace_back(BytesOf<T>(random() >> (64 - width)));
  }
  using Limits = std::numeric_limits<T>;
  for (const T value : {Limits::min(), Limits::max(), Limits::min(), T{0}, Limits::max(), T{-1}}) {
    cells.emplace_back(BytesOf(value));
  }
  const WrittenColumn column(type, cells);
  EXPECT_THAT(column.encodings(), testing::ElementsAre(Encoding::DELTA_BINARY_PACKED));
  EXPECT_THAT(column.bounds(),
              testing::ElementsAre(BytesOf(Limits::min()), BytesOf(Limits::max())));
}

TEST(Encoding, DeltasOfEveryWidth) {
  CheckDeltasOfEveryWidth<int32_t>(arrow::int32());
  CheckDeltasOfEveryWidth<int64_t>(arrow::int64());
}

TEST(Encoding, HugeValues) {
  Random random(3);
  const WrittenColumn column(
      arrow::binary(), {"a", "b" + Noise(random, 5 << 20), {}, std::string(6 << 20, 'c'), ""});
  EXPECT_THAT(column.bounds(), testing::ElementsAre("", std::string(95, 'c') + "d"));
}

TEST(Encoding, ConstantsTakeOnePage) {
  Dataset dataset({arrow::field("a", arrow::utf8())});
  std::vector<Batch> batches;
  Cells expected;
  for (const Cell& path : Cells{"b.csv", "b.csv", {}, "a.csv", "b.csv"}) {
    batches.push_back({40'000, {{ArrayOf(arrow::utf8(), {path})->data(), true}}});
    expected.insert(expected.end(), 40'000, path);
  }
  Must(dataset.Write(batches));
  EXPECT_TRUE(dataset.Read("a") == expected);
  EXPECT_LT(dataset.Footer()->RowGroup(0)->total_compressed_size(), 100);
}

TEST(Bounds, AreAsTheSpecificationAsks) {
  const auto repeated = [](std::string_view text, int count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
  };
  const double infinity = std::numeric_limits<double>::infinity();
  const std::string prefix(20, 'p');
  const struct {
    TypePointer type;
    Cells cells;
    std::vector<std::string> bounds;
  } cases[] = {
      {arrow::boolean(), {BytesOf(true), {}}, {BytesOf(true), BytesOf(true)}},
      {arrow::int8(), {BytesOf<int8_t>(-128), BytesOf<int8_t>(5)}, {BytesOf(-128), BytesOf(5)}},
      {arrow::int32(), {{}, {}}, {}},
      {arrow::float64(), {BytesOf(0.0), BytesOf(2.0)}, {BytesOf(-0.0), BytesOf(2.0)}},
      {arrow::float32(), {BytesOf(-0.0F), BytesOf(-2.0F)}, {BytesOf(-2.0F), BytesOf(0.0F)}},
      {arrow::float64(),
       {BytesOf(-infinity), BytesOf(-1.0), BytesOf(infinity)},
       {BytesOf(-infinity), BytesOf(infinity)}},
      {arrow::float64(), {BytesOf(1.0), BytesOf(std::nan(""))}, {}},
      {arrow::float32(), {BytesOf(-std::nanf("")), BytesOf(1.0F)}, {}},
      {arrow::decimal128(19, 0),
       {BytesOf<__int128>(-2), BytesOf<__int128>(258)},
       {std::string(8, '\xFF') + "\xFE", std::string(7, 0) + "\x01\x02"}},
      {arrow::utf8(), {"z", "é", "A"}, {"A", "é"}},
      {arrow::utf8(), {prefix + "b", prefix + "c", prefix + "a"}, {prefix + "a", prefix + "c"}},
      {arrow::binary(), {std::string(1, 0), "", std::string(2, 0)}, {"", std::string(2, 0)}},
      {arrow::utf8(), {repeated("a", 96)}, {repeated("a", 96), repeated("a", 96)}},
      {arrow::utf8(), {repeated("a", 97)}, {repeated("a", 96), repeated("a", 95) + "b"}},
      {arrow::utf8(),
       {"a" + repeated("é", 60)},
       {"a" + repeated("é", 47), "a" + repeated("é", 46) + "ê"}},
      {arrow::utf8(), {"a" + repeated("ÿ\x7F", 40)}, {"a" + repeated("ÿ\x7F", 31) + "ÿ", "b"}},
      {arrow::binary(), {"a" + repeated("\xFF", 99)}, {"a" + repeated("\xFF", 95), "b"}},
      {arrow::binary(), {repeated("\xFF", 99)}, {}},
  };
  for (const auto& test : cases) {
    EXPECT_EQ(WrittenColumn(test.type, test.cells).bounds(), test.bounds)
        << testing::PrintToString(test.cells);
  }
}

TEST(Bounds, SayWhenTheyAreCut) {
  const WrittenColumn column(arrow::utf8(), {"a", std::string(200, 'b')});
  EXPECT_EQ(column.chunk()->encoded_statistics()->is_min_value_exact, true);
  EXPECT_EQ(column.chunk()->encoded_statistics()->is_max_value_exact, false);
}

/// Makes a column's values in one of several shapes, which changes now and then.
class Source {
 public:
  Source(std::shared_ptr<arrow::Field> field, Random& random)
      : field_(std::move(field)), random_(random) {
    Reshape();
  }

  Cell Next() {
    if (random_() % 20'000 == 0) Reshape();
    if (field_->nullable() && random_() % 100 < null_percent_) return {};
    if (random_() % run_ == 0) number_ = pool_ == 0 ? number_ + 1 : random_() % pool_;
    const auto number = static_cast<int64_t>(pool_ == 0 ? number_ : number_ - (pool_ / 2));
    const arrow::DataType& type = *field_->type();
    if (type.id() == arrow::Type::BOOL) return BytesOf((number & 1) != 0);
    if (arrow::is_binary_like(type.id()))
      return std::string(number_ % padding_, 'x') + std::to_string(number);
    if (type.id() == arrow::Type::FLOAT) return BytesOf(static_cast<float>(number) + 0.5F);
    if (type.id() == arrow::Type::DOUBLE) return BytesOf(static_cast<double>(number) + 0.5);
    if (type.id() != arrow::Type::DECIMAL128) return BytesOf(number).substr(0, type.byte_width());
    __int128 limit = 1;
    for (int i = static_cast<const arrow::DecimalType&>(type).precision(); i > 0; --i) limit *= 10;
    return BytesOf(static_cast<__int128>(number) * (number | 1) * (number % 2 == 0 ? -1 : 1) %
                   limit);
  }

  /// A constant, or a slice of a longer array.
  Column NextColumn(int64_t rows, Cells* cells) {
    const bool constant = random_() % 100 < constant_percent_;
    const int64_t offset = random_() % 11;
    Cells made(offset + (constant ? 1 : rows));
    for (Cell& cell : made) cell = Next();
    for (int64_t row = 0; row < rows; ++row) cells->push_back(made[offset + (constant ? 0 : row)]);
    return {ArrayOf(field_->type(), made)->Slice(offset)->data(), constant};
  }

 private:
  uint64_t OneOf(std::initializer_list<uint64_t> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  void Reshape() {
    null_percent_ = OneOf({0, 0, 1, 50, 99, 100});
    constant_percent_ = OneOf({0, 0, 0, 30, 100});
    pool_ = OneOf({0, 1, 3, 300, 20'000, UINT64_MAX});
    run_ = OneOf({1, 1, 12, 500});
    padding_ = OneOf({1, 20, 70});
  }

  std::shared_ptr<arrow::Field> field_;
  Random& random_;
  uint64_t null_percent_ = 0;
  uint64_t constant_percent_ = 0;
  uint64_t pool_ = 0;  // 0 counts upwards
  uint64_t run_ = 1;
  uint64_t padding_ = 1;
  uint64_t number_ = 0;
};

/// Compares a value with a bound as the footer spells it.
std::partial_ordering Compare(const arrow::DataType& type, const std::string& value,
                              std::string bound) {
  const auto integer = [](const std::string& bytes) {
    __int128 number = static_cast<int8_t>(bytes.back()) < 0 ? -1 : 0;
    std::memcpy(&number, bytes.data(), bytes.size());
    return number;
  };
  const auto real = [](const std::string& bytes) {
    float narrow = 0;
    double wide = 0;
    std::memcpy(bytes.size() == 4 ? static_cast<void*>(&narrow) : &wide, bytes.data(),
                bytes.size());
    return narrow + wide;
  };
  if (arrow::is_binary_like(type.id())) return value <=> bound;
  if (arrow::is_floating(type.id())) return real(value) <=> real(bound);
  if (bound.size() > sizeof(int64_t)) std::ranges::reverse(bound);
  return integer(value) <=> integer(bound);
}

void ExpectExactStatistics(const arrow::DataType& type, std::span<const Cell> cells,
                           const parquet::EncodedStatistics& statistics) {
  const int64_t nulls = std::ranges::count(cells, Cell());
  EXPECT_EQ(statistics.null_count, nulls);
  ASSERT_EQ(statistics.has_min && statistics.has_max, nulls < std::ssize(cells));
  bool reaches_min = !statistics.has_min;
  bool reaches_max = !statistics.has_max;
  for (const Cell& cell : cells) {
    if (!cell) continue;
    const auto to_min = Compare(type, *cell, statistics.min());
    const auto to_max = Compare(type, *cell, statistics.max());
    ASSERT_TRUE(to_min >= 0 && to_max <= 0);
    reaches_min = reaches_min || to_min == 0;
    reaches_max = reaches_max || to_max == 0;
  }
  EXPECT_TRUE(reaches_min && reaches_max);
}

class RandomTable : public testing::TestWithParam<int> {};

TEST_P(RandomTable, ReadsBackWithExactStatistics) {
  Random random(GetParam());
  arrow::FieldVector fields;
  std::vector<Source> sources;
  for (const TypePointer& type :
       {arrow::boolean(), arrow::int8(), arrow::int16(), arrow::int32(), arrow::int64(),
        arrow::float32(), arrow::float64(), arrow::decimal128(9, 2), arrow::decimal128(18, 0),
        arrow::decimal128(19, 4), arrow::decimal128(38, 10), arrow::utf8(), arrow::binary(),
        arrow::date32(), arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"),
        arrow::timestamp(arrow::TimeUnit::MICRO)}) {
    fields.push_back(arrow::field(fmt::format("c{}", fields.size()), type, random() % 4 != 0));
    sources.emplace_back(fields.back(), random);
  }

  // Every fourth table is long enough for several pages in a chunk.
  const bool is_long = GetParam() % 4 == 0;
  const bool partitioned = GetParam() % 3 == 0;
  const uint64_t key_run = GetParam() % 2 == 0 ? 1 : 700;
  std::vector<Batch> batches(is_long ? 30 : 1 + (random() % 12));
  std::vector<Cells> columns(fields.size());
  Cells keys;
  for (Batch& batch : batches) {
    batch.rows = random() % 3 == 0 ? random() % 3 : random() % (is_long ? 4000 : 500);
    for (size_t i = 0; i < fields.size(); ++i) {
      batch.columns.push_back(sources[i].NextColumn(batch.rows, &columns[i]));
    }
    for (int64_t row = 0; row < batch.rows; ++row) {
      const bool changes = keys.empty() || random() % key_run == 0;
      keys.push_back(changes ? std::to_string(random() % 3) : keys.back());
    }
    const Cells own(keys.end() - batch.rows, keys.end());
    batch.columns.push_back({ArrayOf(arrow::utf8(), own)->data()});
  }

  WriteOptions options{.threads = 1 + static_cast<int>(random() % 4), .write_empty = true};
  if (partitioned) options.partition_by = {"key"};
  arrow::FieldVector all_fields = fields;
  all_fields.push_back(arrow::field("key", arrow::utf8()));
  Dataset dataset(all_fields);
  Must(dataset.Write(batches, options));
  EXPECT_EQ(dataset.SchemaOf()->ToString(),
            arrow::schema(partitioned ? fields : all_fields)->ToString());

  for (size_t i = 0; i < fields.size(); ++i) {
    SCOPED_TRACE(fields[i]->ToString());
    std::map<std::string, Cells> expected;
    for (size_t row = 0; row < keys.size(); ++row) {
      expected[partitioned ? "key=" + *keys[row] : ""].push_back(columns[i][row]);
    }
    for (const auto& [partition, cells] : expected) {
      ASSERT_TRUE(dataset.Read(fields[i]->name(), partition) == cells);
      std::span<const Cell> rest = cells;
      for (size_t file = 0; file < dataset.files().size(); ++file) {
        if (dataset.files()[file].partition != partition) continue;
        const auto footer = dataset.Footer(file);
        for (int index = 0; index < footer->num_row_groups(); ++index) {
          const auto group = footer->RowGroup(index);
          ExpectExactStatistics(*fields[i]->type(), rest.first(group->num_rows()),
                                *group->ColumnChunk(i)->encoded_statistics());
          rest = rest.subspan(group->num_rows());
        }
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomTable, testing::Range(0, 10));

}  // namespace
}  // namespace ingate
