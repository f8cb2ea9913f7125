#include "ingate/table/plain.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/files.h"
#include "ingate/io/partition_path.h"
#include "ingate/table/layout.h"
#include "ingate/table/shape.h"

namespace ingate {
namespace {

using Existing = PlainWrite::Existing;

constexpr std::string_view kPart = "part-";

Status PathTaken(const std::string& path) {
  return UsageError("PATH_ALREADY_EXISTS",
                    fmt::format("{} already exists. Use mode(\"overwrite\") to replace it, or "
                                "mode(\"append\") to add to it.",
                                Printable(path)));
}

/// Empty for a name that tells none.
std::string_view FormatOfName(std::string_view name) {
  static constexpr auto kFormats =
      std::to_array<std::pair<std::string_view, std::string_view>>({{".parquet", "parquet"},
                                                                    {".csv", "csv"},
                                                                    {".tsv", "csv"},
                                                                    {".json", "json"},
                                                                    {".jsonl", "json"},
                                                                    {".ndjson", "json"},
                                                                    {".orc", "orc"},
                                                                    {".avro", "avro"}});
  for (const std::string_view codec : {".gz", ".zst", ".bz2", ".deflate", ".lz4", ".snappy"}) {
    if (name.ends_with(codec)) name.remove_suffix(codec.size());
  }
  for (const auto& [suffix, format] : kFormats) {
    if (name.ends_with(suffix)) return format;
  }
  // Any other text file is more likely somebody's notes.
  return name.starts_with(kPart) && name.ends_with(".txt") ? "text" : "";
}

bool IsDataFile(std::string_view name) {
  return !FormatOfName(name).empty() ||
         (name.starts_with(kPart) && name.find('.') == std::string_view::npos);
}

/// Whether it is a hidden file that speaks of the data files, and so must go with them.
bool IsSummary(const std::string& path) {
  const std::string name = NameOf(path);
  return name == "_SUCCESS" || name == "_metadata" || name == "_common_metadata" ||
         name.starts_with("_committed_") || name.starts_with("_started_");
}

/// A folder that holds no more than a lock is one that a write has made and not yet filled.
Result<bool> IsTaken(const std::string& table, const RunLog& log) {
  if (!Exists(PrivateFolder(table))) return Exists(table);
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListFolder(table));
  return entries.size() > 1 || !log.empty();
}

/// The gate skips a source whose rows the table holds. Whether other rows in their place still
/// stand for that source, nobody but the user can say.
Status CheckGateTable(const TableWrite& write, const std::string& table) {
  if (write.plain->existing == Existing::kKeep && write.plain->format == "parquet") {
    return Status::OK();
  }
  return UsageError("UNSUPPORTED_OVERWRITE.TABLE",
                    fmt::format("{} is a table of `ingate load`, which remembers the sources that "
                                "it holds, so a DataFrame can only append Parquet to it. Write to "
                                "another folder, or delete the table and its quarantine first.",
                                Printable(table)));
}

Status CheckFitsFiles(const TableWrite& write, const std::string& table,
                      const std::vector<std::string>& files) {
  const PlainWrite& plain = *write.plain;
  for (const std::string& file : files) {
    const std::string_view format = FormatOfName(NameOf(file));
    if (!format.empty() && format != plain.format) {
      return BadPlace("destination", table,
                      fmt::format("holds {}, which cannot be read together with {} files. Name "
                                  "another folder.",
                                  Printable(file), plain.format));
    }
    ARROW_RETURN_NOT_OK(CheckFitsFolders(write, table, file));
    if (&file != files.data() && !plain.merge_schema) continue;
    if (plain.format == "parquet") ARROW_RETURN_NOT_OK(CheckFitsFile(write, table, file));
    if (plain.check_file) ARROW_RETURN_NOT_OK(plain.check_file(JoinPath(table, file)));
  }
  return Status::OK();
}

void KeepUnwrittenPartitions(TableCommit* commit) {
  // Programs escape folder names in different ways.
  std::set<std::vector<PartitionKey>> written = {{}};
  for (const AddedFile& file : commit->clean) written.insert(PartitionKeysOf(ParentOf(file.path)));
  std::erase_if(commit->removed, [&](const std::string& file) {
    return !written.contains(PartitionKeysOf(ParentOf(file)));
  });
}

/// One more than the highest among the folder's files, so that name order is the order of writing.
Result<int64_t> NextPartNumber(const std::string& folder) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListFolder(folder));
  int64_t next = 0;
  for (const FolderEntry& entry : entries) {
    if (!entry.name.starts_with(kPart)) continue;
    uint32_t number = 0;
    std::from_chars(&entry.name[kPart.size()], &entry.name[entry.name.size()], number);
    next = std::max(next, int64_t{number} + 1);
  }
  return next;
}

}  // namespace

