#include "ingate/io/disk.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <ranges>

#include "ingate/base/parallel.h"
#include "ingate/base/text.h"
#include "ingate/io/files.h"

namespace ingate {
namespace {

Status SyncOne(const std::string& path) {
  const auto file = File::Open(path, O_RDONLY);
  if (!file.ok()) return Exists(path) ? file.status() : Status::OK();
  // EINVAL is the answer of a file system that has nothing to sync for a folder.
  if (fsync(file->descriptor()) != 0 && errno != EINVAL) return file->Failed("sync");
  return Status::OK();
}

}  // namespace

Status MakeFolders(const std::string& folder, std::vector<std::string>* made) {
  // A run that ends with nothing recorded removes the empty folders that it made, at any moment.
  constexpr int kAttempts = 8;
  int error_number = 0;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (IsFolder(folder)) return Status::OK();
    if (mkdir(folder.c_str(), 0777) == 0) {
      if (made != nullptr) made->push_back(folder);
      return Status::OK();
    }
    error_number = errno;
    if (error_number == ENOENT) {
      ARROW_RETURN_NOT_OK(MakeFolders(ParentOf(folder), made));
    } else if (error_number != EEXIST) {
      break;
    }
  }
  return SystemError("create the folder", Printable(folder), error_number);
}

void RemoveEmptyFolders(const std::vector<std::string>& folders) {
  for (const std::string& folder : std::views::reverse(folders)) rmdir(folder.c_str());
}

Status RemoveTree(const std::string& path) {
  std::error_code error;
  std::filesystem::remove_all(path, error);
  return error ? SystemError("remove", Printable(path), error.value()) : Status::OK();
}

Status WriteFile(const std::string& path, std::string_view content) {
  ARROW_ASSIGN_OR_RAISE(const File file, File::Open(path, O_WRONLY | O_CREAT | O_TRUNC));
  return file.WriteAt(0, content);
}

Result<bool> MoveFile(const std::string& from, const std::string& to) {
  if (!Exists(from) && errno == ENOENT) return false;
  ARROW_RETURN_NOT_OK(MakeFolders(ParentOf(to)));
  if (std::rename(from.c_str(), to.c_str()) == 0) return true;
  const int error_number = errno;
  return SystemError("move a file to", Printable(to), error_number);
}

void SyncSet::AddUpTo(std::string folder, const std::string& top) {
  for (; folder.size() > top.size(); folder = ParentOf(folder)) Add(folder);
  Add(top);
}

void SyncSet::AddWithAncestors(std::string folder) {
  for (; access(folder.c_str(), R_OK | W_OK) == 0; folder = ParentOf(folder)) {
    Add(folder);
    if (folder == "/") break;
  }
}

Status SyncSet::Sync() {
  // The threads only wait, and syncs that wait together share a flush of the journal and the disk.
  constexpr int kThreads = 32;
  const std::vector<std::string> paths(paths_.begin(), paths_.end());
  paths_.clear();
  return Guarded([&] {
    return ParallelFor(paths.size(), kThreads, [&](size_t i) { return SyncOne(paths[i]); });
  });
}

}  // namespace ingate
