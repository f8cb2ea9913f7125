#include "ingate/infer/census.h"

#include <algorithm>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/parallel.h"
#include "ingate/base/text.h"
#include "ingate/infer/counting.h"
#include "ingate/infer/value_counter.h"
#include "ingate/record/column_match.h"
#include "ingate/record/utf8.h"
#include "ingate/scan/scan.h"
#include "ingate/schema/schema.h"
#include "ingate/survey/json_head.h"
#include "ingate/survey/source_format.h"

namespace ingate::infer {
namespace {

void NameFields(FileLayout* file) {
  const CsvHead& head = *file->csv;
  file->names = head.header;
  file->names.resize(head.fields - head.trailing_fields);
  file->repeats_name = MakeNamesUnique(/*case_sensitive=*/false, &file->names);
}

struct CountedBlock : BlockOutput {
  BlockCounts counts;
  std::map<std::string, Sighting> bad;
};

class Counter : public ScanClient {
 public:
  Counter(const std::vector<SourceFile>& files, std::optional<SourceFormat> format,
          const Settings& settings, const CensusPlan& plan, StopToken stop, Census* census)
      : files_(files),
        format_(format),
        settings_(settings),
        plan_(plan),
        stop_(stop),
        counting_(settings, plan.values),
        census_(census) {
    census->files.resize(files.size());
  }

  Result<TextSource> Open(size_t file) override {
    FileLayout& layout = census_->files[file];
    ARROW_RETURN_NOT_OK(layout.failure);
    TextSource source{.path = layout.path = files_[file].path};
    if (plan_.open) return plan_.open(files_[file], &counting_, &layout);
    ARROW_ASSIGN_OR_RAISE(source.input, Input::Open(files_[file], settings_.read.encoding, stop_));
    Input* input = source.input.get();
    if (plan_.preview) ARROW_RETURN_NOT_OK(plan_.preview(input));
    ARROW_ASSIGN_OR_RAISE(const SourceFormat format, format_ ? *format_ : FormatOfText(input));
    if (format == SourceFormat::kJson) {
      ARROW_ASSIGN_OR_RAISE(const JsonHead head, ReadJsonHead(source.path, input, settings_.read));
      layout.json = head.syntax.framing;
      source.start = head.start;
      source.format = MakeCountingFormat(head.syntax, &counting_);
      return source;
    }
    if (format != SourceFormat::kCsv) {
      return UsageError("UNSUPPORTED_FORMAT", Printable(source.path) + " is neither CSV nor JSON.");
    }
    ARROW_ASSIGN_OR_RAISE(layout.csv, GuessCsvHead(source.path, input, settings_.read));
    const CsvHead& head = *layout.csv;
    if (plan_.values && !std::ranges::all_of(head.header, IsUtf8)) {
      return Refusal("INVALID_HEADER",
                     fmt::format("{}:{}: the header is not valid in the file's encoding. Set the "
                                 "option encoding, such as windows-1252.",
                                 Printable(source.path), head.header_line));
    }
    NameFields(&layout);
    source.start = head.start;
    source.format =
        MakeCountingFormat(csv::Layout{.dialect = head.dialect,
                                       .fields = head.fields,
                                       .trailing_fields = head.trailing_fields,
                                       .header = head.header,
                                       .empty_value = settings_.read.empty_value,
                                       .max_record_bytes = settings_.read.max_record_bytes},
                           &counting_);
    return source;
  }

  Result<std::unique_ptr<BlockOutput>> Convert(size_t /*file*/, const ParsedBlock& block) override {
    auto counted = std::make_unique<CountedBlock>();
    counted->counts = counting_.Collect(&block);
    ForEachBadRecord(block.faults, [&](std::span<const Fault> faults) {
      const Fault& fault = faults[0];
      const Spot spot{fault.record.begin, fault.record.line};
      Note(block.TextOf(fault.record), spot, &counted->bad[std::string(ReasonName(fault.cause))]);
      if (fault.cause != Cause::kFieldCount) return;
      counted->counts.widths[fault.found] += {1, 0, spot.offset, spot.line};
    });
    return counted;
  }

