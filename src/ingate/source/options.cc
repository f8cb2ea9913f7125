#include "ingate/source/options.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/input.h"
#include "ingate/value/datetime.h"

namespace ingate::source {
namespace {

// In the order of SourceFormat.
constexpr auto kFormats =
    std::to_array<std::string_view>({"csv", "json", "text", "parquet", "orc", "avro"});

// Programs often give these to a reader, where Spark passes over them too.
constexpr auto kWithoutEffect = std::to_array<std::string_view>(
    {"compression", "codec", "quoteAll", "escapeQuotes", "ignoreNullFields", "extension",
     "ignoreExtension", "useUnsafeRow", "recordName", "recordNamespace",
     "maxMalformedLogPerPartition"});

// Each with the one value that asks for nothing, if it has any.
constexpr auto kUnsupported = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"avroSchema", ""},
    {"singleVariantColumn", ""},
    {"unionTypeSuffix", ""},
    {"recursiveFieldMaxDepth", "-1"},
    {"positionalFieldMatching", "false"},
    {"enableStableIdentifiersForUnionType", "false"},
    {"enableDateTimeParsingFallback", "false"},
    {"datetimeRebaseMode", "CORRECTED"},
    {"int96RebaseMode", "CORRECTED"},
});

Result<SourceFormat> FindFormat(std::string_view name) {
  std::string lower = AsciiLower(name);
  if (lower == "com.databricks.spark.csv") lower = "csv";
  if (lower == "com.databricks.spark.avro") lower = "avro";
  if (const auto* found = std::ranges::find(kFormats, lower); found != kFormats.end()) {
    return static_cast<SourceFormat>(found - kFormats.begin());
  }
  return UsageError(
      "DATA_SOURCE_NOT_FOUND",
      fmt::format("ingate reads csv, json, text, parquet, orc and avro, but not {}.{} Read other "
                  "sources with their own library, and give its Arrow table to createDataFrame.",
                  Quoted(name), DidYouMean(name, kFormats)));
}

// The options that are yet to be dealt with.
class Given {
 public:
  Given(OptionList options, const Settings& settings)
      : options_(std::move(options)), settings_(settings) {}

  bool Has(std::string_view name) const { return std::ranges::any_of(options_, Named(name)); }

  std::optional<std::string> Take(std::string_view name) {
    taken_.push_back(name);
    std::optional<std::string> value;
    for (const auto& option : options_) {
      if (Named(name)(option)) value = option.second;
    }
    std::erase_if(options_, Named(name));
    return value;
  }

  /// Without the option, the session's `setting` decides.
  Result<bool> TakeFlag(std::string_view name, std::string_view setting = "") {
    if (const std::optional<std::string> value = Take(name)) return ParseFlag(name, *value);
    return !setting.empty() && settings_.Flag(setting);
  }

  Result<std::string> TakeName(std::string_view name) {
    const std::optional<std::string> value = Take(name);
    if (value && value->empty()) return BadOption(name, *value, "cannot be empty.");
    return value.value_or("");
  }

  const OptionList& rest() const { return options_; }
  const std::vector<std::string_view>& taken() const { return taken_; }

 private:
  struct Named {
    std::string_view name;
    bool operator()(const OptionList::value_type& option) const {
      return AsciiEqualsIgnoreCase(option.first, name);
    }
  };

  OptionList options_;
  const Settings& settings_;
  std::vector<std::string_view> taken_;
};

Status DropIdleOptions(Given* given) {
  for (const std::string_view name : kWithoutEffect) given->Take(name);
  for (const auto& [name, idle] : kUnsupported) {
    const std::optional<std::string> value = given->Take(name);
    if (!value || AsciiEqualsIgnoreCase(*value, idle)) continue;
    return UsageError("UNSUPPORTED_OPTION",
                      fmt::format("The option {}={} is not supported.", name, Quoted(*value)));
  }
  // As in Spark, a name wins over its alias.
  if (given->Has("sep")) given->Take("delimiter");
  if (given->Has("encoding")) given->Take("charset");
  return Status::OK();
}

