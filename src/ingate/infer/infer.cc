#include "ingate/infer/infer.h"

#include <algorithm>
#include <set>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/infer/census.h"
#include "ingate/infer/typing.h"
#include "ingate/schema/lineage.h"
#include "ingate/schema/schema.h"

namespace ingate {
namespace {

using infer::Census;
using infer::FileLayout;
using infer::Settings;

void SetOption(const std::string& name, std::string value, OptionList* options) {
  std::erase_if(*options, [&](const auto& old) { return AsciiEqualsIgnoreCase(old.first, name); });
  options->emplace_back(name, std::move(value));
}

// A load finds the separator and the titles by the header's names. Where names are of no use, the
// contract must say.
void SetLayoutOptions(const Census& census, const Settings& settings, OptionList* options) {
  const auto file = std::ranges::find_if(census.files, [](auto& f) { return !f.names.empty(); });
  if (file == census.files.end() || !file->csv) return;
  const CsvHead& head = *file->csv;
  if (head.header.empty()) SetOption("header", "false", options);
  if (file->repeats_name) SetOption("enforceSchema", "true", options);
  if (!head.header.empty() && !file->repeats_name && BindsByName(settings.read)) return;
  if (!settings.read.separator) SetOption("sep", head.dialect.separator, options);
  if (!head.titles.empty()) SetOption("skipRows", std::to_string(head.titles.back().line), options);
}

void AddNullWords(const std::vector<std::string>& words, const Settings& settings,
                  Inference* inference) {
  if (words.empty()) return;
  std::string list;
  for (const auto* some : {&settings.read.null_values, &words}) {
    for (const std::string& word : *some)
      AppendJsonString(word, &(list += list.empty() ? "[" : ", "));
  }
  SetOption("nullValues", list + ']', &inference->options);
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), Quoted);
  inference->remarks.push_back("taken for null, in every column: " + Listed(quoted, quoted.size()));
}

std::vector<std::string> DescribeFiles(const Census& census) {
  constexpr size_t kMostPoints = 20;
  std::vector<std::string> remarks = {fmt::format("{} in {}", Counted(census.records, "record"),
                                                  Counted(std::ssize(census.files), "file"))};
  if (census.sampled < census.records - census.AllBad().count) {
    remarks.push_back("the types rest on a sample of " + WithCommas(census.sampled));
  }
  for (const FileLayout& file : census.files) {
    if (!file.failure.ok()) remarks.push_back("set aside: " + Printable(file.failure.message()));
  }
  std::set<std::string> said;
  for (const FileLayout& file : census.files) {
    for (const std::string& point : file.Describe()) {
      if (said.size() == kMostPoints || !said.insert(point).second) continue;
      remarks.push_back(&file == census.files.data() ? point : Printable(file.path) + ": " + point);
    }
  }
  for (const auto& [reason, seen] : census.bad) {
    remarks.push_back(fmt::format("{} had no vote ({}), the first at {}{}",
                                  Counted(seen.count, "bad record"), reason, census.PlaceOf(seen),
                                  reason == "encoding" ? "; the option encoding may help" : ""));
  }
  if (2 * census.AllBad().count > census.records) {
    remarks.emplace_back("most records are bad, so a load is refused; ingate peek shows more");
  }
  return remarks;
}

// A contract cannot have a column that the gate adds. Returns a remark for each.
std::vector<std::string> AvoidLineage(const Census& census, const Settings& settings,
                                      std::vector<infer::TypedColumn>* columns) {
  const auto is_lineage = [](const infer::TypedColumn& column) {
    return std::ranges::count(kLineageNames, AsciiLower(column.field->name())) > 0;
  };
  const bool by_name =
      census.is_json ||
      (BindsByName(settings.read) && std::ranges::none_of(census.files, &FileLayout::repeats_name));
  std::vector<std::string> remarks;
  for (size_t place = 0; place < columns->size(); ++place) {
    infer::TypedColumn& column = (*columns)[place];
    if (!is_lineage(column)) continue;
    const std::string name = column.field->name();
    if (!by_name) column.field = column.field->WithName(name + std::to_string(place));
    remarks.push_back(fmt::format(
        "ingate adds a column {} itself, so the file's {}", name,
        by_name ? "goes to _rescued_data; to keep it, add a column with that name in its aliases"
                : "is called " + column.field->name()));
  }
  std::erase_if(*columns, is_lineage);
  return remarks;
}

}  // namespace

Result<Inference> RunInference(const InferOptions& options) {
  ARROW_ASSIGN_OR_RAISE(const auto settings, infer::ParseSettings(options.options, options.spark));
  ARROW_ASSIGN_OR_RAISE(const auto files, infer::ListFiles(options, settings));
  Census census;
  ARROW_RETURN_NOT_OK(TakeCensus(files, options, settings, {}, &census));
  infer::Typing typing = ChooseTypes(settings, &census);
  if (settings.spark && census.is_json) ARROW_RETURN_NOT_OK(ApplyMode(census, settings, &typing));
  std::vector<std::string> remarks = DescribeFiles(census);
  if (!settings.spark) {
    std::ranges::move(AvoidLineage(census, settings, &typing.columns), std::back_inserter(remarks));
  }
  if (typing.columns.empty()) {
    for (const FileLayout& file : census.files) ARROW_RETURN_NOT_OK(file.failure);
    return Refusal(
        "UNABLE_TO_INFER_SCHEMA",
        fmt::format("No column shows in {} with {}. Look at one with ingate peek.",
                    Counted(std::ssize(files), "file"), Counted(census.records, "record")));
  }

  Inference inference{.format = options.format,
                      .remarks = std::move(remarks),
                      .records = census.records,
                      .bad_records = census.AllBad().count};
  for (const auto& [name, value] : settings.read_options)
    SetOption(name, value, &inference.options);
  SetLayoutOptions(census, settings, &inference.options);
  AddNullWords(typing.null_words, settings, &inference);
  arrow::FieldVector fields;
  for (infer::TypedColumn& column : typing.columns) {
    fields.push_back(std::move(column.field));
    inference.column_remarks.push_back(std::move(column.remarks));
  }
  ARROW_ASSIGN_OR_RAISE(inference.schema, MakeSchema(std::move(fields)));
  return inference;
}

}  // namespace ingate
