#include "ingate/columnar/avro_schema.h"

#include <algorithm>
#include <map>
#include <tuple>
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
  const Json given = json.value("logicalType", Json());
  const std::string name = given.is_string() ? given.get<std::string>() : "";
  if (const auto time = kTimes.find({stored.kind, name}); time != kTimes.end()) return time->second;
  if (name == "duration" && stored.fixed_size == 12) {
    return arrow::struct_({arrow::field("months", arrow::int64()),
                           arrow::field("days", arrow::int64()),
                           arrow::field("milliseconds", arrow::int64())});
  }
  if (name != "decimal" || stored.type->id() != arrow::Type::BINARY) return stored.type;
  // BigQuery declares 77 digits, and the 32 bytes hold all its values.
  const int precision = std::min(json.value("precision", 0), arrow::Decimal256Type::kMaxPrecision);
  const int scale = json.value("scale", 0);
  if (scale < 0 || scale > precision) return stored.type;
  const bool is_narrow = precision <= arrow::Decimal128Type::kMaxPrecision;
  return arrow::DecimalType::Make(is_narrow ? arrow::Type::DECIMAL128 : arrow::Type::DECIMAL256,
                                  precision, scale)
      .ValueOr(stored.type);
}

// As in Spark, a union of int and long is a long, and one of float and double a double.
TypePointer WiderNumber(const arrow::FieldVector& members) {
  if (members.size() != 2) return nullptr;
  const auto are = [&](const TypePointer& narrow, const TypePointer& wide) {
    const auto& [a, b] = std::tie(members[0]->type(), members[1]->type());
    return (a->Equals(narrow) && b->Equals(wide)) || (a->Equals(wide) && b->Equals(narrow));
  };
  if (are(arrow::int32(), arrow::int64())) return arrow::int64();
  return are(arrow::float32(), arrow::float64()) ? arrow::float64() : nullptr;
}

// Python writes a default of NaN or Infinity as a bare word, which is not JSON. No default is read.
std::string WithoutBareWords(std::string_view json) {
  std::string text(json);
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') in_string = !in_string;
    if (text[at] == '\\') ++at;
    for (const std::string_view word : {"NaN", "Infinity"}) {
      if (in_string || !json.substr(at).starts_with(word)) continue;
      text.replace(at, word.size(), word.size(), '1');
    }
  }
  return text;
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
    if (const TypePointer wider = WiderNumber(members)) {
      // Its branches then fill one column.
      for (Shared& branch : type.children) {
        if (branch->kind != Kind::kNull)
          branch = std::make_shared<AvroType>(AvroType{branch->kind, wider});
      }
      type.type = wider;
      members.clear();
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
  Shared type;
  try {
    ARROW_ASSIGN_OR_RAISE(type, SchemaParser().Parse(Json::parse(WithoutBareWords(json)), "", 0));
  } catch (const Json::exception& error) {
    // The message opens with the library's own name for it, in brackets.
    const std::string_view what = error.what();
    return Status::Invalid("its schema is not valid:", what.substr(what.find(']') + 1));
  }
  if (type->kind == Kind::kRecord) return type;
  return std::make_shared<AvroType>(
      AvroType{.kind = Kind::kRecord,
               .type = arrow::struct_({arrow::field("value", type->type)}),
               .children = {type},
               .nodes = type->nodes + 1});
}

}  // namespace ingate::columnar
