// Plain file plumbing.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ingate/base/error.h"

namespace ingate {

/// An open file that knows its path, for messages.
class File {
 public:
  /// `flags` are those of open(2).
  static Result<File> Open(const std::string& path, int flags);

  /// An empty file in $TMPDIR or /tmp that has no name, and so never outlives the process.
  static Result<File> Temporary();

  /// Takes over `descriptor`.
  File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}
  File(File&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}
  File& operator=(File&& other) noexcept;
  ~File();

  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }

  /// Fills `out`, or less of it only at the end of the file.
  Result<size_t> ReadAt(int64_t offset, std::span<char> out) const;
  Status WriteAt(int64_t offset, std::string_view bytes) const;

  /// The SystemError for `errno`.
  Status Failed(std::string_view action) const;

 private:
  int descriptor_;
  std::string path_;
};

/// Reads a pipe too.
Result<std::string> ReadWholeFile(const std::string& path);

/// Resolves symbolic links as far as the path exists, and leaves no trailing slash.
Result<std::string> AbsolutePath(const std::string& path);

/// "folder/name", or just the one of them that is not empty.
std::string JoinPath(std::string_view folder, std::string_view name);

/// What comes before and after the last slash. The parent of "/a" is "/", and that of "a" is "".
std::string ParentOf(std::string_view path);
std::string NameOf(std::string_view path);

/// These two follow symbolic links, and say no to what they cannot see.
bool Exists(const std::string& path);
bool IsFolder(const std::string& path);

bool IsLink(const std::string& path);

/// Whether `path` starts with a scheme, as in "s3://" or "dbfs:/".
bool IsUrl(std::string_view path);

/// Without "file://" or "file:", if that stands before an absolute path.
std::string LocalPath(std::string_view path);

/// Whether Spark passes over a file or folder of this name, such as "_SUCCESS" or ".a.csv.crc".
bool IsHidden(std::string_view name);

/// Whether a folder of this name is a Hive partition, such as "day=2025-03-01".
bool IsPartitionFolder(std::string_view name);

struct FolderEntry {
  std::string name;
  /// Also for a symbolic link to a folder.
  bool is_folder = false;
};

/// In order of name. A folder that does not exist holds nothing.
Result<std::vector<FolderEntry>> ListFolder(const std::string& path);

}  // namespace ingate