  Status Take(size_t file, BlockOutput* output, Place place) override {
    auto* block = static_cast<CountedBlock*>(output);
    BlockCounts& counts = block->counts;
    last_counted_ = file;
    const auto locate = [&](auto* sightings) {
      for (auto& [key, seen] : *sightings) {
        seen.file = file;
        seen.offset += place.offset;
        seen.line += place.line;
      }
    };
    locate(&block->bad);
    locate(&counts.widths);
    for (const auto& [reason, seen] : block->bad) census_->bad[reason] += seen;
    for (const auto& [width, seen] : counts.widths) census_->widths[width] += seen;
    census_->sampled += counts.sampled;

    fields_.resize(std::max(fields_.size(), counts.columns.size()));
    for (size_t field = 0; field < counts.columns.size(); ++field) {
      locate(&counts.columns[field].classes);
      fields_[field].Add(std::move(counts.columns[field]), settings_.most_keys());
    }
    counts.record.ForEach([&](Profile* profile) {
      locate(&profile->classes);
      ++paths_at_most_;
    });
    for (auto& [name, field] : counts.record.fields) {
      AddTo(&record_.fields[name], std::move(field), settings_.most_keys());
    }
    return HasRoom() ? Status::OK() : FailureOf(TooManyKeys(), files_[file].path, place.line);
  }

  Status Close(size_t file, Result<FileTotals> totals) override {
    if (!totals.ok() && plan_.on_failure) {
      ARROW_RETURN_NOT_OK(plan_.on_failure(files_[file], totals.status()));
      totals = FileTotals();
    }
    if (!totals.ok()) return SetAsideOrFail(file, totals.status());
    const FileLayout& layout = census_->files[file];
    census_->records += totals->records;
    census_->skipped += totals->skipped;
    census_->is_json |= layout.json.has_value();
    if (layout.csv) {
      census_->skipped += layout.csv->skipped;
      if (plan_.values) AddColumns(layout);
    }
    if (!census_->is_json || census_->columns.empty()) return Status::OK();
    return Refusal("MIXED_FORMATS",
                   fmt::format("With {}, the files are both CSV and JSON. Name only one kind.",
                               Printable(layout.path)));
  }

  Status Work() override { return Status::OK(); }

  /// Whether the counts hold part of a file that was set aside later.
  bool must_repeat() const { return must_repeat_; }

  void Finish() {
    for (auto& [name, profile] : record_.fields) {
      census_->columns.push_back({.name = name, .profile = std::move(profile)});
    }
  }

 private:
  Status SetAsideOrFail(size_t file, const Status& failure) {
    const bool may_ignore = settings_.read.ignore_corrupt_files && plan_.values;
    if (!may_ignore || KindOf(failure) != ErrorKind::kUnreadable) return failure;
    census_->files[file] = {.path = files_[file].path, .failure = failure};
    must_repeat_ |= last_counted_ == file;
    fields_.clear();
    return Status::OK();
  }

  bool HasRoom() {
    if (paths_at_most_ > kMostPaths) {
      paths_at_most_ = 0;
      record_.ForEach([&](Profile* /*profile*/) { ++paths_at_most_; });
    }
    return paths_at_most_ <= kMostPaths && std::cmp_less_equal(record_.fields.size(), kMaxColumns);
  }

