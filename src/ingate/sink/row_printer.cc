#include "ingate/sink/row_printer.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/csv/field_text.h"
#include "ingate/csv/printer.h"
#include "ingate/csv/record_scanner.h"
#include "ingate/io/input.h"
#include "ingate/json/printer.h"

namespace ingate::sink {
namespace {

using Columns = std::span<const Elements>;

std::vector<std::string> StoredNames(const WritePlan& plan) {
  std::vector<std::string> names;
  names.reserve(plan.stored.size());
  for (const int column : plan.stored) names.push_back(plan.schema->field(column)->name());
  return names;
}

std::string LineEnd(const WritePlan& plan) {
  const std::string& given = plan.print.shared.line_separator;
  return given.empty() ? "\n" : given;
}

/// A line that would be blank has no way to tell null from the empty string.
Status CheckNoNullRow(Columns columns, const std::string& name) {
  for (int64_t row = 0; row < columns[0].count; ++row) {
    if (!std::ranges::all_of(columns, [&](const Elements& c) { return c.IsNull(row); })) continue;
    return Refusal(
        "NULL_VALUE_NOT_WRITABLE",
        fmt::format("A row has null in {}{}, and its blank line would not be read back. "
                    "Set the option nullValue, or apply fillna or dropna.",
                    Quoted(name), columns.size() > 1 ? " and in all other columns" : ""));
  }
  return Status::OK();
}

Result<RowPrinter> MakeCsv(const WritePlan& plan) {
  ARROW_ASSIGN_OR_RAISE(csv::Printer printer, csv::Printer::Make(plan.print, LineEnd(plan)));
  const std::vector<std::string> names = StoredNames(plan);
  const auto is_text = [&](int column) {
    return arrow::is_binary_like(plan.schema->field(column)->type()->id());
  };
  const bool refuses_null = printer.MayBeBlank(names.size()) && !plan.print.shared.null_value &&
                            std::ranges::all_of(plan.stored, is_text);
  return RowPrinter{
      .header = plan.print.shared.header.value_or(false) ? printer.Header(names) : "",
      .print = [=, name = names[0]](Columns columns, std::vector<Texts>* memory, Texts* out) {
        printer.Print(columns, memory, out);
        return refuses_null ? CheckNoNullRow(columns, name) : Status::OK();
      }};
}

Result<RowPrinter> MakeJson(const WritePlan& plan) {
  ARROW_ASSIGN_OR_RAISE(json::Printer printer, json::Printer::Make(plan.print));
  return RowPrinter{
      .print = [printer = std::move(printer), names = StoredNames(plan), line_end = LineEnd(plan)](
                   Columns columns, std::vector<Texts>* /*memory*/, Texts* out) {
        printer.PrintObjects(names, columns, line_end, out);
        return Status::OK();
      }};
}

struct Lines {
  Status operator()(Columns columns, std::vector<Texts>* /*memory*/, Texts* out) const {
    const Elements& values = columns[0];
    if (!null_value) ARROW_RETURN_NOT_OK(CheckNoNullRow(columns, name));
    const int32_t* offsets = values.offsets();
    const char* bytes = values.data->GetValues<char>(2, 0);
    for (int64_t row = 0; row < values.count; ++row) {
      const std::string_view line =
          values.IsNull(row) ? std::string_view(*null_value)
                             : std::string_view(bytes + offsets[row], bytes + offsets[row + 1]);
      if (refuses_breaks && (line.find('\n') != std::string_view::npos ||
                             line.find('\r') != std::string_view::npos)) {
        return Refusal("LINE_BREAK_NOT_WRITABLE",
                       fmt::format("{} {} holds a line break, and would be read back as several "
                                   "rows. Write JSON or CSV, or set the option lineSep to write "
                                   "values as they are.",
                                   Printable(name), Quoted(line)));
      }
      out->buffer()->append(line).append(line_end);
      out->End();
    }
    return Status::OK();
  }

  std::string name;
  std::string line_end;
  std::optional<std::string> null_value;
  bool refuses_breaks;
};

/// None if the file is empty, or its first record is too odd to judge by.
Result<std::vector<std::string>> FirstRecord(const std::string& path, const ReadOptions& options) {
  constexpr size_t kLongestRecord = 1 << 20;
  ARROW_ASSIGN_OR_RAISE(const csv::Dialect dialect, csv::MakeDialect(options));
  ARROW_ASSIGN_OR_RAISE(const auto files, ListSources({&path, 1}, {}));
  ARROW_ASSIGN_OR_RAISE(const auto input, Input::Open(files.at(0), options.encoding));
  Scratch<char> buffer;
  ARROW_ASSIGN_OR_RAISE(const size_t size,
                        input->ReadAt(0, {buffer.Extend(kLongestRecord), kLongestRecord}));
  std::string_view text(buffer.data(), size);
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());

  csv::RecordScanner scanner(dialect);
  scanner.StartRecord(0);
  Scratch<uint32_t> ends;
  std::vector<std::string> fields;
  if (text.empty() || !scanner.Scan(text, 0, size < kLongestRecord, &ends) ||
      scanner.record().kind != csv::RecordKind::kFields) {
    return fields;
  }
  std::string unquoted;
  size_t start = 0;
  for (const uint32_t end : ends.span()) {
    const auto field = csv::FieldText(dialect, text.substr(start, end - start), &unquoted);
    fields.emplace_back(field.value_or(""));
    start = end + dialect.separator.size();
  }
  return fields;
}

}  // namespace

Result<RowPrinter> RowPrinter::Make(const WritePlan& plan) {
  if (plan.format == Format::kCsv) return MakeCsv(plan);
  if (plan.format == Format::kJson) return MakeJson(plan);
  return RowPrinter{.print = Lines{.name = StoredNames(plan)[0],
                                   .line_end = LineEnd(plan),
                                   .null_value = plan.print.shared.null_value,
                                   .refuses_breaks = plan.print.shared.line_separator.empty()}};
}

Status CheckCsvFile(const WritePlan& plan, const std::string& path) {
  ARROW_ASSIGN_OR_RAISE(const auto first, FirstRecord(path, plan.print.shared));
  const std::vector<std::string> names = StoredNames(plan);
  const bool has_header = std::ranges::equal(first, names, [](const auto& a, const auto& b) {
    return FoldCase(Trim(a)) == FoldCase(Trim(b));
  });
  const bool writes_header = plan.print.shared.header.value_or(false);
  if (first.empty() || (first.size() == names.size() && has_header == writes_header)) {
    return Status::OK();
  }
  return UsageError(
      "SCHEMA_MISMATCH",
      fmt::format("Cannot append beside {}: its first line has {}, and this write has "
                  "the columns {} {} a header. Make the DataFrame and the options "
                  "header and sep match, or write to another folder.",
                  Printable(path), Printable(Listed(first), 200), Printable(Listed(names), 200),
                  writes_header ? "with" : "without"));
}

}  // namespace ingate::sink
