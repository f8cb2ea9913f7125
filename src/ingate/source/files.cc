#include "ingate/source/files.h"

#include <algorithm>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/types.h"
#include "ingate/hive/partition_schema.h"
#include "ingate/hive/path_columns.h"
#include "ingate/io/files.h"
#include "ingate/io/partition_path.h"
#include "ingate/record/modes.h"
#include "ingate/schema/type_names.h"

namespace ingate::source {
namespace {

// Spark finds these in its analysis.
Status AsUsageError(const Status& status) {
  const bool of_machine = status.message().starts_with("[IO_ERROR]");
  return of_machine ? status : status.WithDetail(std::make_shared<ErrorDetail>(ErrorKind::kUsage));
}

// Such a table's folder also holds the files that its log has removed or not yet committed.
Status CheckIsPlainFolder(const std::string& path, const Options& options) {
  if (!options.is_columnar() || !IsFolder(JoinPath(path, "_delta_log"))) return Status::OK();
  return UsageError(
      "UNSUPPORTED_FORMAT",
      fmt::format("{} is a Delta table, whose files are not its rows. Read it with "
                  "the deltalake package, and give its Arrow table to createDataFrame.",
                  Printable(path)));
}

// Spark takes 01234, +7900 and 12E4 for numbers, which changes a code. Months and days pass.
void WarnOfCodes(const std::vector<SourceFile>& files, size_t key, const Runtime& runtime) {
  for (const SourceFile& file : files) {
    const PartitionKey found = PartitionKeysOf(file.folders)[key];
    const std::string text = found.value.value_or("");
    const bool is_padded = text.size() > 2 && text[0] == '0' && IsDigit(text[1]);
    const bool has_marks =
        text.find_first_of("+eE") != std::string::npos && text.find('.') == std::string::npos;
    if (!is_padded && !has_marks) continue;
    runtime.warn(fmt::format(
        "The partition value {} of {} is read as a number. To keep it as it is written, give a "
        "schema, or set spark.sql.sources.partitionColumnTypeInference.enabled=false.",
        Quoted(text), Quoted(found.name)));
    return;
  }
}

}  // namespace

Result<std::vector<SourceFile>> ListFiles(const Options& options) {
  std::vector<std::string> paths;
  for (const std::string& path : options.paths) {
    paths.push_back(LocalPath(path));
    ARROW_RETURN_NOT_OK(CheckIsPlainFolder(paths.back(), options));
  }
  const ReadOptions& read = options.read;
  Result<std::vector<SourceFile>> listed =
      ListSources(paths, {.recursive = read.recursive_file_lookup,
                          .name_filter = read.path_glob_filter,
                          .base_path = LocalPath(read.base_path),
                          .with_matched_folders = false});
  if (!listed.ok()) return AsUsageError(listed.status());
  std::vector<SourceFile> files = *std::move(listed);
  for (SourceFile& file : files) {
    if (file.read_once) {
      return UsageError("INVALID_SOURCE",
                        fmt::format("{} can be read only once, and a DataFrame reads its files for "
                                    "each action. Save it to a file first.",
                                    Printable(file.path)));
    }
    // As in Spark, the option switches partition discovery off.
    if (read.recursive_file_lookup == true) file.folders.clear();
  }
  std::erase_if(files, [&](const SourceFile& file) {
    return file.modified <= options.modified_after.value_or(INT64_MIN) ||
           file.modified >= options.modified_before.value_or(INT64_MAX);
  });
  return files;
}

Result<arrow::FieldVector> PartitionColumns(const std::vector<SourceFile>& files,
                                            const arrow::FieldVector& declared,
                                            const Options& options, const Runtime& runtime) {
  const auto inferred = hive::InferPartitionSchema(files);
  if (!inferred.ok()) return AsUsageError(inferred.status());
  arrow::FieldVector fields = (*inferred)->fields();
  for (size_t key = 0; key < fields.size(); ++key) {
    auto& field = fields[key];
    if (const std::optional<int> own = options.FindColumn(declared, field->name())) {
      field = declared[*own];
    } else if (!options.infer_partition_types) {
      field = field->WithType(arrow::utf8());
    } else if (options.timestamp_ntz && field->type()->id() == arrow::Type::TIMESTAMP) {
      field = field->WithType(arrow::timestamp(arrow::TimeUnit::MICRO));
    } else if (runtime.warn && expr::IsNumeric(*field->type())) {
      WarnOfCodes(files, key, runtime);
    }
  }
  return fields;
}

Result<std::vector<Column>> PartitionValues(const SourceFile& file, const arrow::Schema& partition,
                                            const Options& options) {
  ARROW_ASSIGN_OR_RAISE(auto path, hive::PathColumns::Find(file, ColumnNames(partition.fields())));
  std::vector<std::string> unknown;
  ARROW_RETURN_NOT_OK(path.Settle(partition, options.read.time_zone, path.columns(), &unknown));
  ParsedBlock block(partition);
  block.rows.Append({});
  path.Fill(&block);
  const ModeRows row(block, ReadMode::kPermissive);
  std::vector<Column> values;
  for (int column = 0; column < partition.num_fields(); ++column) {
    ARROW_ASSIGN_OR_RAISE(values.emplace_back(),
                          row.Values(block.columns[column], partition.field(column)->type()));
    values.back().constant = true;
  }
  return values;
}

std::string UriOf(std::string_view path) {
  constexpr std::string_view kMarks = "/-.!~*'(),;:$&+=@";
  std::string uri = "file:";
  for (const char c : path) {
    if (IsNameByte(c) || kMarks.find(c) != std::string_view::npos) {
      uri += c;
    } else {
      uri += fmt::format("%{:02X}", static_cast<uint8_t>(c));
    }
  }
  return AsUtf8(uri);
}

Result<Column> MetadataOf(const SourceFile& file) {
  const std::shared_ptr<arrow::DataType>& type = Relation::MetadataField()->type();
  std::vector<ColumnBuilder> fields;
  for (const auto& field : type->fields()) fields.emplace_back(field->type());
  const std::string uri = UriOf(file.path);
  fields[0].AddText(uri);
  fields[1].AddText(NameOf(uri));
  *fields[2].AddValues<int64_t>(1) = file.size;
  *fields[3].AddValues<int64_t>(1) = file.modified;
  ColumnBuilder metadata(type);
  metadata.set_children(fields);
  metadata.EndText();
  ARROW_ASSIGN_OR_RAISE(auto data, metadata.Finish());
  return Column{std::move(data), true};
}

Status SkipOrFail(const SourceFile& file, const Status& failure, const Options& options,
                  const Runtime& runtime) {
  const ErrorKind kind = KindOf(failure);
  const bool missing = kind == ErrorKind::kCouldNotRun && !Exists(file.path);
  const bool damaged = kind == ErrorKind::kUnreadable;
  if (missing ? options.ignore_missing_files : damaged && options.read.ignore_corrupt_files) {
    if (!runtime.replaced.empty() && file.path.starts_with(runtime.replaced + '/')) {
      return Refusal(
          "FAILED_READ_FILE.NO_HINT",
          fmt::format("{} is not skipped, as this write would replace its folder without its rows. "
                      "Write to another path, or make the DataFrame again. {}",
                      Printable(file.path), failure.message()));
    }
    if (!runtime.warn) return Status::OK();
    runtime.warn(
        fmt::format("{} is skipped from where it fails, as {} asks: {}", Printable(file.path),
                    missing ? "ignoreMissingFiles" : "ignoreCorruptFiles", failure.message()));
    return Status::OK();
  }
  if (missing) {
    return CouldNotRun("FAILED_READ_FILE.FILE_NOT_EXIST",
                       fmt::format("{} is gone since its DataFrame was made. Make that again, or "
                                   "set ignoreMissingFiles=true.",
                                   Printable(file.path)));
  }
  if (kind != ErrorKind::kRefused && !damaged) return failure;
  const bool is_named = failure.message().starts_with("[FAILED_READ_FILE");
  return failure.WithMessage(
      is_named ? "" : "[FAILED_READ_FILE.NO_HINT] ", failure.message(),
      damaged ? " To pass over such files, set ignoreCorruptFiles=true." : "");
}

}  // namespace ingate::source