Result<std::optional<int64_t>> ParseMoment(std::string_view name,
                                           const std::optional<std::string>& text,
                                           const TimeZone& zone) {
  if (!text) return std::nullopt;
  int64_t micros = 0;
  if (TimestampParser(std::nullopt, zone).Parse(*text, &micros) == Fit::kFits) return micros;
  return BadOption(name, *text, "is not a time such as 2025-03-01T13:00:00.");
}

Status TakeOwnOptions(const Settings& settings, Given* given, Options* options) {
  if (auto path = given->Take("path")) options->paths.push_back(*std::move(path));
  options->has_mode = given->Has("mode");
  options->corrupt_column = given->Take("columnNameOfCorruptRecord")
                                .value_or(settings.Text("spark.sql.columnNameOfCorruptRecord"));
  ARROW_ASSIGN_OR_RAISE(options->bad_records_path, given->TakeName("badRecordsPath"));
  ARROW_ASSIGN_OR_RAISE(options->rescued_column, given->TakeName("rescuedDataColumn"));
  ARROW_ASSIGN_OR_RAISE(options->whole_text, given->TakeFlag("wholetext"));
  const bool is_orc = options->format == SourceFormat::kOrc;
  ARROW_ASSIGN_OR_RAISE(options->merge_schema,
                        given->TakeFlag("mergeSchema", is_orc ? "spark.sql.orc.mergeSchema"
                                                              : "spark.sql.parquet.mergeSchema"));
  ARROW_ASSIGN_OR_RAISE(
      options->ignore_missing_files,
      given->TakeFlag("ignoreMissingFiles", "spark.sql.files.ignoreMissingFiles"));
  ARROW_ASSIGN_OR_RAISE(
      options->prune_columns,
      given->TakeFlag("columnPruning", "spark.sql.csv.parser.columnPruning.enabled"));
  // A record must be in the bad records or not, whichever action comes first.
  options->prune_columns &= options->bad_records_path.empty();
  return Status::OK();
}

// Spark has conditions of its own for some wrong values.
Status WithSparksCondition(const Status& status) {
  const std::string& text = status.message();
  if (text.ends_with("is not one ASCII character.")) {
    return status.WithMessage("[OPTION_VALUE_EXCEEDS_ONE_CHARACTER] ", text);
  }
  const bool of_line_ends = text.starts_with("[INVALID_OPTION_VALUE] lineSep");
  return of_line_ends ? status.WithMessage("[INVALID_LINE_SEPARATOR] ", text) : status;
}

Status SetEscapeEscape(const std::string& value, csv::Dialect* dialect) {
  constexpr std::string_view kName = "charToEscapeQuoteEscaping";
  if (value.size() > 1) return BadOption(kName, value, "is not one ASCII character.");
  if (value.empty() || value[0] == dialect->escape) return Status::OK();
  if (dialect->IsQuote(dialect->escape) || dialect->IsQuote(value[0])) {
    return BadOption(kName, value, "and the option escape must both differ from the quote.");
  }
  dialect->escape_escape = value[0];
  return Status::OK();
}

