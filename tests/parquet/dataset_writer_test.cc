// Files, row groups, partitions and failures.
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <map>

#include "ingate/parquet/partitioner.h"
#include "tables.h"

namespace ingate {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const arrow::FieldVector kKeyAndNumber = {arrow::field("key", arrow::int64()),
                                          arrow::field("n", arrow::int64())};

Cells Numbers(int64_t start, int64_t end, int64_t step = 1) {
  Cells cells;
  for (int64_t number = start; number < end; number += step) cells.emplace_back(BytesOf(number));
  return cells;
}

/// Batches of 100 rows in which n counts up from 0, and the key is n modulo `keys`.
std::vector<Batch> Counting(int64_t rows, int64_t keys = 1) {
  std::vector<Batch> batches;
  for (int64_t start = 0; start < rows; start += 100) {
    Cells key;
    for (int64_t n = start; n < start + 100; ++n) key.emplace_back(BytesOf(n % keys));
    batches.push_back(BatchOf(
        {ArrayOf(arrow::int64(), key), ArrayOf(arrow::int64(), Numbers(start, start + 100))}));
  }
  return batches;
}

/// Lowers one of the process's limits for as long as it lives.
class LoweredLimit {
 public:
  LoweredLimit(int resource, rlim_t limit) : resource_(resource) {
    getrlimit(resource, &before_);
    const rlimit lowered = {limit, before_.rlim_max};
    setrlimit(resource, &lowered);
  }
  ~LoweredLimit() { setrlimit(resource_, &before_); }