bool IsPathTaken(const Status& status) {
  return !status.ok() && status.message().starts_with("[PATH_ALREADY_EXISTS]");
}

Result<Places> CheckPlainPlace(const TableWrite& write) {
  if (write.plain->existing == Existing::kRefuse && Exists(write.destination) &&
      !Exists(PrivateFolder(write.destination))) {
    return PathTaken(write.destination);
  }
  ARROW_ASSIGN_OR_RAISE(const std::string table, CheckFolder("destination", write.destination));
  for (std::string root = table;; root = ParentOf(root)) {
    const bool has_runs = Exists(RunsFolder(root));
    const bool is_quarantine = !has_runs && !Exists(LockFile(root)) && Exists(StagingFolder(root));
    if (is_quarantine || (has_runs && root != table) || Exists(JoinPath(root, "_delta_log")) ||
        Exists(JoinPath(root, "_spark_metadata")) || Exists(JoinPath(root, ".hoodie"))) {
      return BadPlace("destination", table,
                      "belongs to a table or a quarantine that keeps a list of its files. Name "
                      "another folder.");
    }
    if (!IsPartitionFolder(NameOf(root))) return Places{.table = table};
  }
}

Result<TableState> CheckPlainWrite(const TableWrite& write, const std::string& table,
                                   const RunLog& log) {
  const Existing existing = write.plain->existing;
  if (existing == Existing::kRefuse) {
    ARROW_ASSIGN_OR_RAISE(const bool taken, IsTaken(table, log));
    if (taken) return PathTaken(table);
  }
  ARROW_ASSIGN_OR_RAISE(const auto held, log.Held());
  VisibleFiles files{.is_data = IsDataFile, .most = SIZE_MAX};
  ARROW_RETURN_NOT_OK(FindFiles(table, "", &files));
  for (const std::string& file : files.data) ARROW_RETURN_NOT_OK(CheckInPartitions(table, file));

  const bool emptied = files.data.empty() && WasEmptied(table, held);
  const bool holds_loads = !emptied && std::ranges::any_of(held, [](const CommittedRun& run) {
    return !run.commit.places.quarantine.empty();
  });
  if (holds_loads || (!log.empty() && write.plain->format != "parquet")) {
    ARROW_RETURN_NOT_OK(CheckGateTable(write, table));
  }

  TableState state{.replaces = emptied || existing == Existing::kReplace,
                   .keeps_record = !held.empty()};
  if (!state.replaces) {
    state.keeps_a_file = !files.data.empty();
    ARROW_RETURN_NOT_OK(held.empty() ? CheckFitsFiles(write, table, files.data)
                                     : CheckFitsCommit(write, table, held.back().commit));
  }
  if (existing == Existing::kKeep) return state;
  if (!files.first_other.empty()) {
    return CannotOverwrite(table, files.first_other, "which is no data file");
  }
  state.files_to_remove = std::move(files.data);
  std::ranges::copy_if(files.hidden, std::back_inserter(state.files_to_remove), IsSummary);
  return state;
}

Status MakeCommitPlain(const TableWrite& write, const TableState& state, TableCommit* commit) {
  const Existing existing = write.plain->existing;
  commit->mode = existing == Existing::kReplace ? WriteMode::kOverwrite : WriteMode::kAppend;
  if (existing == Existing::kReplaceWrittenPartitions) KeepUnwrittenPartitions(commit);
  if (state.keeps_record) return Status::OK();

  std::map<std::string, int64_t> next_numbers;
  for (AddedFile& file : commit->clean) {
    const std::string partition = ParentOf(file.path);
    const auto [next, is_new] = next_numbers.try_emplace(partition);
    if (is_new && existing == Existing::kKeep) {
      ARROW_ASSIGN_OR_RAISE(next->second,
                            NextPartNumber(JoinPath(commit->places.table, partition)));
    }
    file.path = JoinPath(partition, fmt::format("{}{:05}-{}-c000{}", kPart, next->second++,
                                                write.run_id, write.plain->suffix));
  }
  return Status::OK();
}

}  // namespace ingate
