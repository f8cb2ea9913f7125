#include "ingate/expr/settings.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <vector>

#include <fmt/core.h>
#include <utf8proc.h>

#include "ingate/base/options.h"
#include "ingate/base/text.h"

namespace ingate {
namespace {

constexpr std::string_view kTimeZone = "spark.sql.session.timeZone";
constexpr std::string_view kFlag = "false,true";
constexpr std::string_view kCount = "a count";

struct Known {
  std::string_view key;
  std::string_view standard;
  /// The values that are honoured, or kCount. Empty: any.
  std::string_view values;
  /// Spark's other values.
  std::string_view unsupported;
  /// What to do in their place.
  std::string_view advice;
};

constexpr Known AlwaysOn(std::string_view key) { return {key, "true", "true", "false"}; }
constexpr Known AlwaysOff(std::string_view key) { return {key, "false", "false", "true"}; }
constexpr Known Calendar(std::string_view key) {
  return {key, "CORRECTED", "CORRECTED,EXCEPTION", "LEGACY"};
}

constexpr auto kKnown = std::to_array<Known>({
    {"spark.sql.ansi.enabled", "true", kFlag},
    {"spark.sql.caseSensitive", "false", kFlag},
    {"spark.sql.columnNameOfCorruptRecord", "_corrupt_record"},
    {"spark.sql.csv.parser.columnPruning.enabled", "false", kFlag},
    {"spark.sql.files.ignoreCorruptFiles", "false", kFlag},
    {"spark.sql.files.ignoreMissingFiles", "false", kFlag},
    {"spark.sql.files.maxRecordsPerFile", "0", kCount},
    {"spark.sql.jsonGenerator.ignoreNullFields", "true", kFlag},
    {"spark.sql.legacy.javaCharsets", "false", kFlag},
    {"spark.sql.legacy.sizeOfNull", "true", kFlag},
    {"spark.sql.mapKeyDedupPolicy", "EXCEPTION", "EXCEPTION,LAST_WIN"},
    {"spark.sql.orc.mergeSchema", "false", kFlag},
    {"spark.sql.parquet.compression.codec", "snappy",
     "none,uncompressed,snappy,gzip,brotli,lz4,lz4_raw,zstd", "lzo"},
    {"spark.sql.parquet.mergeSchema", "false", kFlag},
    {"spark.sql.shuffle.partitions", "200", kCount},
    {"spark.sql.sources.default", "parquet"},
    {"spark.sql.sources.partitionColumnTypeInference.enabled", "true", kFlag},
    {"spark.sql.sources.partitionOverwriteMode", "STATIC", "STATIC,DYNAMIC"},
    {"spark.sql.timestampType", "TIMESTAMP_LTZ", "TIMESTAMP_LTZ,TIMESTAMP_NTZ"},

    {"spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS", "TIMESTAMP_MICROS,INT96",
     "TIMESTAMP_MILLIS"},
    {"spark.sql.binaryOutputStyle", "HEX_DISCRETE", "HEX_DISCRETE", "UTF8,BASIC,BASE64,HEX"},
    {"spark.sql.legacy.timeParserPolicy", "CORRECTED", "CORRECTED,EXCEPTION", "LEGACY",
     " Leave it out, and have each pattern match its whole text: M/d/yyyy reads 1/5/2024 and "
     "01/05/2024, and brackets mark an optional part, as in HH:mm:ss[.SSS]."},
    Calendar("spark.sql.avro.datetimeRebaseModeInRead"),
    Calendar("spark.sql.parquet.datetimeRebaseModeInRead"),
    Calendar("spark.sql.parquet.datetimeRebaseModeInWrite"),
    Calendar("spark.sql.parquet.int96RebaseModeInRead"),
    Calendar("spark.sql.parquet.int96RebaseModeInWrite"),
    AlwaysOff("spark.sql.ansi.doubleQuotedIdentifiers"),
    AlwaysOff("spark.sql.function.concatBinaryAsString"),
    AlwaysOff("spark.sql.function.eltOutputAsString"),
    AlwaysOff("spark.sql.parquet.binaryAsString"),
    AlwaysOff("spark.sql.parquet.int96TimestampConversion"),
    AlwaysOff("spark.sql.parquet.writeLegacyFormat"),
    AlwaysOff("spark.sql.parser.escapedStringLiterals"),
    AlwaysOff("spark.sql.parser.quotedRegexColumnNames"),
    AlwaysOn("spark.sql.decimalOperations.allowPrecisionLoss"),
    AlwaysOn("spark.sql.json.enablePartialResults"),
    AlwaysOn("spark.sql.legacy.literal.pickMinimumPrecision"),
    AlwaysOn("spark.sql.parquet.inferTimestampNTZ.enabled"),
    AlwaysOn("spark.sql.parquet.int96AsTimestamp"),
    AlwaysOn("spark.sql.retainGroupColumns"),
});

std::optional<std::string> FindAmong(std::string_view values, std::string_view value) {
  for (const std::string& choice : SplitAtCommas(values)) {
    if (AsciiEqualsIgnoreCase(choice, Trim(value))) return choice;
  }
  return std::nullopt;
}

// Gives the value in its usual letter case.
Result<std::string> Check(const Known& known, const std::string& value) {
  if (known.values.empty()) return value;
  if (known.values == kCount) {
    if (ParseCount(known.key, Trim(value), 0, INT64_MAX).ok()) return std::string(Trim(value));
  } else if (const std::optional<std::string> choice = FindAmong(known.values, value)) {
    return *choice;
  }
  const bool is_sparks = !value.empty() && FindAmong(known.unsupported, value);
  return UsageError(
      is_sparks ? "UNSUPPORTED_FEATURE.SETTING" : "INVALID_CONF_VALUE",
      fmt::format("{} {} is not {}. It takes: {}.{}", Printable(known.key), Quoted(value),
                  is_sparks ? "supported" : "valid", Listed(SplitAtCommas(known.values)),
                  is_sparks ? known.advice : ""));
}

// As Java finds it: by TZ, else by the system's files.
std::string FindMachineZone() {
  std::string id;
  if (const char* variable = std::getenv("TZ")) {  // NOLINT(concurrency-mt-unsafe): only read.
    id = variable + (*variable == ':' ? 1 : 0);
  } else {
    std::error_code error;
    id = std::filesystem::read_symlink("/etc/localtime", error);
    if (error) std::getline(std::ifstream("/etc/timezone"), id);
  }
  constexpr std::string_view kFolder = "zoneinfo/";
  if (const size_t at = id.find(kFolder); at != std::string::npos) id.erase(0, at + kFolder.size());
  return TimeZone::Find(id).ok() ? id : "UTC";
}

// Takes the first character, and gives what its letter cases share.
int32_t TakeFolded(std::string_view* text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text->data());
  int32_t character = 0;
  const auto size = utf8proc_iterate(bytes, std::ssize(*text), &character);
  text->remove_prefix(std::max<ptrdiff_t>(size, 1));
  return size > 0 ? utf8proc_tolower(utf8proc_toupper(character)) : -bytes[0];
}

}  // namespace

