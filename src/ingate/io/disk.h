// Steps that change folders. Each may be repeated after a crash.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ingate/base/error.h"

namespace ingate {

/// Makes an absolute folder and those above it. `made` gains the new ones, outermost first.
Status MakeFolders(const std::string& folder, std::vector<std::string>* made = nullptr);

/// Removes those that are empty, last first.
void RemoveEmptyFolders(const std::vector<std::string>& folders);

/// Removes a file, or a folder with all that it holds, if it is there.
Status RemoveTree(const std::string& path);

Status WriteFile(const std::string& path, std::string_view content);

/// Atomic. False if `from` is not there.
Result<bool> MoveFile(const std::string& from, const std::string& to);

/// Files and folders to make durable in one wait.
class SyncSet {
 public:
  void Add(std::string path) { paths_.insert(std::move(path)); }

  /// Adds `folder` and those above it, up to and with `top`.
  void AddUpTo(std::string folder, const std::string& top);

  /// Adds `folder` and all those above it in which a run can have made an entry.
  void AddWithAncestors(std::string folder);

  /// Passes over what no longer exists, and leaves the set empty.
  Status Sync();

 private:
  std::set<std::string> paths_;
};

}  // namespace ingate
