#include "ingate/table/publish.h"

#include <optional>
#include <vector>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/disk.h"
#include "ingate/io/files.h"

namespace ingate {
namespace {

/// Where the quarantine files of a run that used `then` are now, if they are this table's. A table
/// that was moved or copied has only the quarantine that it is given.
std::optional<std::string> QuarantineOf(const std::string& run, const Places& then,
                                        const Places& now) {
  if (then.quarantine.empty()) return std::nullopt;
  if (then.table == now.table) return then.quarantine;
  const auto is_now = [](const std::string& old_path, const std::string& path) {
    return AbsolutePath(old_path).ValueOr(old_path) == path;  // The old path may be a link now.
  };
  const bool original_lives =
      !is_now(then.table, now.table) &&
      (Exists(RecordFile(then.table, run)) || Exists(StagingFolder(then.table, run)));
  if (now.quarantine.empty()) return original_lives ? std::nullopt : std::optional(then.quarantine);
  if (original_lives && is_now(then.quarantine, now.quarantine)) return std::nullopt;
  return now.quarantine;
}

/// `missing` gains the files that are neither staged nor in place.
Status MoveIntoPlace(const std::vector<AddedFile>& files, const std::string& staging,
                     const std::string& root, SyncSet* changed, std::vector<std::string>* missing) {
  for (const AddedFile& file : files) {
    const std::string path = JoinPath(root, file.path);
    ARROW_ASSIGN_OR_RAISE(const bool moved, MoveFile(JoinPath(staging, file.staged), path));
    if (!moved && !Exists(path)) missing->push_back(Printable(path));
    changed->AddUpTo(ParentOf(path), root);
  }
  return Status::OK();
}

Status RemoveEmptyPartitions(const std::string& folder) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListFolder(folder));
  for (const FolderEntry& entry : entries) {
    if (!entry.is_folder || !IsPartitionFolder(entry.name)) continue;
    const std::string partition = JoinPath(folder, entry.name);
    if (IsLink(partition)) continue;
    ARROW_RETURN_NOT_OK(RemoveEmptyPartitions(partition));
    RemoveEmptyFolders({partition});
  }
  return Status::OK();
}

Status RemoveOldFiles(const std::string& table, const std::vector<std::string>& files,
                      SyncSet* changed) {
  for (const std::string& file : files) {
    const std::string path = JoinPath(table, file);
    // Hadoop's checksum would keep the partition folder alive.
    ARROW_RETURN_NOT_OK(RemoveTree(JoinPath(ParentOf(path), fmt::format(".{}.crc", NameOf(path)))));
    ARROW_RETURN_NOT_OK(RemoveTree(path));
    changed->AddUpTo(ParentOf(path), table);
  }
  return RemoveEmptyPartitions(table);
}

Status SetAside(const CommittedRun& old, const Places& now, SyncSet* changed) {
  const auto quarantine = QuarantineOf(old.run, old.commit.places, now);
  if (!quarantine) return Status::OK();
  for (const AddedFile& file : old.commit.quarantine) {
    const std::string name = NameOf(file.path);
    ARROW_RETURN_NOT_OK(
        MoveFile(JoinPath(*quarantine, file.path),
                 JoinPath(SupersededFolder(*quarantine), name.substr(0, name.rfind('.')))));
    changed->AddUpTo(SupersededFolder(*quarantine), *quarantine);
  }
  return Status::OK();
}

/// The table's staging folder goes last: while it is there, recovery comes back to the run.
Status RemoveStaging(const std::string& table, const std::optional<std::string>& quarantine,
                     const std::string& run) {
  if (quarantine) ARROW_RETURN_NOT_OK(RemoveTree(StagingFolder(*quarantine, run)));
  return RemoveTree(StagingFolder(table, run));
}

