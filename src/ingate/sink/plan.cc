#include "ingate/sink/plan.h"

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/files.h"

namespace ingate::sink {
namespace {

using Existing = PlainWrite::Existing;

constexpr auto kFormats = std::to_array<std::string_view>({"parquet", "csv", "json", "text"});
constexpr auto kSuffixes = std::to_array<std::string_view>({".parquet", ".csv", ".json", ".txt"});

constexpr auto kFileOptions =
    std::to_array<std::string_view>({"path", "compression", "codec", "partitionOverwriteMode",
                                     "maxRecordsPerFile", "maxPartitions", "mergeSchema"});

struct Codec {
  std::string_view name;
  arrow::Compression::type type;
  std::string_view suffix;
};

constexpr auto kParquetCodecs = std::to_array<Codec>({
    {"none", arrow::Compression::UNCOMPRESSED, ""},
    {"uncompressed", arrow::Compression::UNCOMPRESSED, ""},
    {"snappy", arrow::Compression::SNAPPY, ".snappy"},
    {"gzip", arrow::Compression::GZIP, ".gz"},
    {"zstd", arrow::Compression::ZSTD, ".zstd"},
});

constexpr auto kTextCodecs = std::to_array<Codec>({
    {"none", arrow::Compression::UNCOMPRESSED, ""},
    {"uncompressed", arrow::Compression::UNCOMPRESSED, ""},
    {"gzip", arrow::Compression::GZIP, ".gz"},
    {"org.apache.hadoop.io.compress.GzipCodec", arrow::Compression::GZIP, ".gz"},
    {"zstd", arrow::Compression::ZSTD, ".zst"},
    {"bzip2", arrow::Compression::BZ2, ".bz2"},
});

/// An option, or else the session's setting that stands in for it.
class Given {
 public:
  Given(const OptionList& options, const Settings& settings)
      : options_(options), settings_(settings) {}

  std::optional<std::string> Find(std::string_view option, std::string_view setting = "") const {
    for (const auto& [name, value] : std::views::reverse(options_)) {
      if (AsciiEqualsIgnoreCase(name, option)) return value;
    }
    const auto found = settings_.conf.find(setting);
    return found == settings_.conf.end() ? std::nullopt : std::optional(found->second);
  }

  Result<bool> Flag(std::string_view option, std::string_view setting = "") const {
    return ParseFlag(option, Find(option, setting).value_or("false"));
  }

 private:
  const OptionList& options_;
  const Settings& settings_;
};

Result<Format> FindFormat(const std::string& name) {
  const auto* found = std::ranges::find(kFormats, name.empty() ? "parquet" : AsciiLower(name));
  if (found != kFormats.end()) return static_cast<Format>(found - kFormats.begin());
  return UsageError("DATA_SOURCE_NOT_FOUND",
                    fmt::format("Cannot write the format {}. Use parquet, csv, json or text, or "
                                "hand toArrow() to another library.{}",
                                Quoted(name), DidYouMean(name, kFormats)));
}

Status PlanMode(const WriteSpec& spec, const Given& given, WritePlan* plan) {
  constexpr auto kModes = std::to_array<std::string_view>(
      {"append", "overwrite", "ignore", "error", "errorifexists", "default"});
  const std::string mode = spec.mode.empty() ? "error" : AsciiLower(spec.mode);
  if (std::ranges::count(kModes, mode) == 0) {
    return UsageError("INVALID_SAVE_MODE",
                      fmt::format("The mode {} is none of append, overwrite, ignore and error.{}",
                                  Quoted(spec.mode), DidYouMean(mode, kModes)));
  }
  ARROW_ASSIGN_OR_RAISE(
      const bool dynamic,
      ParseEnum<bool>(
          "partitionOverwriteMode",
          given.Find("partitionOverwriteMode", "spark.sql.sources.partitionOverwriteMode")
              .value_or("static"),
          {"static", "dynamic"}));
  plan->ignores_existing = mode == "ignore";
  if (mode == "append") plan->commit.existing = Existing::kKeep;
  if (mode == "overwrite") {
    plan->commit.existing = dynamic && !spec.partition_by.empty()
                                ? Existing::kReplaceWrittenPartitions
                                : Existing::kReplace;
  }
  return given.Flag("mergeSchema").Value(&plan->commit.merge_schema);
}

Status PlanCompression(const Given& given, WritePlan* plan) {
  const bool is_parquet = plan->format == Format::kParquet;
  const std::string name =
      given.Find("compression")
          .value_or(given.Find("codec", is_parquet ? "spark.sql.parquet.compression.codec" : "")
                        .value_or(is_parquet ? "snappy" : "none"));
  const auto codecs = is_parquet ? std::span<const Codec>(kParquetCodecs) : kTextCodecs;
  const auto codec = std::ranges::find_if(
      codecs, [&](const Codec& known) { return AsciiEqualsIgnoreCase(known.name, name); });
  if (codec == codecs.end()) {
    return UsageError(
        "CODEC_NOT_AVAILABLE",
        fmt::format("Cannot write {} with the compression {}. Use {}, gzip, zstd or "
                    "none.",
                    plan->commit.format, Quoted(name), is_parquet ? "snappy" : "bzip2"));
  }
  plan->codec = codec->type;
  const std::string_view suffix = kSuffixes[static_cast<size_t>(plan->format)];
  plan->commit.suffix =
      fmt::format("{}{}", is_parquet ? codec->suffix : suffix, is_parquet ? suffix : codec->suffix);
  return Status::OK();
}

Status PlanLimits(const Given& given, WritePlan* plan) {
  if (const auto text = given.Find("maxRecordsPerFile", "spark.sql.files.maxRecordsPerFile")) {
    ARROW_ASSIGN_OR_RAISE(const int64_t rows,
                          ParseCount("maxRecordsPerFile", *text, INT32_MIN, INT64_MAX));
    if (rows > 0) plan->max_rows_in_file = rows;
  }
  if (const auto text = given.Find("maxPartitions")) {
    ARROW_ASSIGN_OR_RAISE(plan->max_partitions, ParseCount("maxPartitions", *text, 1, INT32_MAX));
  }
  return Status::OK();
}

}  // namespace

Result<WritePlan> PlanWrite(const WriteSpec& spec, const arrow::Schema& schema,
                            const Settings& settings) {
  const Given given(spec.options, settings);
  WritePlan plan;
  ARROW_ASSIGN_OR_RAISE(plan.format, FindFormat(spec.format));
  plan.commit.format = kFormats[static_cast<size_t>(plan.format)];
  plan.path = LocalPath(spec.path.empty() ? given.Find("path").value_or("") : spec.path);
  ARROW_RETURN_NOT_OK(PlanMode(spec, given, &plan));
  ARROW_ASSIGN_OR_RAISE(plan.print,
                        ParsePrintOptions(spec.options, settings.time_zone, kFileOptions));
  if (const auto text = given.Find("ignoreNullFields", kIgnoreNullFieldsSetting)) {
    ARROW_ASSIGN_OR_RAISE(plan.print.ignore_null_fields, ParseFlag("ignoreNullFields", *text));
  }
  ARROW_RETURN_NOT_OK(PlanCompression(given, &plan));
  ARROW_RETURN_NOT_OK(PlanLimits(given, &plan));
  ARROW_RETURN_NOT_OK(PlanColumns(spec, schema, settings, &plan));
  return plan;
}

}  // namespace ingate::sink
