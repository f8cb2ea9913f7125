// Which columns a write can hold, and which of them become folders.
#include <algorithm>
#include <unordered_set>
#include <utility>

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/parquet/dataset_writer.h"
#include "ingate/schema/nullable.h"
#include "ingate/schema/schema.h"
#include "ingate/sink/plan.h"

namespace ingate::sink {
namespace {

using arrow::Type;

Status NamedTwice(const std::string& name) {
  return UsageError("COLUMN_ALREADY_EXISTS",
                    fmt::format("The name {} comes twice, so readers could not tell the columns "
                                "apart. Rename one.",
                                Quoted(name)));
}

Status CheckNames(const arrow::FieldVector& fields, const Settings& settings) {
  std::unordered_set<std::string> names;
  for (const auto& field : fields) {
    const std::string& name = field->name();
    if (!names.insert(settings.case_sensitive ? name : FoldCase(name)).second) {
      return NamedTwice(name);
    }
    ARROW_RETURN_NOT_OK(CheckNames(field->type()->fields(), settings));
  }
  return Status::OK();
}

bool CanHold(Format format, const arrow::DataType& type) {
  if (format == Format::kText) return type.id() == Type::STRING;
  // No reader of ours would take them back.
  if (type.id() == Type::DURATION || type.id() == Type::INTERVAL_MONTHS) return false;
  if (format == Format::kCsv) return !arrow::is_nested(type.id()) && type.id() != Type::NA;
  return std::ranges::all_of(type.fields(),
                             [&](const auto& field) { return CanHold(format, *field->type()); });
}

Status CheckStored(const WritePlan& plan) {
  if (plan.format == Format::kText && plan.stored.size() > 1) {
    return UsageError("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
                      fmt::format("The text format holds one column, and there are {}. Join them "
                                  "with concat_ws, or write CSV.",
                                  plan.stored.size()));
  }
  for (const int column : plan.stored) {
    const arrow::Field& field = *plan.schema->field(column);
    if (CanHold(plan.format, *field.type())) continue;
    return UsageError(
        "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
        fmt::format(
            "The {} format cannot hold the column {} of type {}. {}, or leave "
            "it out.",
            plan.commit.format, Quoted(field.name()), Printable(ToDdl(*field.type()), 80),
            arrow::is_nested(field.type()->id()) ? "Apply to_json to it" : "Cast it to STRING"));
  }
  return Status::OK();
}

/// Gives the column the user's spelling, which Spark takes for the folders.
Status FindPartitionColumn(const std::string& name, const Settings& settings,
                           arrow::FieldVector* fields) {
  const auto matches = [&](const auto& field) { return settings.SameName(field->name(), name); };
  const auto found = std::ranges::find_if(*fields, matches);
  if (found == fields->end()) {
    std::vector<std::string_view> names;
    for (const auto& field : *fields) names.push_back(field->name());
    return UsageError("PARTITION_COLUMN_NOT_FOUND_IN_SCHEMA",
                      fmt::format("Cannot partition by {}: there is no such column.{}",
                                  Quoted(name), DidYouMean(name, names)));
  }
  if (std::ranges::count_if(*fields, matches) > 1) return NamedTwice(name);
  const arrow::DataType& type = *(*found)->type();
  if (!CanHold(Format::kCsv, type) || type.id() == Type::BINARY) {
    return UsageError(
        "INVALID_PARTITION_COLUMN_DATA_TYPE",
        fmt::format("Cannot partition by {}: a folder's name cannot hold the type {}. "
                    "Cast it to STRING.",
                    Quoted(name), Printable(ToDdl(type), 80)));
  }
  *found = (*found)->WithName(name);
  return Status::OK();
}

}  // namespace

Status PlanColumns(const WriteSpec& spec, const arrow::Schema& schema, const Settings& settings,
                   WritePlan* plan) {
  if (schema.num_fields() == 0) {
    return UsageError("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE",
                      "The DataFrame has no columns to write. Select at least one.");
  }
  // CSV can be read by position.
  if (plan->format != Format::kCsv) ARROW_RETURN_NOT_OK(CheckNames(schema.fields(), settings));
  arrow::FieldVector fields;
  for (const auto& field : schema.fields()) fields.push_back(AsNullable(*field));

  for (const std::string& name : spec.partition_by) {
    const auto same = [&](const std::string& other) { return settings.SameName(name, other); };
    if (std::ranges::any_of(plan->partition_by, same)) return NamedTwice(name);
    ARROW_RETURN_NOT_OK(FindPartitionColumn(name, settings, &fields));
    plan->partition_by.push_back(name);
  }
  plan->schema = arrow::schema(std::move(fields));
  plan->stored = StoredColumns(*plan->schema, plan->partition_by);
  if (plan->stored.empty()) {
    return UsageError("ALL_PARTITION_COLUMNS_NOT_ALLOWED",
                      "Every column is a partition column, so the files would hold none. Partition "
                      "by fewer.");
  }
  ARROW_RETURN_NOT_OK(CheckPartitionColumns(*plan->schema, plan->partition_by));
  return CheckStored(*plan);
}

}  // namespace ingate::sink
