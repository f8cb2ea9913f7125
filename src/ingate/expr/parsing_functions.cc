// from_json and from_csv: the readers' parsers and modes, under Spark's own defaults.
#include <algorithm>
#include <array>
#include <utility>

#include <arrow/buffer.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/csv/format.h"
#include "ingate/expr/options.h"
#include "ingate/expr/rows.h"
#include "ingate/json/layout.h"
#include "ingate/record/given_spellings.h"
#include "ingate/record/modes.h"
#include "ingate/schema/nullable.h"
#include "ingate/schema/schema.h"
#include "ingate/schema/spark_types.h"
#include "ingate/value/cast_text.h"
#include "ingate/value/format.h"

namespace ingate::expr {
namespace {

using arrow::Type;

template <typename T>
bool Store(std::optional<T> found, void* value) {
  if (found) StoreUnaligned(value, *found);
  return found.has_value();
}

// The values that the readers call malformed, and Spark rounds, wraps or cuts.
bool ReadAsSpark(const arrow::DataType& type, const ReadOptions& options, bool is_json,
                 std::string_view text, void* value) {
  if (IsDecimal(type) && !options.locale && Trim(text) == text) {
    std::string digits(text);
    std::erase(digits, ',');
    const auto [precision, scale] = DecimalSizeOf(type);
    return CastToDecimal(digits, precision, scale, static_cast<Int128*>(value)) == Fit::kFits;
  }
  if (IsFloating(type) && !text.empty() && IsDigit(text.back())) {
    return VisitFloating(type, [&]<typename T>(T) { return Store(CastToFloat<T>(text), value); });
  }
  if (type.id() == Type::INT8 && is_json) {
    return Store(Fitted<uint8_t>(CastToInteger(text).value_or(-1)), value);
  }
  if (!IsDatetime(type) || options.PatternFor(type)) return false;
  if (type.id() == Type::DATE32) return Store(CastToDate(text), value);
  if (IsZoned(type)) return Store(CastToTimestamp(text, &options.time_zone), value);
  return !NamesZone(text) && Store(CastToTimestamp(text, nullptr), value);
}

// What one call has settled.
struct Parsing {
  TypePtr type;
  /// What is parsed: a struct's fields but the corrupt column, or else one column of `type`.
  std::shared_ptr<arrow::Schema> schema;
  std::optional<int> corrupt;
  ReadOptions options;
  GivenSpellings spellings;

