#include "ingate/table/shape.h"

#include <algorithm>
#include <charconv>
#include <memory>
#include <utility>
#include <vector>

#include <arrow/type.h>
#include <fmt/core.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include "ingate/base/parallel.h"
#include "ingate/base/text.h"
#include "ingate/io/files.h"
#include "ingate/schema/schema.h"

namespace ingate {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view kWayOut =
    "Make the run match the table, load into another folder, or replace the table with "
    "--write-mode overwrite.";

Status CheckPartitions(const std::string& table, const Names& has, const Names& wanted) {
  if (has == wanted) return Status::OK();
  const auto describe = [](const Names& names) {
    return names.empty() ? "not partitioned" : "partitioned by " + Printable(Listed(names));
  };
  return UsageError("PARTITION_COLUMNS_MISMATCH",
                    fmt::format("Cannot append to {}: the table is {}, and this run is {}. {}",
                                Printable(table), describe(has), describe(wanted), kWayOut));
}

Names Differences(const arrow::Schema& has, const arrow::Schema& wanted) {
  Names differences;
  for (const auto& field : wanted.fields()) {
    const auto old = has.GetFieldByName(field->name());
    if (!old) {
      differences.push_back(Quoted(field->name()) + " is not in the table");
    } else if (ToDdl(*old->type()) != ToDdl(*field->type())) {
      differences.push_back(fmt::format("{} is {} in the table and {} in this run",
                                        Quoted(field->name()), Printable(ToDdl(*old->type())),
                                        Printable(ToDdl(*field->type()))));
    }
  }
  for (const auto& field : has.fields()) {
    if (wanted.GetFieldByName(field->name())) continue;
    differences.push_back(Quoted(field->name()) + " is only in the table");
  }
  for (int i = 0; differences.empty() && i < std::min(has.num_fields(), wanted.num_fields()); ++i) {
    if (has.field(i)->name() == wanted.field(i)->name()) continue;
    differences.push_back(fmt::format("column {} is {} in the table and {} in this run", i + 1,
                                      Quoted(has.field(i)->name()),
                                      Quoted(wanted.field(i)->name())));
  }
  return differences;
}

Status CheckColumns(const std::string& table, const arrow::Schema& has,
                    const arrow::Schema& wanted) {
  const Names differences = Differences(has, wanted);
  if (differences.empty()) return Status::OK();
  return UsageError("SCHEMA_MISMATCH", fmt::format("Cannot append to {}: {}. {}", Printable(table),
                                                   Listed(differences), kWayOut));
}

/// The column of a folder such as "unit%2Fprice=3".
std::string ColumnOf(const std::string& folder) {
  const std::string escaped = folder.substr(0, folder.find('='));
  std::string name;
  for (size_t i = 0; i < escaped.size(); ++i) {
    const char* digits = escaped.data() + i + 1;
    uint8_t byte = 0;
    const bool is_escape = escaped[i] == '%' && i + 2 < escaped.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    name += is_escape ? static_cast<char>(byte) : escaped[i];
    if (is_escape) i += 2;
  }
  return name;
}

Status ReadColumns(const std::string& path, arrow::FieldVector* fields) {
  const auto footer = parquet::ParquetFileReader::OpenFile(path)->metadata();
  std::shared_ptr<arrow::Schema> schema;
  ARROW_RETURN_NOT_OK(parquet::arrow::FromParquetSchema(footer->schema(), &schema));
  *fields = schema->fields();
  for (int i = 0; i < schema->num_fields(); ++i) {
    // INT96 is how Spark stores TIMESTAMP by default.
    const int leaf = footer->schema()->ColumnIndex(*footer->schema()->group_node()->field(i));
    if (leaf < 0 || footer->schema()->Column(leaf)->physical_type() != parquet::Type::INT96)
      continue;
    (*fields)[i] = schema->field(i)->WithType(arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"));
  }
  return Status::OK();
}

}  // namespace

Status CheckFitsCommit(const TableWrite& write, const std::string& table,
                       const TableCommit& commit) {
  ARROW_RETURN_NOT_OK(CheckPartitions(table, commit.partition_by, write.partition_by));
  if (commit.schema == ToDdl(*write.schema)) return Status::OK();
  const auto schema = ParseSchema(commit.schema);
  if (schema.ok()) return CheckColumns(table, **schema, *write.schema);
  return UsageError("SCHEMA_MISMATCH",
                    fmt::format("Cannot append to {}: its schema is {}. {}", Printable(table),
                                Quoted(commit.schema), kWayOut));
}

Status CheckFitsFile(const TableWrite& write, const std::string& table, const std::string& file) {
  Names partition_by;
  for (std::string folder = ParentOf(file); !folder.empty(); folder = ParentOf(folder)) {
    partition_by.insert(partition_by.begin(), ColumnOf(NameOf(folder)));
  }
  ARROW_RETURN_NOT_OK(CheckPartitions(table, partition_by, write.partition_by));

  arrow::FieldVector has;
  const std::string path = JoinPath(table, file);
  if (const Status read = Guarded([&] { return ReadColumns(path, &has); }); !read.ok()) {
    return UsageError("CANNOT_READ_FILE_FOOTER",
                      fmt::format("Cannot append to {}: {} cannot be read as Parquet. Move it "
                                  "away, or load into another folder.",
                                  Printable(table), Printable(file)));
  }
  // Some programs keep the partition columns in the files too.
  const auto without_partitions = [&](arrow::FieldVector fields) {
    std::erase_if(fields, [&](const auto& field) {
      return std::ranges::find(partition_by, field->name()) != partition_by.end();
    });
    return arrow::schema(std::move(fields));
  };
  return CheckColumns(table, *without_partitions(has), *without_partitions(write.schema->fields()));
}

}  // namespace ingate
