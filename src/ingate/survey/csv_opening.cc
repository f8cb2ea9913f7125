#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/csv/format.h"
#include "ingate/survey/csv_binding.h"
#include "ingate/survey/csv_head.h"
#include "ingate/survey/opening.h"

namespace ingate {
namespace {

Findings DescribeHead(const CsvHead& head, const CsvBinding& bound, const arrow::Schema& schema,
                      const ReadOptions& options) {
  Findings findings{.header = head.header,
                    .options = {{"sep", head.dialect.separator}},
                    .unknown_columns = bound.unknown_columns,
                    .absent_columns = bound.absent_columns};
  if (!options.separator && head.dialect.separator != ",") {
    findings.decisions.push_back("the separator is " + Quoted(head.dialect.separator));
  }
  for (const TitleLine& title : head.titles) {
    findings.titles.emplace_back(FirstBytes(title.text, ParsedBlock::kTooLargeHead));
    if (title.line <= options.skip_rows) continue;
    findings.decisions.push_back(
        fmt::format("line {} is a title: {}", title.line, Quoted(title.text)));
  }
  if (head.trailing_fields > 0) findings.decisions.emplace_back("each record ends in a separator");
  if (head.header.empty() || !BindsByName(options)) return findings;
  for (const csv::Binding& binding : bound.layout.bindings) {
    const std::string& name = schema.field(binding.column)->name();
    const std::string& heading = head.header[binding.field];
    if (heading == name || NameKey(heading) == NameKey(name)) continue;
    findings.decisions.push_back(fmt::format("{} is headed {}", Printable(name), Quoted(heading)));
  }
  return findings;
}

}  // namespace

Result<Opening> OpenCsv(const std::string& path, Input* input, const Expectation& expected) {
  const arrow::Schema& schema = *expected.schema;
  const ReadOptions& options = *expected.options;
  ARROW_RETURN_NOT_OK(csv::CheckFlat(schema));
  arrow::FieldVector own;
  for (const int32_t column : expected.ColumnsNotInPath()) own.push_back(schema.field(column));
  // Only a header can show that the file has a column of its path.
  const arrow::Schema in_file(BindsByName(options) || own.empty() ? schema.fields() : own);
  ARROW_ASSIGN_OR_RAISE(const CsvHead head,
                        ReadCsvHead(path, input, in_file, *expected.names, options));
  ARROW_ASSIGN_OR_RAISE(CsvBinding bound, BindCsv(path, head, expected));
  Opening opening{.start = head.start,
                  .skipped = head.skipped,
                  .findings = DescribeHead(head, bound, schema, options),
                  .may_vary = std::vector<bool>(schema.num_fields()),
                  .comma_separated = head.dialect.separator == ",",
                  .may_end_in_total = true};
  for (const csv::Binding& binding : bound.layout.bindings) opening.may_vary[binding.column] = true;
  for (const int32_t column : expected.in_path) {
    if (!opening.may_vary[column]) opening.from_path.push_back(column);
  }
  opening.as_text = [layout = bound.layout](const arrow::Schema& /*text_schema*/,
                                            const std::vector<bool>& wanted) mutable {
    std::erase_if(layout.bindings,
                  [&](const csv::Binding& binding) { return !wanted[binding.column]; });
    layout.rescued.clear();
    return csv::MakeFormat(layout);
  };
  opening.typed = [layout = std::move(bound.layout)](std::vector<ValueParser> parsers) mutable {
    for (csv::Binding& binding : layout.bindings)
      binding.parser = std::move(parsers[binding.column]);
    return csv::MakeFormat(layout);
  };
  return opening;
}

}  // namespace ingate
