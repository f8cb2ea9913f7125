#include "ingate/table/table.h"

#include <unistd.h>

#include <cerrno>
#include <optional>
#include <random>
#include <tuple>
#include <utility>

#include <fmt/chrono.h>

#include "ingate/base/parallel.h"
#include "ingate/base/text.h"
#include "ingate/io/disk.h"
#include "ingate/io/files.h"
#include "ingate/schema/schema.h"
#include "ingate/table/checks.h"
#include "ingate/table/layout.h"
#include "ingate/table/lock.h"
#include "ingate/table/plain.h"
#include "ingate/table/publish.h"
#include "ingate/table/run_log.h"

namespace ingate {
namespace {

Result<TableState> Check(const TableWrite& write, const Places& places, const RunLog& log) {
  return write.plain ? CheckPlainWrite(write, places.table, log) : CheckTable(write, places, log);
}

Result<TableState> Inspect(const TableWrite& write, const Places& places) {
  ARROW_ASSIGN_OR_RAISE(const RunLog log, RunLog::List(places.table));
  return Check(write, places, log);
}

/// A run on a local folder.
class FolderTransaction final : public Transaction {
 public:
  FolderTransaction(TableWrite write, Places places)
      : write_(std::move(write)), places_(std::move(places)) {}

  ~FolderTransaction() override {
    if (!lock_) return;
    if (!committed_ && !run_.empty()) {
      // What stays behind after a failure here is the next run's to remove.
      std::ignore = Guarded([&] { return Discard(places_, run_); });
      RemoveEmptyFolders(made_for_quarantine_);
    }
    const std::string& table = places_.table;
    if (rmdir(RunsFolder(table).c_str()) == 0 || errno == ENOENT) {
      RemoveEmptyFolders({StagingFolder(table)});
      // Without its lock file, a folder with staged files would pass for a quarantine.
      if (write_.plain && Exists(StagingFolder(table))) return;
      unlink(LockFile(table).c_str());
      RemoveEmptyFolders(made_for_table_);
    }
  }

  Status Start() {
    const std::string& table = places_.table;
    if (!Exists(PrivateFolder(table))) {
      // Somebody else's folder is refused before a lock file lands in it.
      const Status fits = Inspect(write_, places_).status();
      if (!fits.ok() && !Exists(PrivateFolder(table))) return fits;
    }
    auto lock = LockTable(table, write_.stop, write_.on_wait, &made_for_table_);
    if (!lock.ok()) RemoveEmptyFolders(made_for_table_);
    ARROW_ASSIGN_OR_RAISE(lock_, std::move(lock));
    if (write_.plain && made_for_table_.empty()) {
      // They are those of a write that was killed or has just ended, and must not outlast this one.
      made_for_table_ = {table, PrivateFolder(table)};
    }
    ARROW_ASSIGN_OR_RAISE(log_, RunLog::List(table));
    ARROW_RETURN_NOT_OK(Recover(places_, log_));
    ARROW_ASSIGN_OR_RAISE(state_, Check(write_, places_, log_));
    run_ = log_.NextRun(write_.run_id);
    ARROW_RETURN_NOT_OK(MakeFolders(StagingFolder(table), &made_for_table_));
    return MakeFolders(staging().folder);
  }

  const std::vector<std::string>& held_runs() const override { return state_.held_runs; }

  bool needs_a_file() const override { return write_.partition_by.empty() && !state_.keeps_a_file; }

  Result<std::string> StageClean() override { return StageAfresh(staging().clean); }

  Result<std::string> StageQuarantine() override {
    ARROW_RETURN_NOT_OK(CheckOpen());
    if (!Exists(staging().places)) ARROW_RETURN_NOT_OK(NotePlaces(places_, run_));
    ARROW_RETURN_NOT_OK(MakeFolders(StagingFolder(places_.quarantine), &made_for_quarantine_));
    return StageAfresh(StagingFolder(places_.quarantine, run_));
  }

  Status Commit(const std::vector<WrittenFile>& clean, const std::vector<WrittenFile>& quarantine,
                const std::string& run_record) override {
    TableCommit commit = {.mode = write_.mode,
                          .replaces = state_.replaces,
                          .schema = ToDdl(*write_.schema),
                          .partition_by = write_.partition_by,
                          .places = places_,
                          .clean = NameFiles(clean),
                          .quarantine = NameFiles(quarantine),
                          .removed = state_.files_to_remove};
    if (write_.plain) ARROW_RETURN_NOT_OK(MakeCommitPlain(write_, state_, &commit));
    ARROW_RETURN_NOT_OK(StageRecord(run_record, &commit));
    ARROW_RETURN_NOT_OK(Prepare(commit.clean, staging().clean, places_.table));
    ARROW_RETURN_NOT_OK(
        Prepare(commit.quarantine, StagingFolder(places_.quarantine, run_), places_.quarantine));
    unsynced_.AddUpTo(staging().folder, StagingFolder(places_.table));
    if (!quarantine.empty() && (!state_.quarantine_in_use || !made_for_quarantine_.empty())) {
      unsynced_.AddWithAncestors(PrivateFolder(places_.quarantine));
    }
    ARROW_RETURN_NOT_OK(unsynced_.Sync());
    ARROW_RETURN_NOT_OK(write_.stop.Check());

    // The commit point. A network file system can report a failure of a move that it made.
    Status moved = MoveRecord();
    if (!moved.ok() && !Exists(RecordPlace())) return moved;
    recorded_ = committed_ = true;
    return Publish(places_, log_, run_, commit);
  }

