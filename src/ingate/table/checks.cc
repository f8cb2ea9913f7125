#include "ingate/table/checks.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/files.h"
#include "ingate/table/shape.h"

namespace ingate {
namespace {

bool IsWithin(const std::string& path, const std::string& folder) {
  return path == folder || path.starts_with(folder == "/" ? folder : folder + "/");
}

Result<bool> IsIcebergTable(const std::string& folder) {
  if (!IsFolder(JoinPath(folder, "metadata"))) return false;
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListFolder(JoinPath(folder, "metadata")));
  return std::ranges::any_of(entries, [](const FolderEntry& entry) {
    return entry.name.find(".metadata.json") != std::string::npos;
  });
}

Status CheckOverwrite(const TableWrite& write, const std::string& table,
                      const VisibleFiles& files) {
  for (const std::string& source : write.source_paths) {
    if (IsWithin(source, table))
      return CannotOverwrite(table, source, "which is a source of this run");
  }
  if (!files.first_other.empty()) {
    return CannotOverwrite(table, files.first_other, "which is not a Parquet file");
  }
  for (const std::string& file : files.data) ARROW_RETURN_NOT_OK(CheckInPartitions(table, file));
  return Status::OK();
}

}  // namespace

Status BadPlace(std::string_view role, std::string_view path, std::string_view problem) {
  return UsageError("INVALID_DESTINATION",
                    fmt::format("The {} {} {}", role, Printable(path), problem));
}

Status CannotOverwrite(const std::string& table, const std::string& path, std::string_view what) {
  return UsageError("UNSUPPORTED_OVERWRITE.PATH",
                    fmt::format("Cannot overwrite {}: it holds {}, {}. Move that away, or name "
                                "another folder.",
                                Printable(table), Printable(path), what));
}

Result<std::string> CheckFolder(std::string_view role, const std::string& given) {
  if (given.empty()) return BadPlace(role, "\"\"", "is empty. Name a folder.");
  if (IsUrl(given)) return BadPlace(role, given, "is a URL. Name a local folder.");
  ARROW_ASSIGN_OR_RAISE(std::string folder, AbsolutePath(given));
  // One look, as another run may remove or make the folder between two.
  if (struct stat facts{}; stat(folder.c_str(), &facts) == 0 && !S_ISDIR(facts.st_mode)) {
    return BadPlace(role, folder, "is a file. Name a folder.");
  }
  ARROW_ASSIGN_OR_RAISE(const bool iceberg, IsIcebergTable(folder));
  if (iceberg || Exists(JoinPath(folder, "_delta_log"))) {
    return BadPlace(role, folder,
                    fmt::format("is {} table, whose readers would not see plain Parquet files. "
                                "Name another folder.",
                                iceberg ? "an Iceberg" : "a Delta"));
  }
  return folder;
}

Status FindFiles(const std::string& table, const std::string& inner, VisibleFiles* found) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListFolder(JoinPath(table, inner)));
  for (const FolderEntry& entry : entries) {
    if (found->data.size() >= found->most) break;
    std::string path = JoinPath(inner, entry.name);
    if (IsHidden(entry.name)) {
      if (!entry.is_folder) found->hidden.push_back(std::move(path));
    } else if (entry.is_folder && !IsLink(JoinPath(table, path))) {
      ARROW_RETURN_NOT_OK(FindFiles(table, path, found));
    } else if (!entry.is_folder && found->is_data(entry.name)) {
      found->data.push_back(std::move(path));
    } else if (found->first_other.empty()) {
      found->first_other = std::move(path);
    }
  }
  return Status::OK();
}

Status CheckInPartitions(const std::string& table, const std::string& file) {
  for (std::string folder = ParentOf(file); !folder.empty(); folder = ParentOf(folder)) {
    if (IsPartitionFolder(NameOf(folder))) continue;
    return BadPlace("destination", table,
                    fmt::format("is not one table: it holds {}, which is not in a partition "
                                "folder. Name the table's own folder.",
                                Printable(file)));
  }
  return Status::OK();
}

bool WasEmptied(const std::string& table, const std::vector<CommittedRun>& held) {
  // Only a caller without the lock meets a commit whose files are still staged.
  return std::ranges::any_of(held, [](const auto& run) { return !run.commit.clean.empty(); }) &&
         !Exists(StagingFolder(table, held.back().run));
}

Result<Places> CheckPlaces(const TableWrite& write) {
  Places places;
  ARROW_ASSIGN_OR_RAISE(places.table, CheckFolder("destination", write.destination));
  ARROW_ASSIGN_OR_RAISE(places.quarantine, CheckFolder("quarantine", write.quarantine));
  if (IsWithin(places.table, places.quarantine) || IsWithin(places.quarantine, places.table)) {
    return BadPlace("quarantine", places.quarantine,
                    fmt::format("and the destination {} are the same folder or nested, so readers "
                                "would mix their rows. Name folders that lie apart.",
                                Printable(places.table)));
  }
  if (Exists(RunsFolder(places.quarantine))) {
    return BadPlace("quarantine", places.quarantine, "is a table. Name another folder.");
  }
  return places;
}

Result<TableState> CheckTable(const TableWrite& write, const Places& places, const RunLog& log) {
  const bool overwrite = write.mode == WriteMode::kOverwrite;
  ARROW_ASSIGN_OR_RAISE(auto held, log.Held());
  VisibleFiles files{.is_data = [](std::string_view name) { return name.ends_with(".parquet"); },
                     .most = overwrite ? SIZE_MAX : 1};
  ARROW_RETURN_NOT_OK(FindFiles(places.table, "", &files));

  TableState state;
  for (const CommittedRun& run : held) {
    state.quarantine_in_use |=
        !run.commit.quarantine.empty() && run.commit.places.quarantine == places.quarantine;
  }
  state.replaces = overwrite || (files.data.empty() && WasEmptied(places.table, held));
  if (overwrite) ARROW_RETURN_NOT_OK(CheckOverwrite(write, places.table, files));
  if (state.replaces) {
    state.files_to_remove = std::move(files.data);
    return state;
  }

  state.keeps_a_file = !files.data.empty();
  if (!held.empty()) {
    ARROW_RETURN_NOT_OK(CheckFitsCommit(write, places.table, held.back().commit));
  } else if (state.keeps_a_file) {
    ARROW_RETURN_NOT_OK(CheckInPartitions(places.table, files.data[0]));
    ARROW_RETURN_NOT_OK(CheckFitsFile(write, places.table, files.data[0]));
  }
  for (CommittedRun& run : held) state.held_runs.push_back(std::move(run.record));
  return state;
}

}  // namespace ingate
