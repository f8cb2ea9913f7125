#include "ingate/survey/csv_binding.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/record/column_match.h"
#include "ingate/record/utf8.h"
#include "ingate/record/value_parser.h"
#include "ingate/survey/readings.h"

namespace ingate {
namespace {

class Binder {
 public:
  Binder(const std::string& path, const CsvHead& head, const Expectation& expected)
      : path_(path),
        head_(head),
        expected_(expected),
        schema_(*expected.schema),
        options_(*expected.options) {
    bound_.layout = {.dialect = head.dialect,
                     .fields = head.fields,
                     .trailing_fields = head.trailing_fields,
                     .header = head.header,
                     .null_words = NullWords(options_.NullWordList()),
                     .empty_value = options_.empty_value,
                     .max_record_bytes = options_.max_record_bytes};
  }

  Result<CsvBinding> Bind() && {
    if (head_.header.empty() || !BindsByName(options_)) {
      size_t field = 0;
      for (const int32_t column : expected_.ColumnsNotInPath()) Add(field++, column);
      return std::move(bound_);
    }
    ARROW_RETURN_NOT_OK(BindByName());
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
    const auto header = std::span(head_.header).first(std::min(head_.header.size(), head_.fields));
    for (const std::string& name : header) {
      if (!IsUtf8(name)) {
        return Refuse("INVALID_HEADER", head_.header_line,
                      fmt::format("the column name {} is not valid in the file's encoding. Set the "
                                  "option encoding, such as windows-1252.",
                                  Quoted(name)));
      }
    }
    ARROW_ASSIGN_OR_RAISE(
        ColumnMatch match,
        MatchColumns(fmt::format("{}:{}: the header", Printable(path_), head_.header_line), header,
                     schema_.fields(), *expected_.names, expected_.in_path));
    for (size_t field = 0; field < header.size(); ++field) {
      if (const std::optional<int32_t> column = match.columns[field]) {
        Add(field, *column);
      } else {
        bound_.layout.rescued.push_back({field, NameOrPosition(header[field], field)});
      }
    }
    bound_.unknown_columns = std::move(match.unknown);
    bound_.absent_columns = std::move(match.absent);
    return Status::OK();
  }

  // As in Spark, enforceSchema=false asks for the schema's names in the schema's order.
  Status CheckSameOrder() const {
    if (bound_.absent_columns.empty() && bound_.unknown_columns.empty() &&
        std::ranges::is_sorted(bound_.layout.bindings, {}, &csv::Binding::column)) {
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
  const Expectation& expected_;
  const arrow::Schema& schema_;
  const ReadOptions& options_;
  CsvBinding bound_;
};

}  // namespace

Result<CsvBinding> BindCsv(const std::string& path, const CsvHead& head,
                           const Expectation& expected) {
  return Binder(path, head, expected).Bind();
}

}  // namespace ingate
