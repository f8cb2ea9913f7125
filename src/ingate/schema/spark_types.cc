#include "ingate/schema/spark_types.h"

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/schema/parsers.h"
#include "ingate/schema/schema.h"

namespace ingate {
namespace {

// Spark's JSON has older names than its DDL for the integers.
std::string JsonName(const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::INT8:
      return "byte";
    case arrow::Type::INT16:
      return "short";
    case arrow::Type::INT32:
      return "integer";
    case arrow::Type::INT64:
      return "long";
    default:
      return ToSimpleString(type);
  }
}

std::string StructToJson(const arrow::DataType& type) {
  std::string json = R"({"type":"struct","fields":[)";
  for (const auto& field : type.fields()) {
    json += json.ends_with('[') ? R"({"name":)" : R"(,{"name":)";
    AppendJsonString(field->name(), &json);
    json += fmt::format(R"(,"type":{},"nullable":{},"metadata":{{}}}})",
                        ToSparkJson(*field->type()), field->nullable());
  }
  return json + "]}";
}

}  // namespace

Result<std::shared_ptr<arrow::DataType>> ParseAnyType(std::string_view text, TypeRules rules) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::string_view trimmed = Trim(text);
  const bool is_json =
      trimmed.starts_with('{') || (trimmed.starts_with('"') && trimmed.ends_with('"'));
  return is_json ? ParseJsonType(text) : ParseDdlType(text, rules);
}

std::string ToSparkJson(const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::LIST:
      return fmt::format(R"({{"type":"array","elementType":{},"containsNull":{}}})",
                         ToSparkJson(*type.field(0)->type()), type.field(0)->nullable());
    case arrow::Type::MAP: {
      const auto& map = static_cast<const arrow::MapType&>(type);
      return fmt::format(R"({{"type":"map","keyType":{},"valueType":{},"valueContainsNull":{}}})",
                         ToSparkJson(*map.key_type()), ToSparkJson(*map.item_type()),
                         map.item_field()->nullable());
    }
    case arrow::Type::STRUCT:
      return StructToJson(type);
    default: {
      std::string json;
      AppendJsonString(JsonName(type), &json);
      return json;
    }
  }
}

std::string ToSimpleString(const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::LIST:
      return fmt::format("array<{}>", ToSimpleString(*type.field(0)->type()));
    case arrow::Type::MAP: {
      const auto& map = static_cast<const arrow::MapType&>(type);
      return fmt::format("map<{},{}>", ToSimpleString(*map.key_type()),
                         ToSimpleString(*map.item_type()));
    }
    case arrow::Type::STRUCT: {
      std::string fields;
      for (const auto& field : type.fields()) {
        fields += fmt::format("{}{}:{}", fields.empty() ? "" : ",", field->name(),
                              ToSimpleString(*field->type()));
      }
      return fmt::format("struct<{}>", fields);
    }
    default:
      return AsciiLower(ToDdl(type));
  }
}

}  // namespace ingate
