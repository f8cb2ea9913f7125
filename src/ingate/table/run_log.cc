#include "ingate/table/run_log.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "ingate/base/text.h"
#include "ingate/io/files.h"

namespace ingate {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;

std::string AsUtf8(std::string_view bytes) {
  std::string text;
  AppendAsUtf8(bytes, &text);
  return text;
}

/// Spells the bytes that JSON cannot hold as "\xNN", with the backslash escaped.
std::string AsValidJson(std::string_view json) {
  std::string valid;
  bool escaped = false;
  for (const char c : AsUtf8(json)) {
    if (escaped && c == 'x') valid += '\\';
    valid += c;
    escaped = c == '\\' && !escaped;
  }
  return valid;
}

// A name on disk is any bytes, and recovery needs them exactly.
Json StoreName(const std::string& name) {
  if (AsUtf8(name) == name) return name;
  return std::vector<uint8_t>(name.begin(), name.end());
}

std::string LoadName(const Json& stored) {
  if (stored.is_string()) return stored;
  const auto bytes = stored.get<std::vector<uint8_t>>();
  return {bytes.begin(), bytes.end()};
}

/// Recovery moves and deletes what a record names, so that must lie inside its folder.
std::string LoadInnerPath(const Json& stored) {
  std::string path = LoadName(stored);
  const std::string parts = "/" + path + "/";
  for (const char* part : {"//", "/./", "/../"}) {
    if (parts.find(part) != std::string::npos || path.find('\0') != std::string::npos) {
      throw std::invalid_argument(Quoted(path) + " is not a path within the folder");
    }
  }
  return path;
}

Json StoreFile(const AddedFile& file) {
  return {{"path", StoreName(file.path)},
          {"staged", StoreName(file.staged)},
          {"rows", file.rows},
          {"bytes", file.bytes}};
}

AddedFile LoadFile(const Json& stored) {
  return {.path = LoadInnerPath(stored.at("path")),
          .staged = LoadInnerPath(stored.at("staged")),
          .rows = stored.at("rows"),
          .bytes = stored.at("bytes")};
}

template <typename T>
Json StoreAll(const std::vector<T>& items, Json (*store)(const T&)) {
  Json stored = Json::array();
  for (const T& item : items) stored.push_back(store(item));
  return stored;
}

template <typename T>
std::vector<T> LoadAll(const Json& stored, T (*load)(const Json&)) {
  std::vector<T> items;
  for (const Json& item : stored.get_ref<const Json::array_t&>()) items.push_back(load(item));
  return items;
}

Json StoreCommit(const TableCommit& commit) {
  return {{"mode", commit.mode == WriteMode::kOverwrite ? "overwrite" : "append"},
          {"replaces", commit.replaces},
          {"schema", StoreName(commit.schema)},
          {"partition_by", StoreAll(commit.partition_by, StoreName)},
          {"table_location", StoreName(commit.places.table)},
          {"quarantine_location", StoreName(commit.places.quarantine)},
          {"clean_files", StoreAll(commit.clean, StoreFile)},
          {"quarantine_files", StoreAll(commit.quarantine, StoreFile)},
          {"removed_files", StoreAll(commit.removed, StoreName)}};
}

TableCommit LoadCommit(const Json& stored) {
  TableCommit commit;
  commit.mode = stored.at("mode") == "overwrite" ? WriteMode::kOverwrite : WriteMode::kAppend;
  commit.replaces = stored.at("replaces");
  commit.schema = LoadName(stored.at("schema"));
  commit.partition_by = LoadAll(stored.at("partition_by"), LoadName);
  commit.places.table = LoadName(stored.at("table_location"));
  commit.places.quarantine = LoadName(stored.at("quarantine_location"));
  commit.clean = LoadAll(stored.at("clean_files"), LoadFile);
  commit.quarantine = LoadAll(stored.at("quarantine_files"), LoadFile);
  commit.removed = LoadAll(stored.at("removed_files"), LoadInnerPath);
  return commit;
}

/// 0 unless `run` starts with a number and a dash.
uint64_t SequenceOf(const std::string& run) {
  uint64_t sequence = 0;
  const char* end = std::from_chars(run.data(), run.data() + run.size(), sequence).ptr;
  return *end == '-' ? sequence : 0;
}

bool ComesBefore(const std::string& a, const std::string& b) {
  return SequenceOf(a) != SequenceOf(b) ? SequenceOf(a) < SequenceOf(b) : a < b;
}

}  // namespace

Result<std::string> FormatRecord(const std::string& run_record, const TableCommit* commit) {
  Json record = Json::parse(AsValidJson(run_record), nullptr, /*allow_exceptions=*/false);
  if (!record.is_object()) {
    return CouldNotRun("INTERNAL_ERROR", "A run record must be a JSON object.");
  }
  record["format_version"] = kFormatVersion;
  record.erase("commit");
  if (commit != nullptr) record["commit"] = StoreCommit(*commit);
  return record.dump(2) + "\n";
}

Result<std::optional<CommittedRun>> ReadRecord(const std::string& path, const std::string& run) {
  ARROW_ASSIGN_OR_RAISE(std::string text, ReadWholeFile(path));
  try {
    const Json record = Json::parse(text);
    if (const int64_t version = record.at("format_version"); version > kFormatVersion) {
      return CouldNotRun("UNSUPPORTED_RUN_RECORD",
                         fmt::format("{} has format_version {}, and this ingate reads up to {}. "
                                     "Upgrade ingate to use this table.",
                                     Printable(path), version, kFormatVersion));
    }
    if (!record.contains("commit")) return std::nullopt;
    TableCommit commit = LoadCommit(record["commit"]);
    return CommittedRun{.run = run, .record = std::move(text), .commit = std::move(commit)};
  } catch (const std::exception& error) {
    return CouldNotRun("DAMAGED_RUN_RECORD",
                       fmt::format("The run record {} is damaged: {}. Restore it from a copy. If "
                                   "you delete it, the files of that run count as not loaded.",
                                   Printable(path), Printable(error.what(), 200)));
  }
}

Result<RunLog> RunLog::List(std::string table) {
  constexpr std::string_view kSuffix = ".json";
  RunLog log;
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListFolder(RunsFolder(table)));
  for (const FolderEntry& entry : entries) {
    if (SequenceOf(entry.name) == 0 || !entry.name.ends_with(kSuffix)) continue;
    log.runs_.push_back(entry.name.substr(0, entry.name.size() - kSuffix.size()));
  }
  std::ranges::sort(log.runs_, ComesBefore);
  log.table_ = std::move(table);
  return log;
}

std::string RunLog::NextRun(const std::string& run_id) const {
  return fmt::format("{:08}-{}", empty() ? 1 : SequenceOf(runs_.back()) + 1, run_id);
}

Result<std::optional<CommittedRun>> RunLog::Read(const std::string& run) const {
  if (!std::ranges::binary_search(runs_, run, ComesBefore)) return std::nullopt;
  return ReadRecord(RecordFile(table_, run), run);
}

Result<std::vector<CommittedRun>> RunLog::Held(const std::string& before) const {
  std::vector<CommittedRun> held;
  for (auto run = std::ranges::find(runs_, before); run != runs_.begin();) {
    ARROW_ASSIGN_OR_RAISE(auto committed, Read(*--run));
    if (!committed) continue;
    held.push_back(*std::move(committed));
    if (held.back().commit.replaces) break;
  }
  std::ranges::reverse(held);
  return held;
}

}  // namespace ingate
