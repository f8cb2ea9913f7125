#include "ingate/survey/surveyor.h"

#include <algorithm>
#include <array>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/schema/nodes.h"

namespace ingate {
namespace {

constexpr int64_t kFirstSampleBytes = 8 << 10;
constexpr int64_t kLargestSampleBytes = 256 << 10;
constexpr int64_t kFewestSampledRecords = 64;

// The same nesting, with STRING for every value.
std::shared_ptr<arrow::Field> AsText(const std::shared_ptr<arrow::Field>& field) {
  const arrow::DataType& type = *field->type();
  arrow::FieldVector children = type.fields();
  std::ranges::transform(children, children.begin(), AsText);
  if (type.id() == arrow::Type::STRUCT) return field->WithType(arrow::struct_(children));
  if (type.id() == arrow::Type::LIST) return field->WithType(arrow::list(children[0]));
  if (type.id() == arrow::Type::MAP)
    return field->WithType(std::make_shared<arrow::MapType>(children[0]));
  return field->WithType(arrow::utf8());
}

}  // namespace

void Returns::Add(const Returns& later, int64_t first_line) {
  misfits.Add(later.misfits, first_line);
  accepted.resize(later.accepted.size());
  std::ranges::transform(accepted, later.accepted, accepted.begin(), std::plus());
  keys_seen.resize(std::max(keys_seen.size(), later.keys_seen.size()));
  for (size_t node = 0; node < later.keys_seen.size(); ++node) {
    if (later.keys_seen[node]) keys_seen[node] = true;
  }
  constexpr size_t kMostListed = 200;
  for (const std::string& key : later.unknown_keys) {
    if (unknown_keys.size() == kMostListed) break;
    if (std::ranges::find(unknown_keys, key) == unknown_keys.end()) unknown_keys.push_back(key);
  }
}

void Surveyor::AddDrift(const Returns& returns, Findings* findings) const {
  std::ranges::copy(returns.unknown_keys, std::back_inserter(findings->unknown_columns));
  if (std::ranges::none_of(returns.keys_seen, std::identity())) return;
  const std::vector<SchemaNode> nodes = NodesOf(*expected_.schema);
  for (size_t node = 0; node < nodes.size(); ++node) {
    // A field is missed only where its struct has come with a value.
    const int32_t parent = nodes[node].parent;
    const bool expected =
        parent == SchemaNode::kNoParent ||
        (nodes[parent].field->type()->id() == arrow::Type::STRUCT && returns.accepted[parent] > 0);
    if (expected && !returns.keys_seen[node]) findings->absent_columns.push_back(nodes[node].path);
  }
}

Surveyor::Surveyor(const Expectation& expected, std::optional<SourceFormat> format, StopToken stop)
    : expected_(expected),
      format_(format),
      stop_(stop),
      readings_(*expected.options),
      nodes_(NodeSchema(*expected.schema)) {
  arrow::FieldVector fields = expected.schema->fields();
  std::ranges::transform(fields, fields.begin(), AsText);
  text_schema_ = arrow::schema(std::move(fields));
}

Result<FileSurvey> Surveyor::Survey(const SourceFile& file,
                                    const std::optional<Recount>& recount) const {
  FileSurvey survey;
  ARROW_ASSIGN_OR_RAISE(const Opening opening, Open(file, &survey));
  if (recount) {
    survey.readings = recount->readings;
    survey.sample = recount->votes;
  } else {
    // A pipe is read ahead, into its spool, until each column has shown its hand.
    ARROW_RETURN_NOT_OK(
        Vote(opening, file.read_once ? Depth::kUntilShown : Depth::kAsNeeded, &survey));
  }
  Settle(opening, &survey);
  return survey;
}

Result<Opening> Surveyor::Open(const SourceFile& file, FileSurvey* survey) const {
  std::shared_ptr<Input> input = pipe_;
  if (!input) {
    ARROW_ASSIGN_OR_RAISE(input, Input::Open(file, expected_.options->encoding, stop_));
    if (file.read_once) input = pipe_ = std::make_shared<RewindableInput>(std::move(input));
  }
  ARROW_ASSIGN_OR_RAISE(const SourceFormat format, format_ ? *format_ : FormatOfText(input.get()));
  ARROW_ASSIGN_OR_RAISE(Opening opening, (format == SourceFormat::kJson ? OpenJson : OpenCsv)(
                                             file.path, input.get(), expected_));
  survey->source = {.path = file.path, .input = std::move(input), .start = opening.start};
  survey->findings = std::move(opening.findings);
  survey->skipped = opening.skipped;
  survey->may_end_in_total = opening.may_end_in_total;
  survey->election = {.path = file.path,
                      .schema = nodes_.get(),
                      .readings = &readings_,
                      .comma_separated = opening.comma_separated};
  for (int node = 0; node < nodes_->num_fields(); ++node) {
    survey->election.questions.push_back(opening.may_vary[node]
                                             ? readings_.QuestionFor(*nodes_->field(node)->type())
                                             : Question::kNone);
  }
  return opening;
}

Status Surveyor::Vote(const Opening& opening, Depth depth, FileSurvey* survey) const {
  std::vector<bool> wanted;
  wanted.reserve(survey->election.questions.size());
  for (const Question question : survey->election.questions)
    wanted.push_back(question != Question::kNone);
  bool more = std::ranges::any_of(wanted, std::identity());
  TextSource source = survey->source;
  source.format = opening.as_text(*text_schema_, wanted);

  BlockReader reader(*text_schema_, stop_);
  Cursor cursor{source.start};
  Verdict verdict = Decide(survey->election, survey->sample);
  int64_t records = 0;
  for (int64_t size = kFirstSampleBytes; more; size = std::min(2 * size, kLargestSampleBytes)) {
    ARROW_RETURN_NOT_OK(reader.ParseNext(source, &cursor, cursor.place.offset + size));
    const ParsedBlock& block = reader.block();
    for (int32_t column = 0; column < nodes_->num_fields(); ++column) {
      const arrow::DataType& type = *nodes_->field(column)->type();
      const ColumnBuilder& values = block.columns[column];
      for (size_t row = 0; wanted[column] && row < values.size(); ++row) {
        survey->sample.Add(column, readings_.Fitting(type, values.TextAt(row)), values.TextAt(row),
                           cursor.place.line + block.rows[block.RowOf(column, row)].line);
      }
    }
    cursor.place = {cursor.place.offset + block.consumed, cursor.place.line + block.lines};
    records += block.records;
    if (depth == Depth::kWholeFile && !pipe_) {
      ARROW_RETURN_NOT_OK(source.input->Release(cursor.place.offset));
    }
    verdict = Decide(survey->election, survey->sample);
    more = block.consumed > 0 && !block.problem &&
           (depth == Depth::kWholeFile || records < kFewestSampledRecords || verdict.needs_more ||
            (depth == Depth::kUntilShown && verdict.has_blanks));
  }
  survey->readings = std::move(verdict.readings);
  return verdict.refusal;
}

void Surveyor::Settle(const Opening& opening, FileSurvey* survey) const {
  constexpr std::array<std::string_view, 4> kNumberShapes = {"1234.5", "1,234.5", "1234,5",
                                                             "1.234,5"};
  std::vector<ValueParser> parsers;
  for (int node = 0; node < nodes_->num_fields(); ++node) {
    const arrow::Field& field = *nodes_->field(node);
    const Reading reading = survey->readings[node];
    const Spelling& spelling =
        survey->spellings.emplace_back(readings_.SpellingOf(*field.type(), reading));
    parsers.push_back(MakeValueParser(*field.type(), spelling));

    const Question question = survey->election.questions[node];
    Findings& findings = survey->findings;
    if (std::ranges::any_of(survey->sample.Of(node),
                            [](const auto& votes) { return (votes.first & kSpaced) != 0; })) {
      findings.decisions.push_back(Printable(field.name()) +
                                   " has spaces or apostrophes between thousands");
    }
    const bool has_thousands = question != Question::kDate && reading % 2 == 1 &&
                               std::ranges::any_of(survey->sample.Of(node), [&](const auto& votes) {
                                 return (votes.first & (SetOf(reading) | SetOf(reading - 1) |
                                                        kNoInteger)) == SetOf(reading);
                               });
    if (has_thousands) {
      findings.decisions.push_back(fmt::format("{} has thousands marks, as in {}",
                                               Printable(field.name()), kNumberShapes[reading]));
    }
    if (reading == 0 || (question == Question::kInteger && !has_thousands)) continue;
    findings.spellings[field.name()] =
        question == Question::kDate ? spelling.pattern_text : kNumberShapes[reading];
    if (question == Question::kDate) {
      findings.decisions.push_back(fmt::format("{} has dates written {}", Printable(field.name()),
                                               Readings::Describe(reading).date_pattern));
    } else if (question == Question::kFraction && reading >= kComma) {
      findings.decisions.push_back(Printable(field.name()) + " has decimal commas");
    }
  }
  survey->source.format = opening.typed(std::move(parsers));
}

Returns Surveyor::Count(const FileSurvey& survey, const ParsedBlock& block) const {
  Returns returns{.unknown_keys = block.unknown_keys, .keys_seen = block.keys_seen};
  returns.accepted.reserve(block.columns.size());
  for (const ColumnBuilder& column : block.columns) {
    returns.accepted.push_back(std::ssize(column) - std::ssize(column.nulls()));
  }
  for (const Fault& fault : block.faults) {
    if (fault.cause < Cause::kSpelling || fault.cause > Cause::kScale ||
        survey.election.questions[fault.column] == Question::kNone) {
      continue;
    }
    const std::string_view value = block.ValueOf(fault);
    returns.misfits.Add(fault.column,
                        readings_.Fitting(*nodes_->field(fault.column)->type(), value), value,
                        fault.record.line);
  }
  return returns;
}

Result<std::optional<Recount>> Surveyor::Reconsider(const SourceFile& file,
                                                    const FileSurvey& survey,
                                                    const Returns& returns, bool complete) const {
  if (returns.misfits.empty()) return std::nullopt;
  const Election& election = survey.election;
  Ballot estimate = survey.sample.Extrapolate(survey.readings, returns.accepted);
  estimate.Add(returns.misfits, 0);
  const Verdict likely = Decide(election, estimate);
  const auto overturned = estimate.TellsApart(survey.readings, likely.readings, election.questions);
  if (file.read_once && !pipe_->can_rewind()) {
    ARROW_RETURN_NOT_OK(likely.refusal);
    if (!overturned) return std::nullopt;
    const arrow::Field& field = *nodes_->field(*overturned);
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
  ARROW_ASSIGN_OR_RAISE(const Opening opening, Open(file, &whole));
  ARROW_RETURN_NOT_OK(Vote(opening, Depth::kWholeFile, &whole));
  if (!whole.sample.TellsApart(survey.readings, whole.readings, election.questions)) {
    return std::nullopt;
  }
  return Recount{std::move(whole.readings), std::move(whole.sample)};
}

}  // namespace ingate