Status RollForward(const Places& now, const RunLog& log, const std::string& run,
                   const TableCommit& commit) {
  const StagedRun staging(now.table, run);
  const auto quarantine = QuarantineOf(run, commit.places, now);
  SyncSet changed;
  changed.Add(Exists(staging.committed) ? staging.folder : RunsFolder(now.table));
  ARROW_RETURN_NOT_OK(changed.Sync());

  std::vector<std::string> missing;
  if (quarantine) {
    ARROW_RETURN_NOT_OK(MoveIntoPlace(commit.quarantine, StagingFolder(*quarantine, run),
                                      *quarantine, &changed, &missing));
  }
  ARROW_RETURN_NOT_OK(MoveIntoPlace(commit.clean, staging.clean, now.table, &changed, &missing));
  ARROW_RETURN_NOT_OK(changed.Sync());
  if (!missing.empty()) {
    return CouldNotRun("PATH_NOT_FOUND",
                       fmt::format("Neither staged nor in place: {}. Put back what is missing, or "
                                   "delete {} to do without it.",
                                   Listed(missing, 3), Printable(staging.folder)));
  }

  if (commit.replaces || !commit.removed.empty()) {
    ARROW_RETURN_NOT_OK(RemoveOldFiles(now.table, commit.removed, &changed));
  }
  if (commit.replaces) {
    ARROW_ASSIGN_OR_RAISE(const auto superseded, log.Held(run));
    for (const CommittedRun& old : superseded) ARROW_RETURN_NOT_OK(SetAside(old, now, &changed));
  }
  if (commit.places.quarantine.empty()) {
    // A PlainWrite ends with the mark that Spark leaves, and that schedulers wait for.
    const std::string mark = JoinPath(now.table, "_SUCCESS");
    if (!Exists(mark)) ARROW_RETURN_NOT_OK(WriteFile(mark, ""));
    changed.Add(now.table);
  }
  ARROW_RETURN_NOT_OK(changed.Sync());
  return RemoveStaging(now.table, quarantine, run);
}

}  // namespace

Status NotePlaces(const Places& now, const std::string& run) {
  // Not synced: a power cut that loses the note leaves only files that no reader sees.
  return WriteFile(StagedRun(now.table, run).places, now.table + '\0' + now.quarantine + '\0');
}

Status Publish(const Places& now, const RunLog& log, const std::string& run,
               const TableCommit& commit) {
  Status status = RollForward(now, log, run, commit);
  if (status.ok()) return status;
  return CouldNotRun("COMMITTED_NOT_PUBLISHED",
                     fmt::format("Run {} is committed, but readers may not see all of it yet. The "
                                 "next run on {} finishes publishing it, once this is mended: {}",
                                 run, Printable(now.table), status.message()));
}

Status Discard(const Places& now, const std::string& run) {
  const StagedRun staging(now.table, run);
  // Partition folders are made once the record is staged.
  if (Exists(staging.record)) ARROW_RETURN_NOT_OK(RemoveEmptyPartitions(now.table));
  std::optional<std::string> quarantine;
  const std::string note = ReadWholeFile(staging.places).ValueOr("");
  if (const size_t split = note.find('\0'); note.ends_with('\0') && split + 2 < note.size()) {
    const Places then = {.table = note.substr(0, split),
                         .quarantine = note.substr(split + 1, note.size() - split - 2)};
    quarantine = QuarantineOf(run, then, now);
  }
  return RemoveStaging(now.table, quarantine, run);
}

Status Recover(const Places& now, const RunLog& log) {
  ARROW_ASSIGN_OR_RAISE(const auto left, ListFolder(StagingFolder(now.table)));
  for (const FolderEntry& entry : left) {
    if (!entry.is_folder) continue;
    const std::string unkept = StagedRun(now.table, entry.name).committed;
    ARROW_ASSIGN_OR_RAISE(const auto committed,
                          Exists(unkept) ? ReadRecord(unkept, entry.name) : log.Read(entry.name));
    ARROW_RETURN_NOT_OK(committed ? Publish(now, log, entry.name, committed->commit)
                                  : Discard(now, entry.name));
  }
  return Status::OK();
}

}  // namespace ingate
