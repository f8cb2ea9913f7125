// The JSON that Spark's StructType.json() writes.

#include <string>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "ingate/base/text.h"
#include "ingate/schema/parsers.h"
#include "ingate/schema/schema.h"

namespace ingate {
namespace {

using Json = nlohmann::json;
using FieldPointer = std::shared_ptr<arrow::Field>;
using TypePointer = std::shared_ptr<arrow::DataType>;

// Where in the schema a JSON value is.
struct Place {
  Status Error(std::string_view cause,
               std::string_view condition = "INVALID_JSON_DATA_TYPE") const {
    const std::string where = column.empty() ? "" : fmt::format(", column {}", Quoted(column));
    return UsageError(condition, fmt::format("In the schema's JSON{}: {}", where, cause));
  }

  std::string_view column;
  int depth = 0;
  // Whether these are the types of a DataFrame rather than those of a file.
  bool any_type = false;
};

Result<TypePointer> ReadType(const Json& json, Place place);

// Null if there is no such member.
const Json& Member(const Json& object, const char* key) {
  static const Json kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

Result<FieldPointer> ReadField(std::string name, const Json& owner, const char* type_key,
                               const char* nullable_key, Place place) {
  const Json& type_json = Member(owner, type_key);
  const Json& nullable = Member(owner, nullable_key);
  if (type_json.is_null()) return place.Error(fmt::format("\"{}\" is missing.", type_key));
  if (!nullable.is_null() && !nullable.is_boolean()) {
    return place.Error(fmt::format("\"{}\" must be true or false.", nullable_key));
  }
  ARROW_ASSIGN_OR_RAISE(TypePointer type, ReadType(type_json, place));
  return arrow::field(std::move(name), std::move(type), nullable.is_null() || nullable.get<bool>());
}

Result<arrow::FieldVector> ReadFields(const Json& json, Place place) {
  const Json& list = Member(json, "fields");
  if (!list.is_array()) {
    return place.Error(
        R"(expected {"type": "struct", "fields": [...]}, as Spark's schema.json() writes.)");
  }
  arrow::FieldVector fields;
  for (const Json& field : list) {
    const auto* name = Member(field, "name").get_ptr<const std::string*>();
    if (name == nullptr) {
      return place.Error(fmt::format("field {} needs a \"name\" in quotes.", fields.size() + 1));
    }
    ARROW_ASSIGN_OR_RAISE(fields.emplace_back(), ReadField(*name, field, "type", "nullable",
                                                           {*name, place.depth, place.any_type}));
  }
  if (!place.any_type) ARROW_RETURN_NOT_OK(CheckFields(fields));
  return fields;
}

// The names are those of the DDL, and so is the advice on a wrong one.
Result<TypePointer> ReadTypeName(const std::string& name, Place place) {
  if (name.find('<') != std::string::npos) {
    return place.Error(fmt::format("{} is DDL. Spell a nested type as an object.", Quoted(name)));
  }
  Result<TypePointer> type = place.any_type ? ParseDdlType(name, {}) : ParseType(name);
  if (type.ok() && (*type)->id() == arrow::Type::STRUCT) type = ParseType(name);
  if (type.ok()) return type;
  const std::string_view message = type.status().message();
  return place.Error(message.substr(message.find(": ") + 2),
                     message.substr(1, message.find(']') - 1));
}

Result<TypePointer> ReadType(const Json& json, Place place) {
  if (json.is_string()) return ReadTypeName(json.get_ref<const std::string&>(), place);
  if (place.depth++ == kMaxNesting) {
    return place.Error(fmt::format("types nest more than {} deep. Flatten them.", kMaxNesting),
                       "NESTING_TOO_DEEP");
  }
  const Json& kind = Member(json, "type");
  if (kind == "struct") {
    ARROW_ASSIGN_OR_RAISE(const arrow::FieldVector fields, ReadFields(json, place));
    return arrow::struct_(fields);
  }
  if (kind == "array") {
    ARROW_ASSIGN_OR_RAISE(FieldPointer item,
                          ReadField("item", json, "elementType", "containsNull", place));
    return arrow::list(std::move(item));
  }
  if (kind == "map") {
    ARROW_ASSIGN_OR_RAISE(TypePointer key, ReadType(Member(json, "keyType"), place));
    ARROW_ASSIGN_OR_RAISE(FieldPointer value,
                          ReadField("value", json, "valueType", "valueContainsNull", place));
    return arrow::map(std::move(key), std::move(value));
  }
  return place.Error(
      R"(a type is a name such as "string", or an object whose "type" is struct, array or map.)");
}

Result<Json> ParseJson(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // After the library's own code in brackets.
    return Place().Error(Printable(message.substr(message.find(' ') + 1), 200) + ".");
  }
}

}  // namespace

Result<arrow::FieldVector> ParseJsonColumns(std::string_view text) {
  ARROW_ASSIGN_OR_RAISE(const Json json, ParseJson(text));
  return ReadFields(json, {});
}

Result<std::shared_ptr<arrow::DataType>> ParseJsonType(std::string_view text) {
  ARROW_ASSIGN_OR_RAISE(const Json json, ParseJson(text));
  // The struct of a schema's columns is no level of nesting.
  return ReadType(json, {.depth = -1, .any_type = true});
}

}  // namespace ingate
