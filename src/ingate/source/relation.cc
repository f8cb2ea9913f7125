#include "ingate/source/relation.h"

#include <utility>

#include <arrow/type.h>

#include "ingate/base/text.h"
#include "ingate/io/files.h"
#include "ingate/schema/spark_types.h"
#include "ingate/source/dataset.h"
#include "ingate/source/file_scan.h"
#include "ingate/source/files.h"
#include "ingate/source/filters.h"

namespace ingate::source {
namespace {

class FileRelation final : public Relation {
 public:
  FileRelation(Dataset dataset, std::unique_ptr<BadRecords> bad_records)
      : dataset_(std::move(dataset)), memory_{std::move(bad_records)} {}

  const std::shared_ptr<arrow::Schema>& schema() const override { return dataset_.schema; }

  std::vector<std::string> Files() const override {
    std::vector<std::string> paths;
    paths.reserve(dataset_.files.size());
    for (const SourceFile& file : dataset_.files) paths.push_back(file.path);
    return paths;
  }

  Result<Description> Describe(const Request& request) const override {
    arrow::FieldVector read;
    for (int column = 0; column < schema()->num_fields(); ++column) {
      if (request.wanted[column] && dataset_.origins[column].kind != Origin::Kind::kPartition) {
        read.push_back(schema()->field(column));
      }
    }
    const Filters filters(dataset_, request);
    Description description{.format = std::string(FormatName(dataset_.options.format)),
                            .location = Printable(Listed(dataset_.options.paths, 3)),
                            .read_schema = Printable(ToSimpleString(*arrow::struct_(read))),
                            .pushed_filters = filters.DescribePushed(),
                            .partition_filters = filters.DescribePartition()};
    for (const size_t file : filters.Files()) {
      ++description.files;
      description.bytes += dataset_.files[file].size;
    }
    return description;
  }

  Status Scan(const Request& request, const Runtime& runtime, BatchSink* sink,
              ScanCounts* counts) const override {
    return ScanFiles(dataset_, request, runtime, &memory_, sink, counts);
  }

 private:
  const Dataset dataset_;
  mutable Memory memory_;
};

}  // namespace

Result<std::shared_ptr<Relation>> Relation::Resolve(const ReadSpec& spec, const Settings& settings,
                                                    const Runtime& runtime) {
  ARROW_ASSIGN_OR_RAISE(Dataset dataset, Dataset::Resolve(spec, settings, runtime));
  std::unique_ptr<BadRecords> bad_records;
  const std::string path = LocalPath(dataset.options.bad_records_path);
  if (IsUrl(path)) return BadOption("badRecordsPath", path, "is a URL, not a local folder.");
  if (!path.empty()) {
    ARROW_ASSIGN_OR_RAISE(std::string root, AbsolutePath(path));
    bad_records = std::make_unique<BadRecords>(std::move(root));
  }
  return std::make_shared<FileRelation>(std::move(dataset), std::move(bad_records));
}

const std::shared_ptr<arrow::Field>& Relation::MetadataField() {
  static const auto kField = arrow::field(
      "_metadata",
      arrow::struct_({arrow::field("file_path", arrow::utf8(), false),
                      arrow::field("file_name", arrow::utf8(), false),
                      arrow::field("file_size", arrow::int64(), false),
                      arrow::field("file_modification_time",
                                   arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"), false)}),
      false);
  return kField;
}

}  // namespace ingate::source
