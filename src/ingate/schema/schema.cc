#include "ingate/schema/schema.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/schema/interval.h"
#include "ingate/schema/parsers.h"
#include "ingate/schema/type_names.h"

namespace ingate {
namespace {

// Bare only where Spark reads it bare too.
std::string NameToDdl(const std::string& name) {
  const auto is_plain = [](char c) { return IsNameByte(c) && (c & 0x80) == 0; };
  if (!name.empty() && name[0] > '9' && std::ranges::all_of(name, is_plain)) return name;
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + '`';
}

std::string FieldsToDdl(const arrow::FieldVector& fields, std::string_view after_name) {
  std::string ddl;
  for (const auto& field : fields) {
    ddl += fmt::format("{}{}{}{}{}", ddl.empty() ? "" : ", ", NameToDdl(field->name()), after_name,
                       ToDdl(*field->type()), field->nullable() ? "" : " NOT NULL");
  }
  return ddl;
}

}  // namespace

Status CheckFields(const arrow::FieldVector& fields) {
  if (std::ssize(fields) > kMaxColumns) {
    return UsageError("TOO_MANY_COLUMNS",
                      fmt::format("The schema has more than {} columns. Leave some out.",
                                  WithCommas(kMaxColumns)));
  }
  std::unordered_map<std::string, size_t> positions;
  for (size_t i = 0; i < fields.size(); ++i) {
    const auto [first, added] = positions.emplace(FoldCase(fields[i]->name()), i);
    if (added) continue;
    return UsageError(
        "COLUMN_ALREADY_EXISTS",
        fmt::format("Column {} of the schema, {}, has the name of column {}, {}. Letter case does "
                    "not tell names apart. Rename one.",
                    i + 1, Quoted(fields[i]->name()), first->second + 1,
                    Quoted(fields[first->second]->name())));
  }
  return Status::OK();
}

Result<std::shared_ptr<arrow::Schema>> ParseSchema(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  ARROW_ASSIGN_OR_RAISE(arrow::FieldVector fields, Trim(text).starts_with('{')
                                                       ? ParseJsonColumns(text)
                                                       : ParseDdlColumns(text));
  return MakeSchema(std::move(fields));
}

Result<std::shared_ptr<arrow::Schema>> MakeSchema(arrow::FieldVector fields) {
  if (fields.empty()) {
    return UsageError("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE",
                      "The schema has no columns. Give some, as in \"id INT, name STRING\".");
  }
  ARROW_RETURN_NOT_OK(CheckFields(fields));
  return arrow::schema(std::move(fields));
}

std::string ToDdl(const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::DECIMAL128: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(type);
      return fmt::format("DECIMAL({},{})", decimal.precision(), decimal.scale());
    }
    case arrow::Type::LIST:
      return fmt::format("ARRAY<{}>", ToDdl(*type.field(0)->type()));
    case arrow::Type::MAP: {
      const auto& map = static_cast<const arrow::MapType&>(type);
      return fmt::format("MAP<{}, {}>", ToDdl(*map.key_type()), ToDdl(*map.item_type()));
    }
    case arrow::Type::STRUCT:
      return fmt::format("STRUCT<{}>", FieldsToDdl(type.fields(), ": "));
    case arrow::Type::NA:
      return "VOID";
    default:
      if (type.id() == arrow::Type::INTERVAL_MONTHS ||
          type.Equals(*arrow::duration(arrow::TimeUnit::MICRO))) {
        return "INTERVAL " + NameOf(FieldsOf(type));
      }
      for (const NamedType& named : NamedTypes()) {
        if (named.type->Equals(type)) return std::string(named.name);
      }
      return type.ToString();
  }
}

std::string ToDdl(const arrow::Schema& schema) { return FieldsToDdl(schema.fields(), " "); }

}  // namespace ingate
