#include "ingate/parquet/leaf.h"

#include <utility>

#include <arrow/type.h>
#include <fmt/format.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

Status ChooseStorage(const arrow::DataType& type, Leaf* leaf) {
  const auto stored_as = [&](Storage storage, int decimal_width = 0) {
    leaf->storage = storage;
    leaf->decimal_width = decimal_width;
    leaf->is_text = type.id() == arrow::Type::STRING;
    return Status::OK();
  };
  switch (type.id()) {
    case arrow::Type::BOOL:
      return stored_as(Storage::kBoolean);
    case arrow::Type::NA:
    case arrow::Type::INT8:
    case arrow::Type::INT16:
    case arrow::Type::INT32:
    case arrow::Type::DATE32:
      return stored_as(Storage::kInt32);
    case arrow::Type::INT64:
      return stored_as(Storage::kInt64);
    case arrow::Type::TIMESTAMP:
      if (static_cast<const arrow::TimestampType&>(type).unit() != arrow::TimeUnit::MICRO) break;
      return stored_as(Storage::kInt64);
    case arrow::Type::FLOAT:
      return stored_as(Storage::kFloat);
    case arrow::Type::DOUBLE:
      return stored_as(Storage::kDouble);
    case arrow::Type::DECIMAL128: {
      const int precision = static_cast<const arrow::DecimalType&>(type).precision();
      if (precision <= 9) return stored_as(Storage::kInt32);
      if (precision <= 18) return stored_as(Storage::kInt64);
      return stored_as(Storage::kWideDecimal, arrow::DecimalType::DecimalSize(precision));
    }
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      return stored_as(Storage::kStrings);
    default:
      break;
  }
  return UsageError("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
                    fmt::format("Column {} has the type {}, which cannot be written as Parquet. "
                                "Declare it as STRING, or leave it out.",
                                Quoted(leaf->name), Printable(type.ToString(), 80)));
}

/// `leaf` holds the field's name and the way to its parent.
Status AppendLeavesBelow(const arrow::Field& field, Leaf leaf, std::vector<Leaf>* leaves) {
  const arrow::DataType& type = *field.type();
  const bool is_list = type.id() == arrow::Type::LIST || type.id() == arrow::Type::MAP;
  leaf.path.push_back(
      {.is_list = is_list, .nullable = field.nullable(), .name_size = leaf.name.size()});
  if (field.nullable()) ++leaf.max_definition;
  if (is_list) {
    ++leaf.max_definition;
    ++leaf.max_repetition;
  } else if (type.id() != arrow::Type::STRUCT) {
    ARROW_RETURN_NOT_OK(ChooseStorage(type, &leaf));
    leaves->push_back(std::move(leaf));
    return Status::OK();
  }

  if (type.num_fields() == 0) {
    return UsageError("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE",
                      fmt::format("Column {} is a STRUCT with no fields, which Parquet cannot "
                                  "store. Give it a field, declare it as STRING, or leave it out.",
                                  Quoted(leaf.name)));
  }
  for (int child = 0; child < type.num_fields(); ++child) {
    Leaf below = leaf;
    below.path.back().child = child;
    below.name += is_list ? "[]" : "." + type.field(child)->name();
    ARROW_RETURN_NOT_OK(AppendLeavesBelow(*type.field(child), std::move(below), leaves));
  }
  return Status::OK();
}

}  // namespace

Status AppendLeaves(const arrow::Field& field, int column, std::vector<Leaf>* leaves) {
  return AppendLeavesBelow(field, {.name = field.name(), .column = column}, leaves);
}

}  // namespace ingate
