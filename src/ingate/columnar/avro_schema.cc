#include "ingate/columnar/avro_schema.h"

#include <algorithm>
#include <map>
#include <utility>

#include <arrow/type.h>
#include <nlohmann/json.hpp>

#include "ingate/base/text.h"
#include "ingate/schema/schema.h"

namespace ingate::columnar {
namespace {

using arrow::TimeUnit;
using Json = nlohmann::json;
using Kind = AvroType::Kind;
using Shared = std::shared_ptr<const AvroType>;
using TypePointer = std::shared_ptr<arrow::DataType>;

constexpr int64_t kMostNodes = 8 * int64_t{kMaxColumns};

const std::map<std::string, AvroType>& Primitives() {
  static const std::map<std::string, AvroType> kTypes = {
      {"null", {Kind::kNull, arrow::null()}},      {"boolean", {Kind::kBoolean, arrow::boolean()}},
      {"int", {Kind::kInt, arrow::int32()}},       {"long", {Kind::kLong, arrow::int64()}},
      {"float", {Kind::kFloat, arrow::float32()}}, {"double", {Kind::kDouble, arrow::float64()}},
      {"bytes", {Kind::kBytes, arrow::binary()}},  {"string", {Kind::kBytes, arrow::utf8()}},
  };
  return kTypes;
}

// As the specification asks, a logical type that is unknown or invalid is ignored.
TypePointer LogicalType(const Json& json, const AvroType& stored) {
  static const std::map<std::pair<Kind, std::string>, TypePointer> kTimes = {
      {{Kind::kInt, "date"}, arrow::date32()},
      {{Kind::kInt, "time-millis"}, arrow::time32(TimeUnit::MILLI)},
      {{Kind::kLong, "time-micros"}, arrow::time64(TimeUnit::MICRO)},
      {{Kind::kLong, "timestamp-millis"}, arrow::timestamp(TimeUnit::MILLI, "UTC")},
      {{Kind::kLong, "timestamp-micros"}, arrow::timestamp(TimeUnit::MICRO, "UTC")},
      {{Kind::kLong, "timestamp-nanos"}, arrow::timestamp(TimeUnit::NANO, "UTC")},
      {{Kind::kLong, "local-timestamp-millis"}, arrow::timestamp(TimeUnit::MILLI)},
      {{Kind::kLong, "local-timestamp-micros"}, arrow::timestamp(TimeUnit::MICRO)},
      {{Kind::kLong, "local-timestamp-nanos"}, arrow::timestamp(TimeUnit::NANO)},
  };
  const std::string name = json.value("logicalType", "");
  if (const auto time = kTimes.find({stored.kind, name}); time != kTimes.end()) return time->second;
  if (name == "duration" && stored.fixed_size == 12) {
    return arrow::struct_({arrow::field("months", arrow::int64()),
                           arrow::field("days", arrow::int64()),
                           arrow::field("milliseconds", arrow::int64())});
  }
  if (name != "decimal" || stored.type->id() != arrow::Type::BINARY) return stored.type;
  const int precision = json.value("precision", 0);
  const int scale = json.value("scale", 0);
  if (scale < 0 || scale > precision) return stored.type;
  const bool is_narrow = precision <= arrow::Decimal128Type::kMaxPrecision;
  return arrow::DecimalType::Make(is_narrow ? arrow::Type::DECIMAL128 : arrow::Type::DECIMAL256,
                                  precision, scale)
      .ValueOr(stored.type);
}

Status TooLarge() {
  return Status::Invalid("its schema nests deeper than ", kMaxNesting, " or has over ", kMostNodes,
                         " parts");
}

class SchemaParser {
 public:
  Result<Shared> Parse(const Json& json, const std::string& space, int depth) {
    if (depth > kMaxNesting) return TooLarge();
    if (json.is_string()) return Find(json.get<std::string>(), space);
    if (json.is_array()) return ParseUnion(json, space, depth);
    if (!json.at("type").is_string()) return Parse(json.at("type"), space, depth + 1);
    const auto kind = json.at("type").get<std::string>();
    if (kind == "record" || kind == "error" || kind == "enum" || kind == "fixed") {
      return ParseNamed(json, kind, space, depth);
    }
    AvroType type;
    if (kind == "array" || kind == "map") {
      type.kind = kind == "map" ? Kind::kMap : Kind::kArray;
      ARROW_RETURN_NOT_OK(
          AddChild(json.at(kind == "map" ? "values" : "items"), space, depth, &type));
      const TypePointer& inner = type.children[0]->type;
      type.type = kind == "map" ? arrow::map(arrow::utf8(), inner) : arrow::list(inner);
    } else if (Primitives().contains(kind)) {
      type = Primitives().at(kind);
      type.type = LogicalType(json, type);
    } else {
      return Find(kind, space);
    }
    return std::make_shared<AvroType>(std::move(type));
  }

