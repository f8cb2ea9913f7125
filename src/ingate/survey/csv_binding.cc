#include "ingate/survey/csv_binding.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/record/utf8.h"
#include "ingate/record/value_parser.h"
#include "ingate/survey/readings.h"

namespace ingate {
namespace {

std::string ListedNames(std::vector<std::string> names) {
  std::ranges::transform(names, names.begin(), Quoted);
  return Listed(names);
}

class Binder {
 public:
  Binder(const std::string& path, const CsvHead& head, const arrow::Schema& schema,
         const ColumnNames& names, const ReadOptions& options)
      : path_(path), head_(head), schema_(schema), names_(names), options_(options) {
    bound_.layout = {.dialect = head.dialect,
                     .fields = head.fields,
                     .trailing_fields = head.trailing_fields,
                     .header = head.header,
                     .null_words = NullWords(options.NullWordList()),
                     .empty_value = options.empty_value,
                     .max_record_bytes = options.max_record_bytes};
  }

  Result<CsvBinding> Bind() && {
    if (head_.header.empty() || !BindsByName(options_)) {
      for (int32_t column = 0; column < schema_.num_fields(); ++column) Add(column, column);
      return std::move(bound_);
    }
    ARROW_RETURN_NOT_OK(BindByName());
    ARROW_RETURN_NOT_OK(CheckAbsentColumns());
    if (options_.enforce_schema == false) ARROW_RETURN_NOT_OK(CheckSameOrder());
    ARROW_RETURN_NOT_OK(CheckTitles());
    return std::move(bound_);
  }

 private:
  void Add(size_t field, int32_t column) {
    bound_.layout.bindings.push_back({field, column, !schema_.field(column)->nullable(), {}});
  }

  Status Refuse(std::string_view condition, int64_t line, std::string_view text) const {
    return Refusal(condition, fmt::format("{}:{}: {}", Printable(path_), line, text));
  }

  Status BindByName() {
    std::unordered_map<std::string, size_t> first_fields;
    for (size_t field = 0; field < std::min(head_.header.size(), head_.fields); ++field) {
      const std::string& name = head_.header[field];
      if (!IsUtf8(name)) {
        return Refuse("INVALID_HEADER", head_.header_line,
                      fmt::format("the column name {} is not valid in the file's encoding. Set the "
                                  "option encoding, such as windows-1252.",
                                  Quoted(name)));
      }
      // As Spark does, an unnamed field goes by its position.
      std::string key = name.empty() ? fmt::format("_c{}", field) : name;
      const std::optional<int32_t> column = names_.Find(key);
      if (column) key = schema_.field(*column)->name();
      if (const size_t first = first_fields.emplace(key, field).first->second; first != field) {
        return Refuse("COLUMN_ALREADY_EXISTS", head_.header_line,
                      fmt::format("the header names {} twice, in fields {} and {}.", Quoted(key),
                                  first + 1, field + 1));
      }
      if (column) {
        Add(field, *column);
        continue;
      }
      bound_.layout.rescued.push_back({field, key});
      if (!name.empty()) bound_.unknown_columns.push_back(name);
    }
    return Status::OK();
  }

  Status CheckAbsentColumns() {
    std::vector<bool> present(schema_.num_fields());
    for (const csv::Binding& binding : bound_.layout.bindings) present[binding.column] = true;
    std::vector<std::string> required;
    for (int column = 0; column < schema_.num_fields(); ++column) {
      if (present[column]) continue;
      bound_.absent_columns.push_back(schema_.field(column)->name());
      if (!schema_.field(column)->nullable()) required.push_back(schema_.field(column)->name());
    }
    if (!bound_.absent_columns.empty() && !bound_.unknown_columns.empty()) {
      return Refuse(
          "COLUMN_RENAMED", head_.header_line,
          fmt::format("the header lacks {} and has the unknown {}. If that is a new name, "
                      "add it to the column's aliases in the contract; if not, add the "
                      "new column to the contract.",
                      ListedNames(bound_.absent_columns), ListedNames(bound_.unknown_columns)));
    }
    if (required.empty()) return Status::OK();
    return Refuse("REQUIRED_COLUMN_ABSENT", head_.header_line,
                  fmt::format("the header lacks {}, which the contract requires (NOT NULL).",
                              ListedNames(required)));
  }

  // As in Spark, enforceSchema=false asks for the schema's names in the schema's order.
  Status CheckSameOrder() const {
    const auto in_place = [](const csv::Binding& b) { return std::cmp_equal(b.field, b.column); };
    if (bound_.absent_columns.empty() && bound_.unknown_columns.empty() &&
        std::ranges::all_of(bound_.layout.bindings, in_place)) {
      return Status::OK();
    }
    return Refuse("HEADER_MISMATCH", head_.header_line,
                  fmt::format("enforceSchema=false expects the header {}, but it is {}. Without "
                              "that option, columns are matched by name.",
                              ListedNames(schema_.field_names()), ListedNames(head_.header)));
  }

  bool LooksLikeRecord(const std::vector<std::string>& fields, const Readings& readings) const {
    const auto filled = std::ranges::count_if(fields, [](const auto& f) { return !f.empty(); });
    if (fields.size() != head_.fields || filled < 2 || fields[0].ends_with(':')) return false;
    int typed = 0;
    int fitting = 0;
    for (const csv::Binding& binding : bound_.layout.bindings) {
      const arrow::DataType& type = *schema_.field(binding.column)->type();
      const std::string& text = fields[binding.field];
      const ValueParser parser = MakeValueParser(type, readings.SpellingOf(type, 0));
      if (std::holds_alternative<Verbatim>(parser) || text.empty()) continue;
      ++typed;
      const bool may_vary = readings.QuestionFor(type) != Question::kNone;
      if (FitOf(parser, text) == Fit::kFits || (may_vary && readings.Fitting(type, text) != 0))
        ++fitting;
    }
    if (typed == 0) return filled == std::ssize(fields);
    return fitting == typed || (2 * fitting >= typed && 2 * filled > std::ssize(fields));
  }

  // A record must not vanish as a title because the header comes late.
  Status CheckTitles() const {
    // In a file of one column, only their number tells titles from records.
    constexpr size_t kMostOneColumnTitles = 3;
    if (head_.titles.empty()) return Status::OK();
    const Readings readings(options_);
    size_t plain_lines = 0;
    for (const TitleLine& title : head_.titles) {
      if (head_.fields == 1 && title.fields.size() == 1) ++plain_lines;
      if (plain_lines <= kMostOneColumnTitles && !LooksLikeRecord(title.fields, readings)) continue;
      return Refuse("RECORD_ABOVE_HEADER", title.line,
                    fmt::format("{} looks like a record, but stands above the header in line {}. "
                                "If it is a title, set the option skipRows={}.",
                                Quoted(title.text), head_.header_line, head_.header_line - 1));
    }
    return Status::OK();
  }

  const std::string& path_;
  const CsvHead& head_;
  const arrow::Schema& schema_;
  const ColumnNames& names_;
  const ReadOptions& options_;
  CsvBinding bound_;
};

}  // namespace

Result<CsvBinding> BindCsv(const std::string& path, const CsvHead& head,
                           const arrow::Schema& schema, const ColumnNames& names,
                           const ReadOptions& options) {
  return Binder(path, head, schema, names, options).Bind();
}

}  // namespace ingate
