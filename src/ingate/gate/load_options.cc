#include "ingate/gate/load_options.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

constexpr int kMostThreads = 1024;

template <auto kMember>
Status SetText(std::string_view name, const std::string& value, LoadOptions* options) {
  if (value.empty()) return BadOption(name, value, "cannot be empty.");
  options->*kMember = value;
  return Status::OK();
}

template <auto kMember>
Status SetBudget(std::string_view name, const std::string& value, LoadOptions* options) {
  ARROW_ASSIGN_OR_RAISE(options->*kMember, Budget::Parse(name, value));
  return Status::OK();
}

template <auto kMember>
Status SetOnKnown(std::string_view name, const std::string& value, LoadOptions* options) {
  ARROW_ASSIGN_OR_RAISE(options->*kMember,
                        ParseEnum<OnKnown>(name, value, {"refuse", "append", "skip"}));
  return Status::OK();
}

template <auto kMember, int kMost>
Status SetCount(std::string_view name, const std::string& value, LoadOptions* options) {
  ARROW_ASSIGN_OR_RAISE(options->*kMember, ParseCount(name, value, 1, kMost));
  return Status::OK();
}

Status SetPartitionBy(std::string_view /*name*/, const std::string& value, LoadOptions* options) {
  options->partition_by = SplitAtCommas(value);
  return Status::OK();
}

Status SetTableFormat(std::string_view name, const std::string& value, LoadOptions* /*options*/) {
  if (AsciiEqualsIgnoreCase(value, "parquet")) return Status::OK();
  return BadOption(name, value, "is not supported: tables are Parquet folders.");
}

Status SetWriteMode(std::string_view name, const std::string& value, LoadOptions* options) {
  ARROW_ASSIGN_OR_RAISE(options->write_mode,
                        ParseEnum<WriteMode>(name, value, {"append", "overwrite"}));
  return Status::OK();
}

constexpr auto kSettings = std::to_array<LoadSetting>({
    {"schema", "DDL|@FILE", "The columns, in Spark DDL or schema JSON",
     SetText<&LoadOptions::schema>},
    {"to", "DEST", "The table's folder", SetText<&LoadOptions::to>},
    {"quarantine", "DIR", "Where bad records go (default: DEST_quarantine)",
     SetText<&LoadOptions::quarantine>},
    {"format", "FORMAT", "csv, json, text, parquet, orc or avro (default: by extension)",
     SetText<&LoadOptions::format>},
    {"partition_by", "COL,...", "Columns that become Hive folders", SetPartitionBy},
    {"table_format", "parquet", "The table's format", SetTableFormat},
    {"write_mode", "append|overwrite", "Add to the table (default) or replace it", SetWriteMode},
    {"warn_above", "N%|N", "Raise the alert above this many bad records (default: 1%)",
     SetBudget<&LoadOptions::warn_above>},
    {"fail_above", "N%|N", "Refuse the delivery above this many (default: 50%)",
     SetBudget<&LoadOptions::fail_above>},
    {"on_change", "refuse|append|skip", "For a loaded path with new content (default: refuse)",
     SetOnKnown<&LoadOptions::on_change>},
    {"on_duplicate", "refuse|append|skip", "For loaded records under a new path (default: refuse)",
     SetOnKnown<&LoadOptions::on_duplicate>},
    {"max_partitions", "N", "The most partitions that one run may write (default: 10000)",
     SetCount<&LoadOptions::max_partitions, 100'000'000>},
    {"threads", "N", "How many cores to use (default: all)",
     SetCount<&LoadOptions::threads, kMostThreads>},
});

}  // namespace

std::span<const LoadSetting> LoadSettings() { return kSettings; }

Status SetLoadOption(std::string_view name, const std::string& value, LoadOptions* options) {
  const auto* setting = std::ranges::find(kSettings, name, &LoadSetting::name);
  if (setting != kSettings.end()) return setting->set(name, value, options);
  std::vector<std::string_view> names = {"source", "columns", "options"};
  for (const LoadSetting& known : kSettings) names.push_back(known.name);
  return UsageError("UNKNOWN_SETTING", fmt::format("There is no setting {}.{}", Quoted(name),
                                                   DidYouMean(name, names)));
}

}  // namespace ingate