  Status RecordOnly(const std::string& run_record) override {
    ARROW_RETURN_NOT_OK(CheckOpen());
    // First, since the staged files may be what filled the disk.
    ARROW_RETURN_NOT_OK(Discard(places_, run_));
    ARROW_RETURN_NOT_OK(MakeFolders(staging().folder));
    ARROW_RETURN_NOT_OK(StageRecord(run_record, nullptr));
    ARROW_RETURN_NOT_OK(unsynced_.Sync());
    ARROW_RETURN_NOT_OK(MoveRecord());
    recorded_ = true;
    unsynced_.Add(RunsFolder(places_.table));
    return unsynced_.Sync();
  }

 private:
  StagedRun staging() const { return {places_.table, run_}; }

  std::string RecordPlace() const {
    return state_.keeps_record ? RecordFile(places_.table, run_) : staging().committed;
  }

  Status CheckOpen() const {
    return recorded_ ? CouldNotRun("INTERNAL_ERROR", "The run is already recorded.") : Status::OK();
  }

  Result<std::string> StageAfresh(std::string folder) const {
    ARROW_RETURN_NOT_OK(CheckOpen());
    ARROW_RETURN_NOT_OK(RemoveTree(folder));
    ARROW_RETURN_NOT_OK(MakeFolders(folder));
    return folder;
  }

  std::vector<AddedFile> NameFiles(const std::vector<WrittenFile>& written) const {
    std::vector<AddedFile> files;
    files.reserve(written.size());
    for (const WrittenFile& file : written) {
      const std::string name = fmt::format("part-{}-{:05}.parquet", run_, files.size());
      files.push_back({.path = JoinPath(file.partition, name),
                       .staged = file.name,
                       .rows = file.rows,
                       .bytes = file.bytes});
    }
    return files;
  }

  Status StageRecord(const std::string& run_record, const TableCommit* commit) {
    ARROW_RETURN_NOT_OK(CheckOpen());
    ARROW_ASSIGN_OR_RAISE(const std::string record, FormatRecord(run_record, commit));
    ARROW_RETURN_NOT_OK(WriteFile(staging().record, record));
    unsynced_.Add(staging().record);
    ARROW_RETURN_NOT_OK(MakeFolders(ParentOf(RecordPlace()), &made_for_table_));
    // Until the first record, the folders may come from a run that was killed before it synced.
    if (log_.empty() || !made_for_table_.empty()) {
      unsynced_.AddWithAncestors(PrivateFolder(places_.table));
    }
    return Status::OK();
  }

  /// Does before the commit point what could keep the files from being published after it.
  Status Prepare(const std::vector<AddedFile>& files, const std::string& staged_in,
                 const std::string& root) {
    for (const AddedFile& file : files) {
      const std::string staged = JoinPath(staged_in, file.staged);
      if (!Exists(staged)) return SystemError("find", Printable(staged), ENOENT);
      const std::string folder = ParentOf(JoinPath(root, file.path));
      ARROW_RETURN_NOT_OK(MakeFolders(folder));
      if (access(folder.c_str(), W_OK) != 0) {
        return SystemError("write to", Printable(folder), EACCES);
      }
    }
    if (!files.empty()) unsynced_.AddUpTo(staged_in, StagingFolder(root));
    return Status::OK();
  }

  Status MoveRecord() const {
    const std::string record = staging().record;
    ARROW_ASSIGN_OR_RAISE(const bool moved, MoveFile(record, RecordPlace()));
    return moved ? Status::OK() : SystemError("find", Printable(record), ENOENT);
  }

  const TableWrite write_;
  const Places places_;
  std::optional<File> lock_;
  RunLog log_;
  TableState state_;
  std::string run_;
  std::vector<std::string> made_for_table_;
  std::vector<std::string> made_for_quarantine_;
  SyncSet unsynced_;
  bool recorded_ = false;
  bool committed_ = false;
};

}  // namespace

std::string NewRunId(std::chrono::system_clock::time_point now) {
  return fmt::format("{:%Y%m%dT%H%M%S}-{:08x}",
                     fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                     std::random_device()());
}

Result<std::vector<std::string>> InspectTable(const TableWrite& write) {
  ARROW_ASSIGN_OR_RAISE(const Places places, CheckPlaces(write));
  ARROW_ASSIGN_OR_RAISE(TableState state, Inspect(write, places));
  return std::move(state.held_runs);
}

Result<std::unique_ptr<Transaction>> Transaction::Begin(TableWrite write) {
  ARROW_ASSIGN_OR_RAISE(Places places, write.plain ? CheckPlainPlace(write) : CheckPlaces(write));
  auto transaction = std::make_unique<FolderTransaction>(std::move(write), std::move(places));
  ARROW_RETURN_NOT_OK(transaction->Start());
  return transaction;
}

}  // namespace ingate