  // A later file's fields join the columns that the gate would bind them to.
  void AddColumns(const FileLayout& layout) {
    std::vector<Column>& columns = census_->columns;
    arrow::FieldVector earlier;
    for (const Column& column : columns)
      earlier.push_back(arrow::field(column.name, arrow::utf8()));
    const ColumnNames names(earlier);
    const std::vector<std::string>& header = layout.csv->header;
    fields_.resize(layout.names.size());
    for (size_t field = 0; field < fields_.size(); ++field) {
      auto profile = std::make_unique<Profile>(std::move(fields_[field]));
      if (const std::optional<int32_t> known = names.Find(layout.names[field])) {
        AddTo(&columns[*known].profile, std::move(profile), settings_.most_keys());
      } else {
        const bool unnamed = field < header.size() && header[field].empty();
        columns.push_back({layout.names[field], unnamed, std::move(profile)});
      }
    }
    fields_.clear();
  }

  const std::vector<SourceFile>& files_;
  const std::optional<SourceFormat> format_;
  const Settings& settings_;
  const CensusPlan& plan_;
  const StopToken stop_;
  Counting counting_;
  Census* census_;
  /// Of the CSV file whose turn it is.
  std::vector<Profile> fields_;
  Profile record_;
  size_t paths_at_most_ = 0;
  std::optional<size_t> last_counted_;
  bool must_repeat_ = false;
};

}  // namespace

std::vector<std::string> FileLayout::Describe() const {
  if (json) {
    return {*json == json::Framing::kLines   ? "JSON with one record on each line"
            : *json == json::Framing::kArray ? "JSON whose records are the elements of an array"
                                             : "JSON whose records span lines"};
  }
  if (!csv) return {};
  std::vector<std::string> points = {"CSV with the separator " + Quoted(csv->dialect.separator)};
  for (const TitleLine& title : csv->titles) {
    points.push_back(fmt::format("line {} is a title: {}", title.line, Quoted(title.text)));
  }
  points.push_back(csv->header.empty() ? "there is no header"
                                       : fmt::format("line {} is the header", csv->header_line));
  if (repeats_name) points.emplace_back("the header has a name twice, so columns go by position");
  if (csv->trailing_fields > 0) points.emplace_back("each record ends in a separator");
  return points;
}

Sighting Census::AllBad() const {
  Sighting all;
  for (const auto& [reason, seen] : bad) all += seen;
  return all;
}

std::string Census::PlaceOf(const Sighting& sighting) const {
  const std::string line = fmt::format("line {}", sighting.line);
  return files.size() == 1 ? line : line + " of " + Printable(files[sighting.file].path);
}

Result<std::vector<SourceFile>> ListFiles(const InferOptions& options, const Settings& settings) {
  if (options.sources.empty()) {
    return UsageError("SOURCE_REQUIRED",
                      "Name a file, a folder or a glob, or - for standard input.");
  }
  return ListSources(options.sources, {.recursive = settings.read.recursive_file_lookup,
                                       .name_filter = settings.read.path_glob_filter});
}

Status TakeCensus(const std::vector<SourceFile>& files, const InferOptions& options,
                  const Settings& settings, const CensusPlan& plan, Census* census) {
  std::optional<SourceFormat> format;
  if (options.format.empty()) {
    ARROW_ASSIGN_OR_RAISE(format, FormatOfFiles(files));
  } else {
    ARROW_ASSIGN_OR_RAISE(format, ParseSourceFormat(options.format));
  }
  const StopToken stop = plan.stop.value_or(StopToken(options.stop));
  Counter counter(files, format, settings, plan, stop, census);
  ARROW_RETURN_NOT_OK(Scan(files.size(), arrow::Schema(arrow::FieldVector()),
                           {.threads = std::max(1, options.threads.value_or(AvailableCores())),
                            .block_bytes = options.block_bytes,
                            .stop = stop,
                            .digests = false},
                           &counter));
  if (counter.must_repeat()) {
    Census again;
    for (const FileLayout& file : census->files) again.files.push_back({.failure = file.failure});
    *census = std::move(again);
    return TakeCensus(files, options, settings, plan, census);
  }
  counter.Finish();
  return Status::OK();
}

}  // namespace ingate::infer
