#include "ingate/source/reading.h"

#include <utility>

#include <arrow/type.h>

#include "ingate/csv/format.h"
#include "ingate/json/layout.h"
#include "ingate/source/csv_file.h"
#include "ingate/source/text_file.h"

namespace ingate::source {
namespace {

// Whether a column that nobody wants still has a say in a record's verdict.
bool MustCheck(const arrow::Field& field, const Dataset& dataset, bool rescue) {
  const Options& options = dataset.options;
  if (options.format == SourceFormat::kText) return true;
  // JSON's keys are unknown unless they are read.
  if (options.format == SourceFormat::kJson) return rescue || !options.prune_columns;
  if (!options.bad_records_path.empty()) return true;
  if (options.prune_columns) return false;
  if (options.is_columnar()) return !dataset.inferred;
  return !field.nullable() || field.type()->id() != arrow::Type::STRING;
}

Result<OpenedFile> OpenCsv(const SourceFile& file, const Dataset& dataset,
                           const Projection& projection, StopToken stop) {
  const Options& options = dataset.options;
  ARROW_ASSIGN_OR_RAISE(const CsvFile csv, CsvFile::Open(file, options, stop));
  ARROW_ASSIGN_OR_RAISE(ColumnMatch match, csv.Match(dataset.data->fields(), dataset.inferred));
  csv::Layout layout = csv.Layout(match.columns.size());
  layout.check_fields =
      !options.prune_fields || projection.schema->num_fields() == dataset.data->num_fields();
  layout.partial_rows = dataset.mode == ReadMode::kPermissive;
  auto unknown = match.unknown.begin();
  for (size_t field = 0; field < match.columns.size(); ++field) {
    if (!match.columns[field]) {
      const std::string& name = *unknown++;
      if (projection.rescue) layout.rescued.push_back({field, name});
    } else if (const int place = projection.places[*match.columns[field]];
               place != Projection::kUnread) {
      layout.bindings.push_back({field, place, !projection.schema->field(place)->nullable(),
                                 projection.spellings.parsers[place]});
    }
  }
  OpenedFile opened{csv.source(), std::move(match.unknown), std::move(match.absent)};
  opened.source.format = csv::MakeFormat(std::move(layout));
  return opened;
}

json::Layout JsonLayout(const Options& options, const Projection& projection) {
  json::Layout layout =
      json::SparkLayout(*projection.schema, projection.spellings.parsers, options.read);
  layout.rescue = projection.rescue;
  for (size_t node = 0; node < layout.nodes.size(); ++node) {
    const int32_t parent = layout.nodes[node].parent;
    layout.unwanted.push_back(parent == SchemaNode::kNoParent ? !projection.wanted[node]
                                                              : layout.unwanted[parent]);
  }
  return layout;
}

}  // namespace

Projection Projection::Of(const Dataset& dataset, const std::vector<bool>& wanted) {
  std::vector<bool> wanted_data(dataset.data->num_fields());
  bool rescue = false;
  for (size_t column = 0; column < wanted.size(); ++column) {
    const Origin origin = dataset.origins[column];
    if (wanted[column] && origin.kind == Origin::Kind::kData) wanted_data[origin.index] = true;
    rescue |= wanted[column] && origin.kind == Origin::Kind::kRescued;
  }
  arrow::FieldVector fields;
  std::vector<int> places;
  std::vector<bool> built;
  for (size_t column = 0; const auto& field : dataset.data->fields()) {
    const bool is_wanted = wanted_data[column++];
    const bool is_read = is_wanted || MustCheck(*field, dataset, rescue);
    places.push_back(is_read ? static_cast<int>(fields.size()) : kUnread);
    if (!is_read) continue;
    fields.push_back(field);
    built.push_back(is_wanted);
  }
  const auto schema = arrow::schema(std::move(fields));
  return {schema, std::move(places), std::move(built), rescue,
          GivenSpellings::Of(*schema, dataset.options.read)};
}

Result<OpenedFile> OpenText(const SourceFile& file, const Dataset& dataset,
                            const Projection& projection, StopToken stop) {
  const Options& options = dataset.options;
  if (options.format == SourceFormat::kCsv) return OpenCsv(file, dataset, projection, stop);
  const auto format = [&](const json::Syntax& syntax) {
    json::Layout layout = JsonLayout(options, projection);
    layout.syntax = syntax;
    return json::MakeFormat(std::move(layout));
  };
  ARROW_ASSIGN_OR_RAISE(TextSource source, options.format == SourceFormat::kJson
                                               ? OpenJsonFile(file, options, stop, format)
                                               : OpenTextFile(file, options, stop));
  return OpenedFile{std::move(source)};
}

}  // namespace ingate::source