 private:
  Result<Shared> Find(const std::string& name, const std::string& space) const {
    if (Primitives().contains(name)) return std::make_shared<AvroType>(Primitives().at(name));
    auto named = named_.find(space + '.' + name);
    if (named == named_.end()) named = named_.find(name);
    if (named == named_.end()) return Status::Invalid("its schema lacks the type ", Quoted(name));
    if (!named->second) return Status::Invalid("its type ", Quoted(name), " contains itself");
    return named->second;
  }

  Status AddChild(const Json& json, const std::string& space, int depth, AvroType* parent) {
    ARROW_ASSIGN_OR_RAISE(const Shared child, Parse(json, space, depth + 1));
    parent->children.push_back(child);
    parent->nodes += child->nodes;
    parent->depth = std::max(parent->depth, child->depth + 1);
    return parent->nodes > kMostNodes || parent->depth > kMaxNesting ? TooLarge() : Status::OK();
  }

  Result<Shared> ParseUnion(const Json& json, const std::string& space, int depth) {
    AvroType type{Kind::kUnion, arrow::null()};
    arrow::FieldVector members;
    for (const Json& branch : json) {
      if (branch.is_array()) return Status::Invalid("its schema has a union within a union");
      ARROW_RETURN_NOT_OK(AddChild(branch, space, depth, &type));
      if (type.children.back()->kind == Kind::kNull) continue;
      type.type = type.children.back()->type;
      members.push_back(arrow::field("member" + std::to_string(members.size()), type.type));
    }
    type.has_members = members.size() > 1;
    if (type.has_members) type.type = arrow::struct_(members);
    return std::make_shared<AvroType>(std::move(type));
  }

  Result<Shared> ParseNamed(const Json& json, const std::string& kind, std::string space,
                            int depth) {
    auto name = json.at("name").get<std::string>();
    if (const size_t dot = name.rfind('.'); dot != std::string::npos) {
      space = name.substr(0, dot);
    } else {
      if (json.contains("namespace") && json["namespace"].is_string())
        json["namespace"].get_to(space);
      if (!space.empty()) name = space + '.' + name;
    }
    // It stays null while its fields are read.
    Shared& named = named_[name] = nullptr;
    AvroType type;
    if (kind == "enum") {
      type = {.kind = Kind::kEnum, .type = arrow::utf8()};
      for (const Json& symbol : json.at("symbols"))
        type.symbols.push_back(symbol.get<std::string>());
    } else if (kind == "fixed") {
      type = {.kind = Kind::kFixed, .type = arrow::binary(), .fixed_size = json.at("size")};
      type.type = LogicalType(json, type);
    } else {
      arrow::FieldVector fields;
      for (const Json& field : json.at("fields")) {
        ARROW_RETURN_NOT_OK(AddChild(field.at("type"), space, depth, &type));
        fields.push_back(
            arrow::field(field.at("name").get<std::string>(), type.children.back()->type));
      }
      type.kind = Kind::kRecord;
      type.type = arrow::struct_(fields);
    }
    named = std::make_shared<AvroType>(std::move(type));
    return named;
  }

  std::map<std::string, Shared> named_;
};

}  // namespace

Result<Shared> ParseAvroSchema(std::string_view json) {
  ARROW_ASSIGN_OR_RAISE(Shared type, SchemaParser().Parse(Json::parse(json), "", 0));
  if (type->kind == Kind::kRecord) return type;
  return std::make_shared<AvroType>(
      AvroType{.kind = Kind::kRecord,
               .type = arrow::struct_({arrow::field("value", type->type)}),
               .children = {type},
               .nodes = type->nodes + 1});
}

}  // namespace ingate::columnar
