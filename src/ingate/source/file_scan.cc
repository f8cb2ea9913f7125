#include "ingate/source/file_scan.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/types.h"
#include "ingate/record/column_match.h"
#include "ingate/record/modes.h"
#include "ingate/scan/scan.h"
#include "ingate/schema/nodes.h"
#include "ingate/source/columnar_file.h"
#include "ingate/source/files.h"
#include "ingate/source/filters.h"
#include "ingate/source/reading.h"
#include "ingate/source/voids.h"

namespace ingate::source {
namespace {

using Kind = Origin::Kind;

struct Output : BlockOutput {
  /// A failure waits here, as the block may rest on a wrong guess.
  Result<BatchSink::Turn> turn = BatchSink::Turn();
  int64_t records = 0;
  int64_t rejected = 0;
  /// Those that will be written or reported.
  std::vector<BadRecord> bad;
  std::vector<std::string> unknown_keys;
};

// Each is set before the file's first block is parsed.
struct FileState {
  Column metadata;
  std::vector<std::string> unknown;
  std::vector<std::string> absent;
  /// Null once the file is closed.
  std::shared_ptr<Input> input;
};

// The option with which the record might have been good.
std::string_view LikelyRemedy(const Options& options, const BadRecord& bad, int64_t line) {
  if (options.is_columnar()) return "";
  if (bad.cause == Cause::kTooLarge) return "To read it, raise maxRecordBytes. ";
  if (bad.cause == Cause::kEncoding) return "If the file has another encoding, set encoding. ";
  if (bad.cause == Cause::kSyntax && line == 1) {
    return options.read.multi_line == true ? "If each line is a record, leave out multiLine. "
                                           : "If the records span lines, set multiLine=true. ";
  }
  const bool is_csv = options.format == SourceFormat::kCsv;
  if (is_csv && line == 1 && bad.cause == Cause::kFieldCount) {
    return "If the file has another separator, set sep. ";
  }
  if (bad.cause != Cause::kSpelling) return "";
  if (is_csv && line == 1) return "If that is a header, set header=true. ";
  if (Trim(bad.value) != bad.value && is_csv) {
    return "To trim fields, set ignoreLeadingWhiteSpace and ignoreTrailingWhiteSpace. ";
  }
  return bad.is_time ? "For another spelling, set dateFormat or timestampFormat. " : "";
}

// A filter for "the corrupt column IS NULL" would drop the malformed rows, so they are not built.
ReadMode ModeFor(const Dataset& dataset, const Request& request) {
  const auto wants_only_good_rows = [&](const expr::Bound& filter) {
    return filter.function == "isnull" && filter.args[0].column &&
           dataset.origins[*filter.args[0].column].kind == Kind::kCorrupt;
  };
  const bool drops = dataset.mode == ReadMode::kPermissive &&
                     std::ranges::any_of(request.filters, wants_only_good_rows);
  return drops ? ReadMode::kDropMalformed : dataset.mode;
}

class FileScan final : public ScanClient {
 public:
  FileScan(const Dataset& dataset, const Request& request, const Runtime& runtime, Memory* memory,
           BatchSink* sink)
      : dataset_(dataset),
        options_(dataset.options),
        request_(request),
        runtime_(runtime),
        memory_(*memory),
        sink_(*sink),
        mode_(ModeFor(dataset, request)),
        filters_(dataset, request),
        projection_(Projection::Of(dataset, request.wanted)),
        nodes_(NodesOf(*projection_.schema)),
        files_(filters_.Files()),
        states_(files_.size()) {}

  Status Run(ScanCounts* counts) {
    Status status =
        Scan(files_.size(), *projection_.schema,
             {.threads = runtime_.threads, .stop = runtime_.stop, .digests = false}, this);
    *counts = counts_;
    counts->bytes += bytes_in_file_;
    counts->skipped_row_groups = skipped_row_groups_;
    if (!memory_.bad_records) return status;
    Status synced = memory_.bad_records->Sync();
    return synced.ok() ? status : synced;
  }

  Result<TextSource> Open(size_t file) override {
    const SourceFile& source = FileAt(file);
    if (memory_.bad_records) memory_.bad_records->Open(source.path);
    ARROW_ASSIGN_OR_RAISE(OpenedFile opened,
                          options_.is_columnar()
                              ? OpenColumnarFile(source, dataset_, projection_, filters_, runtime_,
                                                 &skipped_row_groups_)
                              : OpenText(source, dataset_, projection_, runtime_.stop));
    ARROW_ASSIGN_OR_RAISE(Column metadata, request_.wanted.back() ? MetadataOf(source) : Column());
    states_[file] = {std::move(metadata), std::move(opened.unknown), std::move(opened.absent),
                     opened.source.input};
    return std::move(opened.source);
  }

