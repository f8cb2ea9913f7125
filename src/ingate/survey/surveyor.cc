#include "ingate/survey/surveyor.h"

#include <algorithm>
#include <array>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/csv/format.h"
#include "ingate/survey/csv_binding.h"
#include "ingate/survey/csv_head.h"

namespace ingate {
namespace {

constexpr int64_t kFirstSampleBytes = 8 << 10;
constexpr int64_t kLargestSampleBytes = 256 << 10;
constexpr int64_t kFewestSampledRecords = 64;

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

void Returns::Add(const Returns& later, int64_t first_line) {
  misfits.Add(later.misfits, first_line);
  accepted.resize(later.accepted.size());
  std::ranges::transform(accepted, later.accepted, accepted.begin(), std::plus());
}

Surveyor::Surveyor(const arrow::Schema& schema, const ColumnNames& names,
                   const ReadOptions& options, StopToken stop)
    : schema_(schema), names_(names), options_(options), stop_(stop), readings_(options) {
  arrow::FieldVector fields;
  for (const auto& field : schema.fields()) fields.push_back(field->WithType(arrow::utf8()));
  text_schema_ = arrow::schema(std::move(fields));
}

Result<FileSurvey> Surveyor::Survey(const SourceFile& file,
                                    const std::optional<std::vector<Reading>>& readings) const {
  FileSurvey survey;
  ARROW_ASSIGN_OR_RAISE(csv::Layout layout, Open(file, &survey));
  if (readings) {
    survey.readings = *readings;
  } else {
    // What cannot be read again is read ahead, into its spool, until each column has shown its
    // hand.
    ARROW_RETURN_NOT_OK(
        Vote(layout, file.read_once ? Depth::kUntilShown : Depth::kAsNeeded, &survey));
  }
  Settle(std::move(layout), &survey);
  return survey;
}

Result<csv::Layout> Surveyor::Open(const SourceFile& file, FileSurvey* survey) const {
  std::shared_ptr<Input> input = pipe_;
  if (!input) {
    ARROW_ASSIGN_OR_RAISE(input, Input::Open(file, options_.encoding, stop_));
    if (file.read_once) input = pipe_ = std::make_shared<RewindableInput>(std::move(input));
  }
  ARROW_ASSIGN_OR_RAISE(const CsvHead head,
                        ReadCsvHead(file.path, input.get(), schema_, names_, options_));
  ARROW_ASSIGN_OR_RAISE(CsvBinding bound, BindCsv(file.path, head, schema_, names_, options_));
  survey->source = {.path = file.path, .input = std::move(input), .start = head.start};
  survey->findings = DescribeHead(head, bound, schema_, options_);
  survey->skipped = head.skipped;
  survey->election = {.path = file.path,
                      .schema = &schema_,
                      .questions = std::vector(schema_.num_fields(), Question::kNone),
                      .readings = &readings_,
                      .comma_separated = head.dialect.separator == ","};
  for (const csv::Binding& binding : bound.layout.bindings) {
    survey->election.questions[binding.column] =
        readings_.QuestionFor(*schema_.field(binding.column)->type());
  }
  return std::move(bound.layout);
}

Status Surveyor::Vote(csv::Layout layout, Depth depth, FileSurvey* survey) const {
  const std::vector<Question>& questions = survey->election.questions;
  std::erase_if(layout.bindings, [&](const csv::Binding& binding) {
    return questions[binding.column] == Question::kNone;
  });
  layout.rescued.clear();
  bool more = !layout.bindings.empty();
  TextSource source = survey->source;
  source.format = csv::MakeFormat(std::move(layout));

  BlockReader reader(*text_schema_, stop_);
  Cursor cursor{source.start};
  Verdict verdict = Decide(survey->election, survey->sample);
  int64_t records = 0;
  for (int64_t size = kFirstSampleBytes; more; size = std::min(2 * size, kLargestSampleBytes)) {
    ARROW_RETURN_NOT_OK(reader.ParseNext(source, &cursor, cursor.place.offset + size));
    const ParsedBlock& block = reader.block();
    for (int32_t column = 0; column < schema_.num_fields(); ++column) {
      const arrow::DataType& type = *schema_.field(column)->type();
      const ColumnBuilder& values = block.columns[column];
      for (size_t row = 0; row < values.size(); ++row) {
        survey->sample.Add(column, readings_.Fitting(type, values.TextAt(row)), values.TextAt(row),
                           cursor.place.line + block.rows[row].line);
      }
    }
    cursor.place = {cursor.place.offset + block.consumed, cursor.place.line + block.lines};
    records += block.records;
    if (depth == Depth::kWholeFile && !pipe_)
      ARROW_RETURN_NOT_OK(source.input->Release(cursor.place.offset));
    verdict = Decide(survey->election, survey->sample);
    more = block.consumed > 0 && !block.problem &&
           (depth == Depth::kWholeFile || records < kFewestSampledRecords || verdict.needs_more ||
            (depth == Depth::kUntilShown && verdict.has_blanks));
  }
  survey->readings = std::move(verdict.readings);
  return verdict.refusal;
}

void Surveyor::Settle(csv::Layout layout, FileSurvey* survey) const {
  constexpr std::array<std::string_view, 4> kNumberShapes = {"1234.5", "1,234.5", "1234,5",
                                                             "1.234,5"};
  survey->spellings.resize(schema_.num_fields());
  for (csv::Binding& binding : layout.bindings) {
    const arrow::Field& field = *schema_.field(binding.column);
    const Reading reading = survey->readings[binding.column];
    const Spelling& spelling = survey->spellings[binding.column] =
        readings_.SpellingOf(*field.type(), reading);
    binding.parser = MakeValueParser(*field.type(), spelling);

    const Question question = survey->election.questions[binding.column];
    Findings& findings = survey->findings;
    if (std::ranges::any_of(survey->sample.Of(binding.column),
                            [](const auto& votes) { return (votes.first & kSpaced) != 0; })) {
      findings.decisions.push_back(Printable(field.name()) +
                                   " has spaces or apostrophes between thousands");
    }
    if (reading == 0) continue;
    findings.spellings[field.name()] =
        question == Question::kDate ? spelling.pattern_text : kNumberShapes[reading];
    if (question == Question::kDate) {
      findings.decisions.push_back(fmt::format("{} has dates written {}", Printable(field.name()),
                                               Readings::Describe(reading).date_pattern));
    } else if (question == Question::kFraction && reading >= kComma) {
      findings.decisions.push_back(Printable(field.name()) + " has decimal commas");
    }
  }
  survey->source.format = csv::MakeFormat(std::move(layout));
}

Returns Surveyor::Count(const FileSurvey& survey, const ParsedBlock& block) const {
  Returns returns;
  returns.accepted.reserve(block.columns.size());
  for (const ColumnBuilder& column : block.columns) {
    returns.accepted.push_back(std::ssize(column) - std::ssize(column.nulls()));
  }
  for (const Fault& fault : block.faults) {
    if (fault.cause < Cause::kSpelling || fault.cause == Cause::kNull ||
        survey.election.questions[fault.column] == Question::kNone) {
      continue;
    }
    const std::string_view value = block.ValueOf(fault);
    returns.misfits.Add(fault.column,
                        readings_.Fitting(*schema_.field(fault.column)->type(), value), value,
                        fault.record.line);
  }
  return returns;
}

Result<std::optional<std::vector<Reading>>> Surveyor::Reconsider(const SourceFile& file,
                                                                 const FileSurvey& survey,
                                                                 const Returns& returns,
                                                                 bool complete) const {
  if (returns.misfits.empty()) return std::nullopt;
  const Election& election = survey.election;
  Ballot estimate = survey.sample.Extrapolate(survey.readings, returns.accepted);
  estimate.Add(returns.misfits, 0);
  const Verdict likely = Decide(election, estimate);
  const auto overturned = estimate.TellsApart(survey.readings, likely.readings, election.questions);
  if (file.read_once && !pipe_->can_rewind()) {
    ARROW_RETURN_NOT_OK(likely.refusal);
    if (!overturned) return std::nullopt;
    const arrow::Field& field = *schema_.field(*overturned);
    const bool is_date = election.questions[*overturned] == Question::kDate;
    return Refusal(
        "SPELLING_CHANGED",
        fmt::format("{}: most values of {} are written in another way than its first ones, "
                    "and the pipe cannot be read again. Set the option {}, or load from a file.",
                    Printable(file.path), Printable(field.name()),
                    is_date ? Readings::FormatOption(*field.type()) : "locale"));
  }
  if (complete && likely.refusal.ok() && !overturned) return std::nullopt;

  FileSurvey whole;
  ARROW_ASSIGN_OR_RAISE(csv::Layout layout, Open(file, &whole));
  ARROW_RETURN_NOT_OK(Vote(std::move(layout), Depth::kWholeFile, &whole));
  if (!whole.sample.TellsApart(survey.readings, whole.readings, election.questions)) {
    return std::nullopt;
  }
  return std::move(whole.readings);
}

}  // namespace ingate