Status ApplyDefaults(const Settings& settings, const Given& given, Options* options) {
  ReadOptions& read = options->read;
  if (!given.Has("timeZone")) read.time_zone = settings.time_zone;
  read.header = read.header.value_or(false);
  read.trim_leading = read.trim_leading.value_or(false);
  read.trim_trailing = read.trim_trailing.value_or(false);
  // Who asks for Spark's escape gets Spark's reading of a doubled quote.
  if (read.escape == '\\' && read.stray_quote == StrayQuote::kRejectLine) {
    read.stray_quote = StrayQuote::kStopAtDelimiter;
  }
  if (options->is_columnar()) read.encoding.clear();
  if (!read.encoding.empty() && !CheckEncoding(read.encoding).ok()) {
    return UsageError("INVALID_PARAMETER_VALUE.CHARSET",
                      fmt::format("There is no encoding {}. Give a name that iconv -l lists, such "
                                  "as UTF-8 or windows-1252.",
                                  Quoted(read.encoding)));
  }
  if (options->format == SourceFormat::kCsv) {
    ARROW_ASSIGN_OR_RAISE(options->dialect, csv::MakeDialect(read));
    options->dialect.closes_at_last_quote = options->dialect.trims_controls = true;
    return Status::OK();
  }
  if (read.skip_rows == 0) return Status::OK();
  return UsageError("UNSUPPORTED_OPTION", "The option skipRows is for CSV only.");
}

}  // namespace

std::optional<int> Options::FindColumn(const arrow::FieldVector& fields,
                                       std::string_view name) const {
  for (int column = 0; column < std::ssize(fields); ++column) {
    const std::string& own = fields[column]->name();
    if (case_sensitive ? own == name : FoldCase(own) == FoldCase(name)) return column;
  }
  return std::nullopt;
}

std::string_view FormatName(SourceFormat format) {
  return kFormats.at(static_cast<size_t>(format));
}

Result<Options> ParseOptions(const ReadSpec& spec, const Settings& settings) {
  Options options{.paths = spec.paths,
                  .case_sensitive = settings.case_sensitive,
                  .timestamp_ntz = settings.timestamp_ntz};
  ARROW_ASSIGN_OR_RAISE(
      options.format,
      FindFormat(spec.format.empty() ? settings.Text("spark.sql.sources.default") : spec.format));
  options.infer_partition_types =
      settings.Flag("spark.sql.sources.partitionColumnTypeInference.enabled");

  Given given(spec.options, settings);
  const bool asks_for_pruning = given.Has("columnPruning");
  ARROW_RETURN_NOT_OK(DropIdleOptions(&given));
  ARROW_RETURN_NOT_OK(TakeOwnOptions(settings, &given, &options));
  const std::optional<std::string> after = given.Take("modifiedAfter");
  const std::optional<std::string> before = given.Take("modifiedBefore");
  ARROW_ASSIGN_OR_RAISE(const bool ignore_corrupt,
                        given.TakeFlag("ignoreCorruptFiles", "spark.sql.files.ignoreCorruptFiles"));
  const std::string escape_escape = given.Take("charToEscapeQuoteEscaping").value_or("");
  ARROW_RETURN_NOT_OK(
      WithSparksCondition(ParseReadOptions(given.rest(), given.taken()).Value(&options.read)));
  options.read.ignore_corrupt_files = ignore_corrupt;
  ARROW_RETURN_NOT_OK(ApplyDefaults(settings, given, &options));
  ARROW_RETURN_NOT_OK(WithSparksCondition(SetEscapeEscape(escape_escape, &options.dialect)));
  const TimeZone& zone = options.read.time_zone;
  ARROW_ASSIGN_OR_RAISE(options.modified_after, ParseMoment("modifiedAfter", after, zone));
  ARROW_ASSIGN_OR_RAISE(options.modified_before, ParseMoment("modifiedBefore", before, zone));
  options.prune_fields =
      options.prune_columns && (asks_for_pruning || options.read.multi_line != true);

  infer::Settings& inference = options.inference;
  ARROW_ASSIGN_OR_RAISE(inference, infer::ParseSettings(given.rest(), /*spark=*/true));
  inference.read = options.read;
  // As in Spark, dateFormat has a say only where dates are inferred.
  if (!inference.prefer_date || options.format == SourceFormat::kJson) {
    inference.read.date_format.reset();
  }
  inference.corrupt_column = options.corrupt_column;
  inference.infer_schema &= given.Has("inferSchema");
  // The files are read whole either way, and a sample could only miss a type.
  inference.sampling_ratio = 1;
  return options;
}

}  // namespace ingate::source