  Result<std::unique_ptr<BlockOutput>> Convert(size_t file, const ParsedBlock& block) override {
    auto output = std::make_unique<Output>();
    output->records = block.records;
    // Without all of the schema's keys, some of them would be taken for unknown.
    if (!dataset_.inferred && !options_.prune_columns) output->unknown_keys = block.unknown_keys;
    const bool stops = dataset_.mode == ReadMode::kFailFast;
    ForEachBadRecord(block.faults, [&](std::span<const Fault> faults) {
      if (stops && output->rejected > 0) return;
      ++output->rejected;
      if (stops || memory_.bad_records) output->bad.push_back(Describe(block, faults));
    });
    if (Result<Batch> batch = Build(file, block); !batch.ok()) {
      output->turn = batch.status();
    } else if (batch->rows > 0) {
      output->turn = sink_.Prepare(*std::move(batch));
    }
    return output;
  }

  Status Take(size_t file, BlockOutput* output, Place place) override {
    auto& block = static_cast<Output&>(*output);
    FileState& state = states_[file];
    const std::string& path = FileAt(file).path;
    if (!std::exchange(in_file_, true)) ++counts_.files;
    counts_.records += block.records;
    counts_.rejected += block.rejected;
    bytes_in_file_ = state.input->StoredOffset(place.offset);
    std::ranges::move(block.unknown_keys, std::back_inserter(state.unknown));
    WarnOfColumns(path, &state);

    // The rows go on only once the bad records are safe.
    if (memory_.bad_records) {
      own_failure_ = memory_.bad_records->Add(path, bad_in_file_, place.line, block.bad);
      bad_in_file_ += std::ssize(block.bad);
    }
    if (own_failure_.ok()) own_failure_ = block.turn.status();
    if (own_failure_.ok() && *block.turn) own_failure_ = (*block.turn)();
    ARROW_RETURN_NOT_OK(own_failure_);
    if (dataset_.mode != ReadMode::kFailFast || block.bad.empty()) return Status::OK();
    const BadRecord& bad = block.bad[0];
    const bool is_empty_string = bad.cause == Cause::kJsonKind && bad.value.empty();
    return MalformedRecord(
        bad.cause,
        fmt::format("{}{}:{}: {}. {}", is_empty_string ? "[EMPTY_JSON_FIELD_VALUE] " : "",
                    Printable(path), place.line + bad.line, bad.message,
                    NextStep(bad, place.line + bad.line)));
  }

  Status Close(size_t file, Result<FileTotals> totals) override {
    ARROW_RETURN_NOT_OK(own_failure_);
    if (!totals.ok())
      ARROW_RETURN_NOT_OK(SkipOrFail(FileAt(file), totals.status(), options_, runtime_));
    if (!std::exchange(in_file_, false)) ++counts_.files;
    counts_.bytes += FileAt(file).size;
    bytes_in_file_ = bad_in_file_ = 0;
    states_[file].input.reset();
    return Status::OK();
  }

  Status Work() override { return sink_.Work(); }

 private:
  const SourceFile& FileAt(size_t file) const { return dataset_.files[files_[file]]; }

  BadRecord Describe(const ParsedBlock& block, std::span<const Fault> faults) const {
    const Fault& first = faults[0];
    BadRecord record{.line = first.record.line,
                     .cause = first.cause,
                     .message = DescribeFaults(projection_.spellings.messages, block, faults),
                     .text = AsUtf8(block.TextOf(first.record))};
    if (first.column != Fault::kNoColumn) {
      record.column = first.path_size > 0 ? block.PathOf(first) : nodes_[first.column].path;
      record.value = block.ValueOf(first);
      record.is_time = expr::IsDatetime(*nodes_[first.column].field->type());
    }
    return record;
  }

  Result<Batch> Build(size_t file, const ParsedBlock& block) const {
    const ModeRows rows(block, mode_);
    Batch batch{block.arrays.empty() ? rows.size() : block.records};
    if (batch.rows == 0) return batch;
    batch.columns.resize(request_.wanted.size());
    for (size_t column = 0; column < batch.columns.size(); ++column) {
      if (!request_.wanted[column]) continue;
      ARROW_ASSIGN_OR_RAISE(batch.columns[column], BuildColumn(file, block, rows, column));
    }
    return batch;
  }

