#include "ingate/table/shape.h"

#include <algorithm>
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
#include "ingate/io/partition_path.h"
#include "ingate/schema/nesting.h"
#include "ingate/schema/schema.h"

namespace ingate {
namespace {

using Names = std::vector<std::string>;

std::string_view WayOut(const TableWrite& write) {
  return write.plain ? "Make the DataFrame match, or write to another folder."
                     : "Make the run match the table, load into another folder, or replace the "
                       "table with --write-mode overwrite.";
}

Status CheckPartitions(const TableWrite& write, const std::string& table, const Names& has) {
  const Names& wanted = write.partition_by;
  if (has == wanted) return Status::OK();
  const auto describe = [](const Names& names) {
    return names.empty() ? "not partitioned" : "partitioned by " + Printable(Listed(names));
  };
  return UsageError("PARTITION_COLUMNS_MISMATCH",
                    fmt::format("Cannot append to {}: the table is {}, and this run is {}. {}",
                                Printable(table), describe(has), describe(wanted), WayOut(write)));
}

void CompareFields(const std::string& prefix, const arrow::StructType& has,
                   const arrow::StructType& wanted, Names* differences);

/// NOT NULL makes no difference at any depth: readers take every column of a folder as nullable.
void CompareTypes(const std::string& path, const arrow::DataType& has,
                  const arrow::DataType& wanted, Names* differences) {
  const bool same_kind = has.id() == wanted.id();
  if (same_kind && has.id() == arrow::Type::STRUCT) {
    CompareFields(path + '.', static_cast<const arrow::StructType&>(has),
                  static_cast<const arrow::StructType&>(wanted), differences);
  } else if (same_kind && (has.id() == arrow::Type::LIST || has.id() == arrow::Type::MAP)) {
    const arrow::DataType& old = *has.field(0)->type();
    const arrow::DataType& element = *wanted.field(0)->type();
    if (has.id() == arrow::Type::LIST) {
      CompareTypes(path + "[]", old, element, differences);
    } else {
      // Programs give a map's two fields different names.
      CompareTypes(path + "[].key", *old.field(0)->type(), *element.field(0)->type(), differences);
      CompareTypes(path + "[].value", *old.field(1)->type(), *element.field(1)->type(),
                   differences);
    }
  } else if (ToDdl(has) != ToDdl(wanted)) {
    differences->push_back(fmt::format("{} is {} in the table and {} in this run", Quoted(path),
                                       Printable(ToDdl(has)), Printable(ToDdl(wanted))));
  }
}

void CompareFields(const std::string& prefix, const arrow::StructType& has,
                   const arrow::StructType& wanted, Names* differences) {
  const size_t before = differences->size();
  for (const auto& field : wanted.fields()) {
    if (const auto old = has.GetFieldByName(field->name())) {
      CompareTypes(prefix + field->name(), *old->type(), *field->type(), differences);
    } else {
      differences->push_back(Quoted(prefix + field->name()) + " is not in the table");
    }
  }
  for (const auto& field : has.fields()) {
    if (wanted.GetFieldByName(field->name())) continue;
    differences->push_back(Quoted(prefix + field->name()) + " is only in the table");
  }
  const int shared = std::min(has.num_fields(), wanted.num_fields());
  for (int i = 0; differences->size() == before && i < shared; ++i) {
    if (has.field(i)->name() == wanted.field(i)->name()) continue;
    differences->push_back(fmt::format(
        "{} {} is {} in the table and {} in this run", prefix.empty() ? "column" : "field", i + 1,
        Quoted(prefix + has.field(i)->name()), Quoted(prefix + wanted.field(i)->name())));
  }
}

Status CheckColumns(const std::string& table, const arrow::Schema& has, const arrow::Schema& wanted,
                    std::string_view way_out) {
  Names differences;
  CompareFields("", arrow::StructType(has.fields()), arrow::StructType(wanted.fields()),
                &differences);
  if (differences.empty()) return Status::OK();
  return UsageError("SCHEMA_MISMATCH", fmt::format("Cannot append to {}: {}. {}", Printable(table),
                                                   Listed(differences), way_out));
}

/// Readers match a folder's columns by name, so a PlainWrite may have them in any order.
Status CheckColumnsByName(const TableWrite& write, const std::string& table,
                          const arrow::Schema& has, const arrow::Schema& wanted) {
  arrow::FieldVector old_fields;
  arrow::FieldVector new_fields;
  for (const auto& old : has.fields()) {
    const auto field = wanted.GetFieldByName(old->name());
    if (field) new_fields.push_back(field);
    if (field || !write.plain->merge_schema) old_fields.push_back(old);
  }
  for (const auto& field : wanted.fields()) {
    if (!write.plain->merge_schema && !has.GetFieldByName(field->name()))
      new_fields.push_back(field);
  }
  return CheckColumns(table, arrow::Schema(old_fields), arrow::Schema(new_fields),
                      "Make the DataFrame match, or write to another folder. To add or leave out "
                      "columns, set mergeSchema=true here and when you read.");
}

/// INT96 is how Spark stores TIMESTAMP by default. `leaf` counts the file's columns so far.
arrow::FieldVector WithSparkTimestamps(arrow::FieldVector fields,
                                       const parquet::SchemaDescriptor& file, int* leaf) {
  for (auto& field : fields) {
    const arrow::FieldVector children = WithSparkTimestamps(ChildrenOf(*field->type()), file, leaf);
    if (!children.empty()) {
      field = field->WithType(WithChildren(field->type(), children));
      continue;
    }
    if (*leaf == file.num_columns()) continue;
    if (file.Column((*leaf)++)->physical_type() == parquet::Type::INT96) {
      field = field->WithType(arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"));
    }
  }
  return fields;
}

Status ReadColumns(const std::string& path, arrow::FieldVector* fields) {
  parquet::ReaderProperties properties;
  // A list takes two levels of the file's schema.
  properties.set_schema_depth_limit(2 * (kMaxNesting + 1));
  const auto footer =
      parquet::ParquetFileReader::OpenFile(path, /*memory_map=*/false, properties)->metadata();
  std::shared_ptr<arrow::Schema> schema;
  ARROW_RETURN_NOT_OK(parquet::arrow::FromParquetSchema(footer->schema(), &schema));
  int leaf = 0;
  *fields = WithSparkTimestamps(schema->fields(), *footer->schema(), &leaf);
  return Status::OK();
}

}  // namespace

Status CheckFitsCommit(const TableWrite& write, const std::string& table,
                       const TableCommit& commit) {
  ARROW_RETURN_NOT_OK(CheckPartitions(write, table, commit.partition_by));
  if (commit.schema == ToDdl(*write.schema)) return Status::OK();
  const auto schema = ParseSchema(commit.schema);
  if (schema.ok()) return CheckColumns(table, **schema, *write.schema, WayOut(write));
  return UsageError("SCHEMA_MISMATCH",
                    fmt::format("Cannot append to {}: its schema is {}. {}", Printable(table),
                                Quoted(commit.schema), WayOut(write)));
}

Status CheckFitsFolders(const TableWrite& write, const std::string& table,
                        const std::string& file) {
  Names partition_by;
  for (PartitionKey& key : PartitionKeysOf(ParentOf(file)))
    partition_by.push_back(std::move(key.name));
  return CheckPartitions(write, table, partition_by);
}

Status CheckFitsFile(const TableWrite& write, const std::string& table, const std::string& file) {
  ARROW_RETURN_NOT_OK(CheckFitsFolders(write, table, file));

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
      return std::ranges::count(write.partition_by, field->name()) > 0;
    });
    return arrow::schema(std::move(fields));
  };
  const auto stored = without_partitions(has);
  const auto wanted = without_partitions(write.schema->fields());
  return write.plain ? CheckColumnsByName(write, table, *stored, *wanted)
                     : CheckColumns(table, *stored, *wanted, WayOut(write));
}

}  // namespace ingate
