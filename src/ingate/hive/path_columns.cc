#include "ingate/hive/path_columns.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <type_traits>
#include <utility>

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/partition_path.h"
#include "ingate/record/utf8.h"
#include "ingate/schema/schema.h"

namespace ingate::hive {
namespace {

// Calls `add` for each row with its bytes, or with nothing if it is null or missing, to build the
// column anew.
template <typename Add>
void Rebuild(ColumnBuilder* column, size_t rows, const Add& add) {
  const ColumnBuilder old = std::exchange(*column, ColumnBuilder(column->type()));
  const bool is_text = arrow::is_binary_like(old.type()->id());
  const std::string_view all(old.values<char>().data(), old.values<char>().size());
  const size_t size = old.size();
  const size_t width = all.size() / std::max<size_t>(size, 1);
  std::span<const uint32_t> nulls = old.nulls();
  for (size_t row = 0; row < rows; ++row) {
    const bool is_null = !nulls.empty() && nulls[0] == row;
    if (is_null) nulls = nulls.subspan(1);
    if (is_null || row >= size) {
      add(std::optional<std::string_view>());
    } else {
      add(std::optional(is_text ? old.TextAt(row) : all.substr(row * width, width)));
    }
  }
}

}  // namespace

Result<PathColumns> PathColumns::Find(const SourceFile& file, const ColumnNames& names) {
  PathColumns found;
  found.path_ = Printable(file.path);
  std::set<std::string> seen;
  for (PartitionKey& key : PartitionKeysOf(file.folders)) {
    const std::optional<int32_t> column = names.Find(key.name);
    if (!seen.insert(column ? fmt::format("={}", *column) : key.name).second) {
      return Refusal("COLUMN_ALREADY_EXISTS",
                     fmt::format("{}: its folders give {} twice. Name the inner one's parent as "
                                 "the source.",
                                 found.path_, Quoted(key.name)));
    }
    if (column) {
      found.values_.push_back({*column, std::move(key.value)});
    } else {
      found.unknown_.emplace_back(AsUtf8(key.name), std::move(key.value));
    }
  }
  return found;
}

std::vector<int32_t> PathColumns::columns() const {
  std::vector<int32_t> columns;
  columns.reserve(values_.size());
  for (const Value& value : values_) columns.push_back(value.column);
  return columns;
}

Status PathColumns::Read(const arrow::Field& field, const TimeZone& zone, Value* value) const {
  const arrow::DataType& type = *field.type();
  bool fits = !arrow::is_nested(type.id()) && (value->text || field.nullable());
  const auto parse = [&]<typename Parser>(const Parser& parser) {
    if constexpr (std::is_same_v<Parser, Verbatim>) {
      value->bytes = *value->text;
      return type.id() == arrow::Type::BINARY || IsUtf8(value->bytes);
    } else {
      typename Parser::Value parsed{};
      const Fit fit = parser.Parse(*value->text, &parsed);
      value->bytes.assign(reinterpret_cast<const char*>(&parsed), sizeof(parsed));
      return fit == Fit::kFits;
    }
  };
  // The options and the file's own spellings speak of its content, not of its folders.
  if (fits && value->text) fits = std::visit(parse, MakeValueParser(type, {.zone = zone}));
  if (fits) return Status::OK();
  return Refusal(
      "INVALID_PARTITION_VALUE",
      fmt::format("{}: its folder gives {} the value {}, which does not fit {}{}. Rename "
                  "the folder, or change the column's type.",
                  path_, Printable(field.name()), value->text ? Quoted(*value->text) : "null",
                  Printable(ToDdl(type), 80), field.nullable() ? "" : " NOT NULL"));
}

Status PathColumns::Settle(const arrow::Schema& contract, const TimeZone& zone,
                           std::span<const int32_t> lacks, std::vector<std::string>* unknown) {
  std::erase_if(values_, [&](const Value& v) { return std::ranges::count(lacks, v.column) == 0; });
  for (Value& value : values_) {
    ARROW_RETURN_NOT_OK(Read(*contract.field(value.column), zone, &value));
  }
  for (const auto& [name, text] : unknown_) {
    if (std::ranges::count(*unknown, name) > 0) continue;
    unknown->push_back(name);
    if (!text) continue;
    if (!rescued_.empty()) rescued_ += ',';
    AppendJsonString(name, &rescued_);
    rescued_ += ':';
    AppendJsonString(AsUtf8(*text), &rescued_);
  }
  return Status::OK();
}

void PathColumns::Fill(ParsedBlock* block) const {
  const size_t rows = block->rows.size();
  for (const Value& value : values_) {
    if (!block->keys_seen.empty()) block->keys_seen[value.column] = true;
    if (!value.text) continue;
    ColumnBuilder* column = &block->columns[value.column];
    const bool is_text = arrow::is_binary_like(column->type()->id());
    Rebuild(column, rows, [&](std::optional<std::string_view> own) {
      const std::string_view bytes = own.value_or(value.bytes);
      column->text().Append(bytes.data(), bytes.size());
      if (is_text) column->EndText();
    });
    std::erase_if(block->faults, [&](const Fault& fault) {
      return fault.column == value.column &&
             (fault.cause == Cause::kAbsent || fault.cause == Cause::kExplicitNull);
    });
  }
  if (rescued_.empty()) return;
  std::string json;
  Rebuild(&block->rescued, rows, [&](std::optional<std::string_view> own) {
    json = own.value_or("{");
    if (own) json.back() = ',';
    block->rescued.AddText((json += rescued_) += '}');
  });
}

}  // namespace ingate::hive