  Result<Column> BuildColumn(size_t file, const ParsedBlock& block, const ModeRows& rows,
                             size_t column) const {
    const auto [kind, index] = dataset_.origins[column];
    if (kind == Kind::kMetadata) return states_[file].metadata;
    if (kind == Kind::kPartition) return (*dataset_.partition_values[files_[file]])[index];
    if (kind == Kind::kCorrupt) return rows.CorruptRecords();
    const auto& type = dataset_.schema->field(static_cast<int>(column))->type();
    if (kind == Kind::kRescued) return rows.Values(block.rescued, type);
    const int place = projection_.places[index];
    if (!block.arrays.empty() && !block.arrays[place]) return NullColumn(type);
    ARROW_ASSIGN_OR_RAISE(
        Column values, block.arrays.empty() ? rows.Values(block.columns[place],
                                                          HasVoid(*type) ? WithoutVoid(type) : type)
                                            : Column{block.arrays[place]});
    values.data = RestoreVoid(values.data, type);
    if (values.data) return values;
    return Refusal(
        "FAILED_READ_FILE.NO_HINT",
        fmt::format("{}: {} has a value where the schema has VOID. Give it another type.",
                    Printable(FileAt(file).path), Quoted(dataset_.data->field(index)->name())));
  }

  std::string NextStep(const BadRecord& bad, int64_t line) const {
    const std::string step(LikelyRemedy(options_, bad, line));
    if (options_.has_mode) return step + "Under mode=PERMISSIVE or DROPMALFORMED, reading goes on.";
    const std::string corrupt = fmt::format(" add the corrupt column {} STRING to the schema,",
                                            Printable(options_.corrupt_column));
    return fmt::format(
        "{}Say what becomes of malformed records: set mode (PERMISSIVE or "
        "DROPMALFORMED),{} or set badRecordsPath.",
        step, options_.is_columnar() ? "" : corrupt);
  }

  void WarnOfColumns(const std::string& path, FileState* state) const {
    if (!options_.rescued_column.empty()) state->unknown.clear();
    std::erase_if(state->unknown, [&](const std::string& name) {
      return options_.FindColumn(dataset_.partition->fields(), name).has_value();
    });
    if (const std::string names = FirstMention(&state->unknown); !names.empty()) {
      runtime_.warn(fmt::format(
          "{} has columns that the schema lacks, which are left out: {}. To keep them, set {}.",
          Printable(path), names, dataset_.inferred ? "mergeSchema=true" : "rescuedDataColumn"));
    }
    if (const std::string names = FirstMention(&state->absent); !names.empty()) {
      runtime_.warn(fmt::format("{} lacks columns of the schema, which are null: {}.",
                                Printable(path), names));
    }
  }

  // Lists those of the names that no warning has had, and takes them all.
  std::string FirstMention(std::vector<std::string>* names) const {
    constexpr size_t kMostNamed = 200;
    std::vector<std::string> fresh = std::exchange(*names, {});
    if (fresh.empty() || !runtime_.warn) return "";
    const std::scoped_lock lock(memory_.mutex);
    if (memory_.named.size() >= kMostNamed) return "";
    std::erase_if(fresh,
                  [&](const std::string& name) { return !memory_.named.insert(name).second; });
    return fresh.empty() ? "" : ListedNames(std::move(fresh));
  }

  const Dataset& dataset_;
  const Options& options_;
  const Request& request_;
  const Runtime& runtime_;
  Memory& memory_;
  BatchSink& sink_;
  const ReadMode mode_;
  const Filters filters_;
  const Projection projection_;
  const std::vector<SchemaNode> nodes_;
  /// Numbers among the dataset's.
  const std::vector<size_t> files_;
  std::vector<FileState> states_;
  std::atomic<int64_t> skipped_row_groups_ = 0;

  // For the thread whose turn it is.
  ScanCounts counts_;
  bool in_file_ = false;
  int64_t bytes_in_file_ = 0;
  int64_t bad_in_file_ = 0;
  /// One that is not the file's fault, such as the sink's.
  Status own_failure_;
};

}  // namespace

Status ScanFiles(const Dataset& dataset, const Request& request, const Runtime& runtime,
                 Memory* memory, BatchSink* sink, ScanCounts* counts) {
  return FileScan(dataset, request, runtime, memory, sink).Run(counts);
}

}  // namespace ingate::source
