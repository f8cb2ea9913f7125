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
#include "ingate/record/rescued_keys.h"
#include "ingate/record/utf8.h"
#include "ingate/schema/schema.h"

namespace ingate::hive {
namespace {

// Calls `add` for each row with its bytes, or with nothing if it is null or missing, to build the
// column anew.
template <typename Add>
void Rebuild(ColumnBuilder* column, size_t rows, const Add& add) {
  const ColumnBuilder old = std::exchange(*column, ColumnBuilder(column->type()));
  const size_t size = old.size();
  std::span<const uint32_t> nulls = old.nulls();
  for (size_t row = 0; row < rows; ++row) {
    const bool is_null = !nulls.empty() && nulls[0] == row;
    if (is_null) nulls = nulls.subspan(1);
    if (is_null || row >= size) {
      add(std::optional<std::string_view>());
    } else {
      add(std::optional(old.BytesAt(row)));
    }
  }
}

std::string Member(std::string_view name, std::string_view text) {
  std::string member;
  AppendJsonString(name, &member);
  AppendJsonString(AsUtf8(text), &(member += ':'));
  return member;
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
      found.unknown_.push_back({AsUtf8(key.name), std::move(key.value)});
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
      return type.id() == arrow::Type::BINARY || IsUtf8(*value->bytes);
    } else {
      typename Parser::Value parsed{};
      const Fit fit = parser.Parse(*value->text, &parsed);
      value->bytes.emplace(reinterpret_cast<const char*>(&parsed), sizeof(parsed));
      return fit == Fit::kFits;
    }
  };
  // The options and the file's own spellings speak of its content, not of its folders.
  if (fits && value->text) fits = std::visit(parse, MakeValueParser(type, {.zone = zone}));
  if (!fits) value->bytes.reset();
  if (fits || !value->fills) return Status::OK();
  return Refusal(
      "INVALID_PARTITION_VALUE",
      fmt::format("{}: its folder gives {} the value {}, which does not fit {}{}. Rename "
                  "the folder, or change the column's type.",
                  path_, Printable(field.name()), value->text ? Quoted(*value->text) : "null",
                  Printable(ToDdl(type), 80), field.nullable() ? "" : " NOT NULL"));
}

Status PathColumns::Settle(const arrow::Schema& contract, const TimeZone& zone,
                           std::span<const int32_t> lacks, std::vector<std::string>* unknown) {
  for (Value& value : values_) {
    const arrow::Field& field = *contract.field(value.column);
    value.fills = std::ranges::count(lacks, value.column) > 0;
    value.name = field.name();
    value.member = Member(value.name, value.text.value_or(""));
    ARROW_RETURN_NOT_OK(Read(field, zone, &value));
  }
  for (UnknownKey& key : unknown_) {
    if (std::ranges::count(*unknown, key.name) == 0) unknown->push_back(key.name);
    if (!key.text) continue;
    key.member = Member(key.name, *key.text);
    AppendJsonString(key.name, &key.bare_member);
    key.bare_member += ':' + *key.text;
  }
  std::erase_if(unknown_, [](const UnknownKey& key) { return !key.text; });
  return Status::OK();
}

void PathColumns::Fill(ParsedBlock* block) const {
  std::vector<const Value*> contested;
  for (const Value& value : values_) {
    if (!block->keys_seen.empty()) block->keys_seen[value.column] = true;
    if (!value.text) continue;
    const ColumnBuilder& own = block->columns[value.column];
    if (!value.fills || own.nulls().size() < own.size()) contested.push_back(&value);
    if (value.fills) FillColumn(value, block);
  }
  std::vector<std::string> members;
  for (const Value* value : contested) FindConflicts(*value, block, &members);
  if (!members.empty() || !unknown_.empty()) Rescue(members, block);
}

void PathColumns::FillColumn(const Value& value, ParsedBlock* block) {
  ColumnBuilder* column = &block->columns[value.column];
  const bool is_text = arrow::is_binary_like(column->type()->id());
  Rebuild(column, block->rows.size(), [&](std::optional<std::string_view> own) {
    const std::string_view bytes = own.value_or(*value.bytes);
    column->text().Append(bytes.data(), bytes.size());
    if (is_text) column->EndText();
  });
  std::erase_if(block->faults, [&](const Fault& fault) {
    return fault.column == value.column &&
           (fault.cause == Cause::kAbsent || fault.cause == Cause::kExplicitNull);
  });
}

void PathColumns::FindConflicts(const Value& value, ParsedBlock* block,
                                std::vector<std::string>* members) {
  const ColumnBuilder& own = block->columns[value.column];
  if (own.size() == 0) return;
  bool found = false;
  for (const auto [begin, end] : block->RowsWithoutFaults()) {
    for (uint32_t row = begin; row < end; ++row) {
      if (value.bytes && own.BytesAt(row) == *value.bytes &&
          !std::ranges::binary_search(own.nulls(), row)) {
        continue;
      }
      members->resize(block->rows.size());
      ((*members)[row] += value.member) += ',';
      found = true;
    }
  }
  if (found) block->conflicts.push_back(value.name);
}

void PathColumns::Rescue(const std::vector<std::string>& members, ParsedBlock* block) const {
  RescuedKeys keys;
  std::string json;
  size_t row = 0;
  Rebuild(&block->rescued, block->rows.size(), [&](std::optional<std::string_view> own) {
    json = own.value_or("{");
    if (own) json.back() = ',';
    if (!members.empty()) json += members[row++];
    for (const UnknownKey& key : unknown_) {
      const bool is_there = own && own->find(key.name) != std::string_view::npos &&
                            (HasMember(*own, key.member) || HasMember(*own, key.bare_member));
      if (!is_there) (json += key.member) += ',';
    }
    if (json.size() == 1) {
      block->rescued.AddNull();
      return;
    }
    json.back() = '}';
    if (own) keys.NumberRepeats(&json);
    block->rescued.AddText(json);
  });
}

}  // namespace ingate::hive