const std::string& Settings::Text(std::string_view key) const {
  static const Conf kDefaults = ParseSettings({}).ValueOrDie().conf;
  const auto found = conf.find(key);
  return found != conf.end() ? found->second : kDefaults.at(std::string(key));
}

bool Settings::Flag(std::string_view key) const { return Text(key) == "true"; }

bool Settings::SameName(std::string_view a, std::string_view b) const {
  if (case_sensitive) return a == b;
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c | 0x20 : c; };
  while (!a.empty() && !b.empty()) {
    if (((a[0] | b[0]) & 0x80) != 0) {
      if (TakeFolded(&a) != TakeFolded(&b)) return false;
      continue;
    }
    if (lower(a[0]) != lower(b[0])) return false;
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  return a.empty() && b.empty();
}

Result<Settings> ParseSettings(const Conf& conf) {
  Settings settings;
  for (const Known& known : kKnown) settings.conf.emplace(known.key, known.standard);
  for (const auto& [key, value] : conf) {
    const auto* known = std::ranges::find(kKnown, key, &Known::key);
    std::string& kept = settings.conf[key];
    if (known != kKnown.end()) {
      ARROW_ASSIGN_OR_RAISE(kept, Check(*known, value));
    } else if (key.starts_with("spark.sql.legacy.") && !FindAmong("CORRECTED,EXCEPTION", value)) {
      ARROW_ASSIGN_OR_RAISE(kept, Check({key, "false", "false", "true,LEGACY"}, value));
    } else {
      kept = value;
    }
  }
  if (!conf.contains(kTimeZone)) settings.conf.emplace(kTimeZone, FindMachineZone());
  const auto value = [&](std::string_view key) { return settings.conf.find(key)->second; };
  ARROW_ASSIGN_OR_RAISE(settings.time_zone, TimeZone::Find(value(kTimeZone)));
  settings.ansi = value("spark.sql.ansi.enabled") == "true";
  settings.case_sensitive = value("spark.sql.caseSensitive") == "true";
  settings.timestamp_ntz = value("spark.sql.timestampType") == "TIMESTAMP_NTZ";
  return settings;
}

}  // namespace ingate
