#include "ingate/hive/partition_schema.h"

#include <string>
#include <vector>

#include "ingate/schema/schema.h"
#include "support/testing.h"

namespace ingate::hive {
namespace {

Result<std::string> Infer(const std::vector<std::string>& folders) {
  std::vector<SourceFile> files;
  files.reserve(folders.size());
  for (const std::string& path : folders) files.push_back({.path = path, .folders = path});
  ARROW_ASSIGN_OR_RAISE(const auto schema, InferPartitionSchema(files));
  return ToDdl(*schema);
}

TEST(PartitionSchema, WidensAsSparkDoes) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"k=1/extra/j=x", "K=-2/j=__HIVE_DEFAULT_PARTITION__"}, "k INT, j STRING"},
      {{"k=1", "k=3000000000"}, "k BIGINT"},
      {{"k=1", "k=123456789012345678901"}, "k DECIMAL(21,0)"},
      {{"k=1", "k=1.5"}, "k DOUBLE"},
      {{"k=3000000000", "k=1.5"}, "k STRING"},
      {{"k=2025-03-01", "k=__HIVE_DEFAULT_PARTITION__"}, "k DATE"},
      {{"k=2025-03-01", "k=2025-03-01 10%3A00%3A00"}, "k TIMESTAMP"},
      {{"k=2025-03-01", "k=1"}, "k STRING"},
      {{"k=true"}, "k STRING"},
      {{"k=__HIVE_DEFAULT_PARTITION__"}, "k STRING"},
  };
  for (const auto& [folders, expected] : cases) EXPECT_EQ(Must(Infer(folders)), expected);
}

TEST(PartitionSchema, RefusesDifferentKeys) {
  EXPECT_THAT(Infer({"a=1", "b=1"}), FailsWith(ErrorKind::kRefused, "a=1 and b=1"));
}

}  // namespace
}  // namespace ingate::hive