 private:
  int resource_;
  rlimit before_{};
};

TEST(DatasetWriter, WritesNoRowsOnlyIfAsked) {
  Dataset nothing(kKeyAndNumber);
  Must(nothing.Write({Batch{}}));
  EXPECT_THAT(nothing.files(), IsEmpty());

  Dataset empty(kKeyAndNumber);
  Must(empty.Write({}, {.write_empty = true}));
  ASSERT_THAT(empty.files(), SizeIs(1));
  EXPECT_EQ(empty.Footer()->num_rows(), 0);
  EXPECT_THAT(empty.SchemaOf()->field_names(), ElementsAre("key", "n"));
}

TEST(DatasetWriter, WritesTheSameBytesOnAnyNumberOfThreads) {
  const std::vector<Batch> batches = Counting(600'000, 7);
  Dataset one(kKeyAndNumber);
  Dataset many(kKeyAndNumber);
  Must(one.Write(batches, {.threads = 1}));
  Must(many.Write(batches, {.threads = 6}));
  EXPECT_TRUE(ReadFile(one.PathOf(0)) == ReadFile(many.PathOf(0)));
  EXPECT_TRUE(many.Read("n") == Numbers(0, 600'000));
  EXPECT_EQ(many.Footer()->num_row_groups(), 3);
  EXPECT_EQ(many.files()[0].rows, 600'000);
  EXPECT_EQ(many.files()[0].bytes, std::filesystem::file_size(many.PathOf(0)));
}

TEST(DatasetWriter, LetsGoOfBatches) {
  const TempFolder folder;
  const auto writer = Must(
      DatasetWriter::Make(arrow::schema({arrow::field("text", arrow::utf8())}), folder.path(), {}));
  const Batch megabyte = BatchOf({ArrayOf(arrow::utf8(), Cells(1000, std::string(1000, 'x')))});
  for (int i = 0; i < 200; ++i) {
    writer->Append(megabyte);
    Must(writer->Work());
    ASSERT_LT(megabyte.columns[0].data.use_count(), 40);
  }
}

TEST(DatasetWriter, SplitsAHugeBatch) {
  const Cells numbers = Numbers(0, 1'200'000);
  Dataset tall({arrow::field("n", arrow::int64())});
  Must(tall.Write({BatchOf({ArrayOf(arrow::int64(), numbers)})}));
  EXPECT_EQ(tall.Footer()->num_row_groups(), 4);
  EXPECT_TRUE(tall.Read("n") == numbers);

  const Cells texts(40, std::string(1 << 20, 'x'));
  Dataset heavy({arrow::field("text", arrow::utf8())});
  Must(heavy.Write({BatchOf({ArrayOf(arrow::utf8(), texts)})}));
  EXPECT_EQ(heavy.Footer()->num_row_groups(), 4);
  EXPECT_TRUE(heavy.Read("text") == texts);
}

TEST(DatasetWriter, NeverDropsANullFromANotNullColumn) {
  Dataset dataset({arrow::field("id", arrow::int32(), false)});
  EXPECT_THAT(dataset.Write({BatchOf({FromJson(arrow::int32(), "[1, null]")})}),
              FailsWith(ErrorKind::kCouldNotRun, "\"id\" is NOT NULL"));
}

TEST(DatasetWriter, StopsWhenAsked) {
  const std::atomic<bool> stop = true;
  EXPECT_THAT(Dataset(kKeyAndNumber).Write(Counting(100), {.stop = StopToken(&stop)}),
              FailsWith(ErrorKind::kInterrupted, ""));
}

TEST(DatasetWriter, ReportsAFailedWrite) {
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  Status status;
  {
    const LoweredLimit limit(RLIMIT_FSIZE, 100);
    status = Dataset(kKeyAndNumber).Write(Counting(20'000), {.threads = 4});
  }
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(status, FailsWith(ErrorKind::kCouldNotRun, "File too large"));
}

Result<std::vector<std::string>> FoldersFor(const TypePointer& type, std::string_view json,
                                            const std::string& name = "k") {
  Dataset dataset({arrow::field(name, type), arrow::field("copy", type)});
  const ArrayPointer values = FromJson(type, json);
  ARROW_RETURN_NOT_OK(dataset.Write({BatchOf({values, values})}, {.partition_by = {name}}));
  std::vector<std::string> folders;
  for (const WrittenFile& file : dataset.files()) folders.push_back(file.partition);
  std::ranges::sort(folders);
  return folders;
}

TEST(Partitions, AreNamedAsSparkNamesThem) {
  const struct {
    TypePointer type;
    const char* json;
    std::vector<std::string> folders;
  } cases[] = {
      {arrow::int8(), "[7, null, -1, 7]", {"k=-1", "k=7", "k=__HIVE_DEFAULT_PARTITION__"}},
      {arrow::boolean(), "[true, false]", {"k=false", "k=true"}},
      {arrow::date32(), "[20148]", {"k=2025-03-01"}},
      {arrow::decimal128(5, 2), R"(["1.50"])", {"k=1.50"}},
      {arrow::float64(), "[0.0, -0.0, NaN]", {"k=-0.0", "k=0.0", "k=NaN"}},
      {arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"), "[0]", {"k=1970-01-01 00%3A00%3A00"}},
      {arrow::utf8(),
       R"(["../up", "a=b%", "São Paulo", "x\n\u0000"])",
       {"k=..%2Fup", "k=São Paulo", "k=a%3Db%25", "k=x%0A%00"}},
  };
  for (const auto& test : cases) EXPECT_EQ(Must(FoldersFor(test.type, test.json)), test.folders);
  EXPECT_THAT(Must(FoldersFor(arrow::int32(), "[1]", "a/b")), ElementsAre("a%2Fb=1"));
}

TEST(Partitions, RefuseValuesThatWouldNotReadBack) {
  const auto with = [](const std::string& value) {
    return FoldersFor(arrow::utf8(), R"(["fine", ")" + value + R"("])").status();
  };
  EXPECT_THAT(with(""), FailsWith(ErrorKind::kRefused, R"(k "" cannot name a partition)"));
  EXPECT_THAT(with("__HIVE_DEFAULT_PARTITION__"), FailsWith(ErrorKind::kRefused, "as null"));
  EXPECT_TRUE(with(std::string(253, 'x')).ok());
  EXPECT_THAT(with(std::string(254, 'x')), FailsWith(ErrorKind::kRefused, "at most 255 bytes"));
  EXPECT_THAT(with(std::string(85, '/')), FailsWith(ErrorKind::kRefused, "at most 255 bytes"));
}

TEST(Partitions, NestInTheOrderGiven) {
  Dataset dataset({arrow::field("a", arrow::int32()), arrow::field("text", arrow::utf8()),
                   arrow::field("b", arrow::utf8())});
  Must(dataset.Write({BatchOf({FromJson(arrow::int32(), "[1, 2, 1, 1]"),
                               FromJson(arrow::utf8(), R"(["p", "q", "r", "s"])"),
                               FromJson(arrow::utf8(), R"(["x", "x", "y", "x"])")})},
                     {.partition_by = {"b", "a"}}));
  EXPECT_THAT(dataset.files(), SizeIs(3));
  EXPECT_THAT(dataset.SchemaOf()->field_names(), ElementsAre("text"));
  EXPECT_EQ(dataset.Read("text", "b=x/a=1"), (Cells{"p", "s"}));
  EXPECT_EQ(dataset.Read("text", "b=x/a=2"), Cells{"q"});
  EXPECT_EQ(dataset.Read("text", "b=y/a=1"), Cells{"r"});
}

TEST(Partitions, GetOneFileEachWithFewDescriptors) {
  const LoweredLimit limit(RLIMIT_NOFILE, 64);
  Dataset dataset(kKeyAndNumber);
  Must(dataset.Write(Counting(20'000, 200), {.partition_by = {"key"}, .threads = 3}));
  ASSERT_THAT(dataset.files(), SizeIs(200));
  for (int64_t key = 0; key < 200; ++key) {
    ASSERT_EQ(dataset.Read("n", "key=" + std::to_string(key)), Numbers(key, 20'000, 200));
  }
}

TEST(Partitions, KeepEachBatchsConstants) {
  // With few keys the constants stay constants; with many they are spelled out.
  for (const int64_t keys : {3, 50}) {
    std::vector<Batch> batches = Counting(1000, keys);
    const auto source_of = [](int64_t n) { return "file" + std::to_string(n / 200); };
    std::vector<Slice> slices;
    for (int64_t i = 0; i < std::ssize(batches); ++i) {
      batches[i].columns.push_back(
          i % 2 == 1 ? batches[i - 1].columns.back()
                     : Column{ArrayOf(arrow::utf8(), {source_of(i * 100)})->data(), true});
      slices.push_back({std::make_shared<Batch>(batches[i]), 0, 100});
    }
    arrow::FieldVector fields = kKeyAndNumber;
    fields.push_back(arrow::field("source", arrow::utf8()));
    const auto split = Must(Partitioner(arrow::schema(fields), {"key"}, keys).Split(slices));
    EXPECT_THAT(split[0].slices, SizeIs(keys == 3 ? 5 : 1));
    EXPECT_EQ(split[0].slices[0].column(2).constant, keys == 3);

    Dataset dataset(fields);
    Must(dataset.Write(batches, {.partition_by = {"key"}}));
    for (int64_t key = 0; key < keys; ++key) {
      Cells sources;
      for (int64_t n = key; n < 1000; n += keys) sources.emplace_back(source_of(n));
      EXPECT_EQ(dataset.Read("source", "key=" + std::to_string(key)), sources);
      EXPECT_EQ(dataset.Read("n", "key=" + std::to_string(key)), Numbers(key, 1000, keys));
    }
  }
}

TEST(Partitions, AreLimitedInNumber) {
  const WriteOptions options{.partition_by = {"key"}, .max_partitions = 5};
  EXPECT_TRUE(Dataset(kKeyAndNumber).Write(Counting(100, 5), options).ok());
  EXPECT_THAT(Dataset(kKeyAndNumber).Write(Counting(100, 6), options),
              FailsWith(ErrorKind::kRefused,
                        "Partitioning by key gives more than 5 partitions. Choose a column with "
                        "fewer values, or raise --max-partitions."));
}

TEST(Partitions, NeedColumnsThatCanNameFolders) {
  const arrow::Schema schema(
      {arrow::field("day", arrow::date32()), arrow::field("raw", arrow::binary()),
       arrow::field("tags", arrow::list(arrow::utf8())),
       arrow::field("_ingest_date", arrow::date32()), arrow::field(".dot", arrow::int32())});
  const std::map<std::vector<std::string>, std::string> cases = {
      {{"Day"}, "no such column. Did you mean"}, {{"day", "day"}, "named twice"},
      {{"raw"}, "cannot hold its type"},         {{"tags"}, "cannot hold its type"},
      {{"_ingest_date"}, "would see no rows"},   {{".dot"}, "would see no rows"},
  };
  for (const auto& [names, message] : cases) {
    EXPECT_THAT(CheckPartitionColumns(schema, names), FailsWith(ErrorKind::kUsage, message));
  }
  EXPECT_TRUE(CheckPartitionColumns(schema, {"day"}).ok());
  EXPECT_THAT(CheckPartitionColumns(arrow::Schema(kKeyAndNumber), {"n", "key"}),
              FailsWith(ErrorKind::kUsage, "no column would be left"));
}

}  // namespace
}  // namespace ingate
