#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/error.h"

namespace ingate {

/// The path of the source "-".
inline constexpr std::string_view kStandardInput = "<stdin>";

struct SourceFile {
  /// Absolute, without symbolic links, or kStandardInput.
  std::string path;
  /// Bytes as stored; 0 for a pipe.
  int64_t size = 0;
  /// Standard input or a pipe: it can be opened and read once.
  bool read_once = false;
  /// Equal stamps prove that a path's content is unchanged. Empty where nothing can be proved: for
  /// a pipe, or a file changed so lately that another change could carry the same time.
  std::string stamp;
  /// Where kStandardInput is read from: 0, or the N of /dev/fd/N.
  int descriptor = 0;
  /// The folders on the way to it from its source folder, the fixed start of its glob, or the base
  /// path. Their key=value names are its Hive partition.
  std::string folders;
  /// Microseconds since 1970.
  int64_t modified = 0;
};

struct ListOptions {
  /// Spark's recursiveFileLookup. Unset, sub-folders are read where a folder holds nothing else,
  /// and are an error beside files.
  std::optional<bool> recursive;
  /// Spark's pathGlobFilter, on file names.
  std::string name_filter;
  /// Spark's basePath.
  std::string base_path;
  /// Whether SourceFile::folders has those that a glob matched. In Spark it does not.
  bool with_matched_folders = true;
};

/// Expands files, folders, globs and "-", in the order given and by name within each. A file that
/// is reached twice is listed once.
Result<std::vector<SourceFile>> ListSources(std::span<const std::string> sources,
                                            const ListOptions& options);

}  // namespace ingate