  SecondChance Leniency(bool is_json) const {
    return [nodes = NodeSchema(*schema), given = options, is_json](
               int32_t node, std::string_view text, void* value) {
      return ReadAsSpark(*nodes->field(node)->type(), given, is_json, text, value);
    };
  }
};

Result<TypePtr> TypeOf(const Call& call) {
  const Bound& schema = call.args[1];
  if (!schema.constant || !IsString(*schema.type) || schema.constant->IsNull(0)) {
    return UsageError("INVALID_SCHEMA.NON_STRING_LITERAL",
                      fmt::format("The schema of {} must be constant text.", call.name()));
  }
  ARROW_ASSIGN_OR_RAISE(const TypePtr type,
                        ParseAnyType(FormatValue(*schema.constant, 0),
                                     {.timestamp_ntz = call.settings().timestamp_ntz}));
  for (const SchemaNode& node : NodesOf(arrow::Schema({arrow::field("", type)}))) {
    const arrow::DataType& part = *node.field->type();
    if (!IsVoid(part) && !IsInterval(part)) continue;
    return UsageError("UNSUPPORTED_DATATYPE",
                      fmt::format("{} cannot read {}. Read it as STRING, and cast that.",
                                  call.name(), ToDdl(part)));
  }
  return AsNullable(arrow::Field("", type))->type();
}

Result<Parsing> Settle(Call& call, OptionList options) {
  if (!IsString(*call.type(0)) && !IsVoid(*call.type(0))) return call.WrongType(0, "STRING");
  ARROW_RETURN_NOT_OK(call.Cast(0, arrow::utf8()));
  ARROW_ASSIGN_OR_RAISE(const TypePtr type, TypeOf(call));
  ARROW_ASSIGN_OR_RAISE(const OptionList given, TakeOptions(call, 2));
  options.emplace_back("timeZone", call.settings().Text("spark.sql.session.timeZone"));
  std::string corrupt_name = call.settings().Text("spark.sql.columnNameOfCorruptRecord");
  for (const auto& option : given) {
    if (AsciiEqualsIgnoreCase(option.first, "columnNameOfCorruptRecord")) {
      corrupt_name = option.second;
    } else {
      options.push_back(option);
    }
  }
  ARROW_ASSIGN_OR_RAISE(ReadOptions read, ParseReadOptions(options));
  if (read.mode == ReadMode::kDropMalformed) {
    return UsageError("PARSE_MODE_UNSUPPORTED",
                      fmt::format("{} gives a value for each row, so its mode is PERMISSIVE or "
                                  "FAILFAST. Filter on the corrupt column to drop rows.",
                                  call.name()));
  }
  const bool is_struct = type->id() == Type::STRUCT;
  arrow::FieldVector fields =
      is_struct ? type->fields() : arrow::FieldVector{arrow::field("value", type)};
  ARROW_ASSIGN_OR_RAISE(const auto corrupt,
                        is_struct ? FindCorruptColumn(fields, corrupt_name) : std::optional<int>());
  if (corrupt) fields.erase(fields.begin() + *corrupt);
  const auto schema = arrow::schema(std::move(fields));
  GivenSpellings spellings = GivenSpellings::Of(*schema, read);
  call.args.resize(1);
  return Parsing{type, schema, corrupt, std::move(read), std::move(spellings)};
}

// The block has a record for each row. A struct is null in the rows that are `absent`.
Result<ArrayPtr> Assemble(const Parsing& parsing, const ParsedBlock& block,
                          std::span<const int64_t> absent) {
  if (parsing.options.mode == ReadMode::kFailFast && !block.faults.empty()) {
    Status failure;
    ForEachBadRecord(block.faults, [&](std::span<const Fault> faults) {
      if (!failure.ok()) return;
      failure = MalformedRecord(
          faults[0].cause, fmt::format("{}: {}. Under mode=PERMISSIVE it would give null.",
                                       Quoted(block.TextOf(faults[0].record)),
                                       DescribeFaults(parsing.spellings.messages, block, faults)));
    });
    return failure;
  }
  const ModeRows rows(block, ReadMode::kPermissive);
  arrow::ArrayDataVector fields;
  for (int column = 0; column < parsing.schema->num_fields(); ++column) {
    ARROW_ASSIGN_OR_RAISE(const Column values, rows.Values(block.columns[column],
                                                           parsing.schema->field(column)->type()));
    ARROW_ASSIGN_OR_RAISE(fields.emplace_back(), Expand(values, rows.size()));
  }
  if (parsing.type->id() != Type::STRUCT) return fields[0];
  if (parsing.corrupt) {
    ARROW_ASSIGN_OR_RAISE(const Column texts, rows.CorruptRecords());
    ARROW_ASSIGN_OR_RAISE(*fields.emplace(fields.begin() + *parsing.corrupt),
                          Expand(texts, rows.size()));
  }
  std::shared_ptr<arrow::Buffer> validity;
  if (!absent.empty()) {
    ARROW_ASSIGN_OR_RAISE(validity, arrow::AllocateBitmap(rows.size()));
    std::fill_n(validity->mutable_data(), validity->size(), 0xFF);
    for (const int64_t row : absent) arrow::bit_util::ClearBit(validity->mutable_data(), row);
  }
  return arrow::ArrayData::Make(parsing.type, rows.size(), {std::move(validity)}, std::move(fields),
                                std::ssize(absent));
}

Status CheckSize(const Scratch<char>& joined) {
  if (joined.size() <= INT32_MAX) return Status::OK();
  return CouldNotRun("VALUES_TOO_LARGE", "A batch of rows holds over 2 GiB of text.");
}

Result<ArrayPtr> ParseJson(const Parsing& parsing, const json::Layout& layout, const Input& input) {
  const arrow::DataType& type = *parsing.type;
  const bool is_struct = type.id() == Type::STRUCT;
  // As in Spark, an object may stand for an array of one.
  const bool wraps = type.id() == Type::LIST && type.field(0)->type()->id() == Type::STRUCT;
  Reader<std::optional<std::string_view>> texts(input.args[0]);
  Scratch<char> joined;
  std::vector<RecordSpan> values(input.rows);
  std::vector<int64_t> absent;
  for (int64_t row = 0; row < input.rows; ++row) {
    std::string_view text = texts[row].value_or("");
    const std::string_view trimmed = Trim(text);
    if (trimmed.empty()) {
      absent.push_back(row);
      text = is_struct ? "{}" : "null";
    }
    const bool wrap = wraps && trimmed.starts_with('{');
    values[row].begin = joined.size();
    if (wrap) joined.Append('[');
    joined.Append(text.data(), text.size());
    if (wrap) joined.Append(']');
    values[row].end = joined.size();
    joined.Append('\0');
  }
  ARROW_RETURN_NOT_OK(CheckSize(joined));
  ParsedBlock block(*parsing.schema);
  json::ParseValues(layout, !is_struct, {joined.data(), joined.size()}, values, &block);
  return Assemble(parsing, block, absent);
}

Result<Bound> BindFromJson(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Parsing parsing, Settle(call, {}));
  if (!IsNested(*parsing.type)) {
    return call.Mismatch("INVALID_JSON_SCHEMA", "the schema must be a struct, an array or a map");
  }
  json::Layout layout =
      json::SparkLayout(*parsing.schema, parsing.spellings.parsers, parsing.options);
  layout.syntax.framing = json::Framing::kWhole;
  layout.syntax.allow = parsing.options.json;
  layout.last_value_wins = layout.compact_text = true;
  layout.second_chance = parsing.Leniency(/*is_json=*/true);
  ARROW_RETURN_NOT_OK(json::CheckMapKeys(layout.nodes));
  return call.Returns(
      parsing.type,
      [parsing, layout](const Input& input) { return ParseJson(parsing, layout, input); },
      {.nullable = true, .can_fail = parsing.options.mode == ReadMode::kFailFast});
}

// No UTF-8 text has this byte, so line breaks within a value stay text.
constexpr char kBetweenRows = '\xFF';

Result<ArrayPtr> ParseCsv(const Parsing& parsing, const TextFormat& format, const Input& input) {
  Reader<std::optional<std::string_view>> texts(input.args[0]);
  Scratch<char> joined;
  std::vector<int64_t> absent;
  for (int64_t row = 0; row < input.rows; ++row) {
    const std::optional<std::string_view> text = texts[row];
    if (text) {
      joined.Append(text->data(), text->size());
    } else {
      absent.push_back(row);
    }
    joined.Append(kBetweenRows);
  }
  ARROW_RETURN_NOT_OK(CheckSize(joined));
  joined[joined.size()] = '\0';
  ParsedBlock block(*parsing.schema);
  format.MakeParser()->Parse({{joined.data(), joined.size()}, true}, &block);
  if (block.problem) return Refusal(block.problem->condition, "from_csv: " + block.problem->text);
  if (std::ssize(block.rows) != input.rows) {
    return Refusal("INVALID_UTF8_STRING", "from_csv was given text that is not UTF-8.");
  }
  // In Spark the last field need not close its quote.
  std::erase_if(block.faults, [&](const Fault& fault) {
    return fault.cause == Cause::kUnclosedQuote && fault.found == parsing.schema->num_fields();
  });
  return Assemble(parsing, block, absent);
}

Result<Bound> BindFromCsv(Call& call) {
  ARROW_ASSIGN_OR_RAISE(Parsing parsing,
                        Settle(call, {{"escape", "\\"},
                                      {"unescapedQuoteHandling", "STOP_AT_DELIMITER"},
                                      {"nullValue", ""},
                                      {"ignoreLeadingWhiteSpace", "false"},
                                      {"ignoreTrailingWhiteSpace", "false"}}));
  if (parsing.type->id() != Type::STRUCT) {
    return UsageError("INVALID_SCHEMA.NON_STRUCT_TYPE",
                      R"(The schema of from_csv must be columns, as in "id INT, name STRING".)");
  }
  ARROW_RETURN_NOT_OK(csv::CheckFlat(*parsing.schema));
  ReadOptions& options = parsing.options;
  options.line_separator = kBetweenRows;
  options.multi_line = false;
  options.comment = '\0';
  ARROW_ASSIGN_OR_RAISE(csv::Dialect dialect, csv::MakeDialect(options));
  dialect.closes_at_last_quote = true;
  csv::Layout layout{.dialect = dialect,
                     .fields = parsing.schema->fields().size(),
                     .blank = csv::Blank::kNone,
                     .partial_rows = true,
                     .most_padded_fields = SIZE_MAX,
                     .second_chance = parsing.Leniency(/*is_json=*/false),
                     .null_words = NullWords(options.NullWordList()),
                     .empty_value = options.empty_value,
                     .max_record_bytes = INT32_MAX};
  for (size_t field = 0; field < layout.fields; ++field) {
    layout.bindings.push_back(
        {field, static_cast<int32_t>(field), false, parsing.spellings.parsers[field]});
  }
  const std::shared_ptr<const TextFormat> format = csv::MakeFormat(std::move(layout));
  return call.Returns(
      parsing.type,
      [parsing, format](const Input& input) { return ParseCsv(parsing, *format, input); },
      {.nullable = true});
}

std::string ShowFromJson(std::span<const std::string> args) {
  const auto type = ParseAnyType(args[1]);
  return type.ok() && (*type)->id() == Type::MAP ? "entries"
                                                 : fmt::format("from_json({})", args[0]);
}

std::string ShowFromCsv(std::span<const std::string> args) {
  return fmt::format("from_csv({})", args[0]);
}

constexpr auto kFunctions = std::to_array<Function>({
    {.signature = "from_json(col, $schema, options?)", .bind = BindFromJson, .show = ShowFromJson},
    {.signature = "from_csv(col, $schema, options?)", .bind = BindFromCsv, .show = ShowFromCsv},
});

}  // namespace

Family ParsingFunctions() { return kFunctions; }

}  // namespace ingate::expr
