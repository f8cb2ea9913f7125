#include "ingate/source/csv_file.h"

#include <algorithm>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/csv/field_text.h"
#include "ingate/csv/tokenizer.h"
#include "ingate/record/utf8.h"
#include "ingate/survey/file_kind.h"

namespace ingate::source {
namespace {

csv::Blank BlankOf(const ReadOptions& options) {
  return options.multi_line == true ? csv::Blank::kEmptyLine : csv::Blank::kSpaces;
}

// Where the line after one of the tokenizer's records starts, within its text.
Place PlaceAfter(const csv::Tokenizer& tokenizer, const csv::Record& record) {
  const bool is_last = &record == &tokenizer.records().back();
  return {static_cast<int64_t>(is_last ? tokenizer.consumed() : (&record + 1)->span.begin),
          record.span.line + tokenizer.LinesOf(record)};
}

}  // namespace

Result<CsvFile> CsvFile::Open(const SourceFile& file, const Options& options, StopToken stop) {
  CsvFile csv(options);
  csv.source_.path = file.path;
  ARROW_ASSIGN_OR_RAISE(csv.source_.input, Input::Open(file, options.read.encoding, stop));
  constexpr int64_t kFirstLook = 4 << 10;
  const int64_t most = std::max(options.read.max_record_bytes, ReadOptions::kDefaultMaxRecordBytes);
  Scratch<char> buffer;
  for (size_t size = kFirstLook; std::cmp_less_equal(size, most); size *= 4) {
    ARROW_ASSIGN_OR_RAISE(const size_t read,
                          csv.source_.input->ReadAt(0, {buffer.Extend(size), size}));
    std::string_view text(buffer.data(), read);
    ARROW_RETURN_NOT_OK(CheckIsText(file.path, text));
    if (read == size && text.ends_with('\r')) text.remove_suffix(1);
    ARROW_ASSIGN_OR_RAISE(const bool done, csv.ReadHead({text, read < size}));
    if (done) return csv;
  }
  if (options.read.header == false && options.read.skip_rows == 0) return csv;
  return Refusal("HEADER_NOT_FOUND", fmt::format("{}: no record ends within the first {}.",
                                                 Printable(file.path), Counted(most, "byte")));
}

Result<bool> CsvFile::ReadHead(TextBlock head) {
  const ReadOptions& read = options_.read;
  Place& start = source_.start;
  const auto advance = [&](Place by) {
    start = {start.offset + by.offset, start.line + by.line};
    head.text.remove_prefix(by.offset);
  };
  start = {};
  if (head.text.starts_with(kByteOrderMark)) advance({std::ssize(kByteOrderMark), 0});
  if (read.skip_rows > 0) {
    const csv::Dialect unquoted{.line_separator = read.line_separator, .quote = '\0'};
    csv::Tokenizer lines(unquoted);
    lines.Split(head);
    const int64_t count = std::min<int64_t>(read.skip_rows, std::ssize(lines.records()));
    if (count < read.skip_rows && !head.at_end) return false;
    if (count > 0) advance(PlaceAfter(lines, lines.records()[count - 1]));
  }

  csv::Tokenizer tokenizer(options_.dialect);
  tokenizer.Split(head);
  const auto first = std::ranges::find_if(tokenizer.records(), [&](const csv::Record& record) {
    return record.kind != csv::RecordKind::kComment &&
           !csv::IsBlank(BlankOf(read),
                         {&head.text[record.span.begin], record.span.end - record.span.begin});
  });
  if (first == tokenizer.records().end()) return head.at_end;
  first_line_ = start.line + first->span.line;
  csv::Record record = *first;
  if (record.kind != csv::RecordKind::kFields) {
    if (*read.header) return Refusal("INVALID_HEADER", Owner() + " has a stray quote.");
    record.first_field = tokenizer.Pad(*first, ++record.fields);
  }
  std::string buffer;
  for (size_t field = 0; field < record.fields; ++field) {
    first_.emplace_back(
        FieldText(options_.dialect, tokenizer.RawField(record, field), &buffer).value_or(""));
  }
  if (*read.header) advance(PlaceAfter(tokenizer, *first));
  return true;
}

std::string CsvFile::Owner() const {
  return fmt::format("{}:{}: the header", Printable(source_.path), first_line_);
}

std::vector<std::string> CsvFile::Names() const {
  std::vector<std::string> names = first_;
  for (std::string& name : names) {
    if (!*options_.read.header || name == options_.read.null_value) name.clear();
  }
  MakeNamesUnique(options_.case_sensitive, &names);
  return names;
}

bool CsvFile::binds_by_name() const {
  return *options_.read.header && !options_.read.enforce_schema && !first_.empty();
}

Status CsvFile::CheckHeader(const arrow::FieldVector& columns,
                            const std::vector<std::string>& names) const {
  const auto same = [&](const auto& column, const std::string& name) {
    return options_.FindColumn({column}, name).has_value();
  };
  if (std::ranges::equal(columns, names, same)) return Status::OK();
  return Refusal(
      "HEADER_MISMATCH",
      fmt::format("{} is {}, but enforceSchema=false expects {}. Without that option, "
                  "columns are matched by name.",
                  Owner(), ListedNames(names), ListedNames(arrow::Schema(columns).field_names())));
}

Status CsvFile::CheckEncoding() const {
  if (!*options_.read.header || std::ranges::all_of(first_, IsUtf8)) return Status::OK();
  return Refusal(
      "INVALID_HEADER",
      fmt::format(
          "{} is not valid in the file's encoding. Set the option encoding, such as windows-1252.",
          Owner()));
}

Result<ColumnMatch> CsvFile::Match(const arrow::FieldVector& columns, bool inferred) const {
  const ReadOptions& read = options_.read;
  const bool reads_header =
      *read.header && !first_.empty() && (inferred || read.enforce_schema != true);
  std::vector<std::string> names = inferred ? Names() : first_;
  if (reads_header) ARROW_RETURN_NOT_OK(CheckEncoding());
  if (!binds_by_name()) {
    if (reads_header && read.enforce_schema == false) {
      ARROW_RETURN_NOT_OK(CheckHeader(columns, names));
    }
    ColumnMatch match;
    for (int32_t column = 0; column < std::ssize(columns); ++column)
      match.columns.emplace_back(column);
    return match;
  }
  for (size_t field = 0; field < names.size(); ++field) {
    names[field] = NameOrPosition(names[field], field);
  }
  return MatchColumns(
      Owner(), names, columns, ColumnNames(columns, options_.case_sensitive), {},
      names.size() == 1 && columns.size() > 1
          ? "If the file has another separator, set the option sep; if a title, skipRows."
          : "Give a schema with the header's names, or set enforceSchema=true to bind the columns "
            "by position.");
}

csv::Layout CsvFile::Layout(size_t fields) const {
  const ReadOptions& read = options_.read;
  return {.dialect = options_.dialect,
          .fields = fields,
          .blank = BlankOf(read),
          .null_words = NullWords(read.NullWordList()),
          .empty_value = read.empty_value,
          .max_record_bytes = read.max_record_bytes};
}

// As in Spark, malformed records vote too, and a header that comes again does not.
csv::Layout CsvFile::LayoutForInference(size_t fields) const {
  csv::Layout layout = Layout(fields);
  if (*options_.read.header) layout.header = first_;
  layout.exact_header_only = layout.partial_rows = true;
  return layout;
}

}  // namespace ingate::source
