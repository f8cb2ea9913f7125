#include "ingate/source/dataset.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/csv/format.h"
#include "ingate/json/layout.h"
#include "ingate/record/modes.h"
#include "ingate/schema/nesting.h"
#include "ingate/schema/nullable.h"
#include "ingate/schema/schema.h"
#include "ingate/schema/spark_types.h"
#include "ingate/source/files.h"
#include "ingate/source/inference.h"
#include "ingate/source/voids.h"

namespace ingate::source {
namespace {

using Kind = Origin::Kind;

Result<arrow::FieldVector> ParseColumns(const std::string& text, const Options& options) {
  ARROW_ASSIGN_OR_RAISE(const auto type,
                        ParseAnyType(text, {.timestamp_ntz = options.timestamp_ntz}));
  if (type->id() == arrow::Type::STRUCT) return type->fields();
  return UsageError(
      "UNEXPECTED_SCHEMA_TYPE",
      fmt::format(R"(The schema {} is one type. Give columns, as in "id INT".)", Quoted(text)));
}

Status CannotReadAs(const arrow::Field& field) {
  return UsageError("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
                    fmt::format("{} cannot be read as {}. Read it as STRING, and cast that.",
                                Quoted(field.name()), ToDdl(*field.type())));
}

Status CheckColumns(const arrow::FieldVector& fields, const Options& options) {
  std::unordered_set<std::string> names;
  for (const auto& field : fields) {
    const std::string& name = field->name();
    const arrow::DataType& type = *field->type();
    if (!names.insert(options.case_sensitive ? name : FoldCase(name)).second) {
      return UsageError(
          "COLUMN_ALREADY_EXISTS",
          fmt::format("The column {} comes twice{}.", Quoted(name),
                      options.case_sensitive ? ""
                                             : ". Letter case tells names apart only under "
                                               "spark.sql.caseSensitive=true"));
    }
    const bool holds_void = options.is_columnar() || options.format == SourceFormat::kJson;
    if ((type.id() == arrow::Type::NA && !holds_void) || type.id() == arrow::Type::DURATION ||
        arrow::is_interval(type.id())) {
      return CannotReadAs(*field);
    }
    ARROW_RETURN_NOT_OK(CheckColumns(ChildrenOf(type), options));
  }
  return Status::OK();
}

Status CheckFitsFormat(const arrow::Schema& data, SourceFormat format) {
  if (format == SourceFormat::kCsv) return csv::CheckFlat(data);
  if (format == SourceFormat::kJson) return json::CheckMapKeys(NodesOf(data));
  if (format != SourceFormat::kText ||
      (data.num_fields() == 1 && data.field(0)->type()->id() == arrow::Type::STRING)) {
    return Status::OK();
  }
  return UsageError("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
                    R"(Text is read as one STRING column, such as "value STRING".)");
}

// Sets the schemas and the origins. As in Spark, a partition column stands last, unless it was
// found in the files too.
Status Arrange(const FoundColumns& found, Dataset* dataset) {
  const Options& options = dataset->options;
  const arrow::FieldVector& partition = dataset->partition->fields();
  arrow::FieldVector all;
  arrow::FieldVector data;
  const auto add = [&](const arrow::Field& field, Kind kind, size_t index = 0) {
    all.push_back(AsNullable(field));
    dataset->origins.push_back({kind, static_cast<int>(index)});
  };
  const auto rescued = arrow::field(options.rescued_column, arrow::utf8());
  bool has_rescued = options.rescued_column.empty();
  std::vector<bool> placed(partition.size());
  for (int column = 0; column < std::ssize(found.fields); ++column) {
    const auto& field = found.fields[column];
    if (const std::optional<int> key = options.FindColumn(partition, field->name())) {
      if (!dataset->inferred) continue;
      add(*partition[*key], Kind::kPartition, *key);
      placed[*key] = true;
      data.push_back(field->WithType(WithoutVoid(field->type())));
    } else if (column == found.corrupt) {
      add(*field, Kind::kCorrupt);
    } else if (!has_rescued && !dataset->inferred && AsNullable(*field)->Equals(rescued)) {
      add(*field, Kind::kRescued);
      has_rescued = true;
    } else {
      add(*field, Kind::kData, data.size());
      data.push_back(field->WithType(WithoutVoid(field->type())));
    }
  }
  if (!has_rescued) add(*rescued, Kind::kRescued);
  for (size_t key = 0; key < partition.size(); ++key) {
    if (!placed[key]) add(*partition[key], Kind::kPartition, key);
  }
  dataset->origins.push_back({Kind::kMetadata});
  ARROW_RETURN_NOT_OK(CheckColumns(all, options));
  dataset->schema = arrow::schema(std::move(all));
  dataset->data = arrow::schema(std::move(data));
  return CheckFitsFormat(*dataset->data, options.format);
}

Status ReadPartitionValues(Dataset* dataset) {
  const std::vector<SourceFile>& files = dataset->files;
  auto& all = dataset->partition_values;
  for (size_t file = 0; file < files.size(); ++file) {
    if (file > 0 && files[file].folders == files[file - 1].folders) {
      all.push_back(all.back());
      continue;
    }
    ARROW_ASSIGN_OR_RAISE(auto values,
                          PartitionValues(files[file], *dataset->partition, dataset->options));
    all.push_back(std::make_shared<std::vector<Column>>(std::move(values)));
  }
  return Status::OK();
}

// By default a malformed record must have a place to go.
ReadMode ModeOf(const Options& options, bool has_corrupt_column) {
  if (options.read.mode != ReadMode::kPermissive || has_corrupt_column) return options.read.mode;
  if (!options.bad_records_path.empty()) return ReadMode::kDropMalformed;
  return options.has_mode ? ReadMode::kPermissive : ReadMode::kFailFast;
}

}  // namespace

Result<Dataset> Dataset::Resolve(const ReadSpec& spec, const Settings& settings,
                                 const Runtime& runtime) {
  Dataset dataset{.inferred = spec.schema.empty()};
  ARROW_ASSIGN_OR_RAISE(dataset.options, ParseOptions(spec, settings));
  const Options& options = dataset.options;
  FoundColumns found;
  if (!dataset.inferred) {
    ARROW_ASSIGN_OR_RAISE(found.fields, ParseColumns(spec.schema, options));
    ARROW_RETURN_NOT_OK(CheckColumns(found.fields, options));
  }
  if (!dataset.inferred && !options.is_columnar()) {
    ARROW_ASSIGN_OR_RAISE(found.corrupt, FindCorruptColumn(found.fields, options.corrupt_column));
  }
  ARROW_ASSIGN_OR_RAISE(dataset.files, ListFiles(options));
  ARROW_ASSIGN_OR_RAISE(auto partition,
                        PartitionColumns(dataset.files, found.fields, options, runtime));
  for (const auto& field : partition) {
    if (HasVoid(*field->type())) return CannotReadAs(*field);
  }
  dataset.partition = arrow::schema(std::move(partition));
  ARROW_RETURN_NOT_OK(ReadPartitionValues(&dataset));
  if (dataset.inferred) {
    ARROW_ASSIGN_OR_RAISE(found, InferColumns(dataset.files, options, runtime));
  }
  if (std::ssize(found.fields) > kMaxColumns) return MakeSchema(found.fields).status();
  ARROW_RETURN_NOT_OK(Arrange(found, &dataset));
  dataset.mode = ModeOf(options, found.corrupt.has_value());
  return dataset;
}

}  // namespace ingate::source
