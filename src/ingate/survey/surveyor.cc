#include "ingate/survey/surveyor.h"

#include <algorithm>
#include <array>
#include <utility>

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/schema/nesting.h"
#include "ingate/schema/nodes.h"

namespace ingate {
namespace {

constexpr int64_t kFirstSampleBytes = 8 << 10;
constexpr int64_t kLargestSampleBytes = 256 << 10;
constexpr int64_t kFewestSampledRecords = 64;

// The same nesting, with STRING for every value.
std::shared_ptr<arrow::Field> AsText(const std::shared_ptr<arrow::Field>& field) {
  if (!arrow::is_nested(field->type()->id())) return field->WithType(arrow::utf8());
  arrow::FieldVector children = ChildrenOf(*field->type());
  std::ranges::transform(children, children.begin(), AsText);
  return field->WithType(WithChildren(field->type(), children));
}

// Says how a node is spelled, where that is not the default way.
void DescribeSpelling(const std::string& name, int node, FileSurvey* survey) {
  constexpr std::array<std::string_view, 4> kNumberShapes = {"1234.5", "1,234.5", "1234,5",
                                                             "1.234,5"};
  const Question question = survey->election.questions[node];
  const Reading reading = survey->readings[node];
  const auto say = [&](std::string_view what) {
    survey->findings.decisions.push_back(fmt::format("{} has {}", Printable(name), what));
  };
  const auto any_vote = [&](ReadingSet among, ReadingSet fitting) {
    return std::ranges::any_of(survey->sample.Of(node),
                               [&](const auto& votes) { return (votes.first & among) == fitting; });
  };
  if (any_vote(kSpaced, kSpaced)) say("spaces or apostrophes between thousands");
  const bool has_thousands =
      question != Question::kDate && reading % 2 == 1 &&
      any_vote(SetOf(reading) | SetOf(reading - 1) | kNoInteger, SetOf(reading));
  if (has_thousands) say(fmt::format("thousands marks, as in {}", kNumberShapes[reading]));
  if (reading == 0 || (question == Question::kInteger && !has_thousands)) return;
  survey->findings.spellings[name] =
      question == Question::kDate ? survey->spellings[node].pattern_text : kNumberShapes[reading];
  if (question == Question::kDate) {
    say(fmt::format("dates written {}", Readings::Describe(reading).date_pattern));
  } else if (question == Question::kFraction && reading >= kComma) {
    say("decimal commas");
  }
}

void AddNewNames(const std::vector<std::string>& names, std::vector<std::string>* listed) {
  constexpr size_t kMostListed = 200;
  for (const std::string& name : names) {
    if (listed->size() == kMostListed) break;
    if (std::ranges::find(*listed, name) == listed->end()) listed->push_back(name);
  }
}

Result<Opening> OpenAs(SourceFormat format, const std::string& path,
                       const std::shared_ptr<Input>& input, const Expectation& expected) {
  if (const auto stored = ColumnarFormatOf(format)) {
    return OpenColumnar(*stored, path, input, expected);
  }
  if (format == SourceFormat::kText) return OpenLines(path, input.get(), expected);
  return (format == SourceFormat::kJson ? OpenJson : OpenCsv)(path, input.get(), expected);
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
  AddNewNames(later.unknown_keys, &unknown_keys);
  AddNewNames(later.conflicts, &conflicts);
}

void Surveyor::AddDrift(const Returns& returns, Findings* findings) const {
  std::ranges::copy(returns.unknown_keys, std::back_inserter(findings->unknown_columns));
  findings->conflicting_columns = returns.conflicts;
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
  if (file.folders.empty()) return survey;
  ARROW_RETURN_NOT_OK(survey.path_columns.Settle(*expected_.schema, expected_.options->time_zone,
                                                 opening.from_path,
                                                 &survey.findings.unknown_columns));
  survey.source.path_columns = std::make_shared<hive::PathColumns>(survey.path_columns);
  return survey;
}

Result<Opening> Surveyor::Open(const SourceFile& file, FileSurvey* survey) const {
  std::shared_ptr<Input> input = pipe_;
  if (!input) {
    ARROW_ASSIGN_OR_RAISE(input, Input::Open(file, expected_.options->encoding, stop_));
    if (file.read_once) input = pipe_ = std::make_shared<RewindableInput>(std::move(input));
  }
  ARROW_ASSIGN_OR_RAISE(const SourceFormat format, format_ ? *format_ : FormatOfText(input.get()));
  ARROW_ASSIGN_OR_RAISE(survey->path_columns, hive::PathColumns::Find(file, *expected_.names));
  Expectation expected = expected_;
  expected.in_path = survey->path_columns.columns();
  ARROW_ASSIGN_OR_RAISE(Opening opening, OpenAs(format, file.path, input, expected));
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
  if (more) source.format = opening.as_text(*text_schema_, wanted);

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
  std::vector<ValueParser> parsers;
  for (int node = 0; node < nodes_->num_fields(); ++node) {
    const arrow::Field& field = *nodes_->field(node);
    const Reading reading = survey->readings[node];
    const Spelling& spelling =
        survey->spellings.emplace_back(readings_.SpellingOf(*field.type(), reading));
    parsers.push_back(MakeValueParser(*field.type(), spelling));
    DescribeSpelling(field.name(), node, survey);
  }
  if (opening.self_cutting) {
    survey->source.blocks = opening.self_cutting(std::move(parsers));
  } else {
    survey->source.format = opening.typed(std::move(parsers));
  }
}

Returns Surveyor::Count(const FileSurvey& survey, const ParsedBlock& block) const {
  Returns returns{.unknown_keys = block.unknown_keys,
                  .keys_seen = block.keys_seen,
                  .conflicts = block.conflicts};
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
