#include "ingate/io/listing.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <filesystem>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/options.h"
#include "ingate/base/text.h"
#include "ingate/io/files.h"
#include "ingate/io/glob.h"

namespace ingate {
namespace {

std::chrono::nanoseconds SinceEpoch(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::string StampOf(const struct stat& facts) {
  // The coarsest file systems keep time in steps of two seconds.
  const auto age = std::chrono::system_clock::now().time_since_epoch() - SinceEpoch(facts.st_ctim);
  if (age < std::chrono::seconds(2)) return "";
  return fmt::format("{}:{}:{}.{:09}:{}.{:09}", facts.st_size, facts.st_ino, facts.st_mtim.tv_sec,
                     facts.st_mtim.tv_nsec, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
}

/// The open descriptor that a source such as "-" or "/dev/fd/63" stands for.
std::optional<int> DescriptorOf(const std::string& source) {
  if (source == "-" || source == "/dev/stdin") return 0;
  const std::string folder = ParentOf(source);
  if (folder != "/dev/fd" && folder != "/proc/self/fd") return std::nullopt;
  const std::string name = NameOf(source);
  int descriptor = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), descriptor);
  if (error != std::errc() || *end != '\0' || fcntl(descriptor, F_GETFD) < 0) return std::nullopt;
  return descriptor;
}

Status NotFound(std::string_view text) { return CouldNotRun("PATH_NOT_FOUND", text); }

// What follows `base` in `folder`, if that lies within it.
std::optional<std::string> FoldersBelow(const std::string& base, const std::string& folder) {
  const std::filesystem::path below =
      std::filesystem::path(folder).lexically_normal().lexically_relative(
          std::filesystem::path(base).lexically_normal());
  if (below.empty() || *below.begin() == "..") return std::nullopt;
  return below == "." ? "" : below.string();
}

Status SetBasePath(const std::string& base_path, std::vector<SourceFile>* files) {
  ARROW_ASSIGN_OR_RAISE(const std::string base, AbsolutePath(base_path));
  for (SourceFile& file : *files) {
    std::optional<std::string> folders = FoldersBelow(base, ParentOf(file.path));
    if (!folders) {
      return BadOption("basePath", base_path,
                       "is not a folder above " + Printable(file.path) + '.');
    }
    file.folders = *std::move(folders);
  }
  return Status::OK();
}

class Lister {
 public:
  Lister(const ListOptions& options, std::vector<std::string> name_patterns)
      : recursive_(options.recursive),
        with_matched_folders_(options.with_matched_folders),
        name_patterns_(std::move(name_patterns)) {}

  Status AddSource(const std::string& source) {
    visited_.clear();
    if (const auto descriptor = DescriptorOf(source)) {
      files_.push_back(
          {.path = std::string(kStandardInput), .read_once = true, .descriptor = *descriptor});
      return Status::OK();
    }
    if (Exists(source)) return AddPath(source, "", recursive_);
    if (errno == EACCES) return SystemError("open", Printable(source), EACCES);
    if (IsUrl(source)) {
      return UsageError("UNSUPPORTED_PATH",
                        fmt::format("{} is a URL, and sources must be local. Download it first, or "
                                    "pipe it in and give - as the source.",
                                    Printable(source)));
    }
    if (source.find_first_of("*?[{") == std::string::npos) {
      return NotFound(fmt::format("Path does not exist: {}.", Printable(source)));
    }
    ARROW_ASSIGN_OR_RAISE(const auto matches, ExpandGlob(source));
    if (matches.empty()) return NotFound(fmt::format("No path matches {}.", Printable(source)));
    const bool any_depth = source.find("**") != std::string::npos;
    const std::string fixed = ParentOf(source.substr(0, source.find_first_of("*?[{")));
    for (const std::string& match : matches) {
      const std::string folder = IsFolder(match) ? match : ParentOf(match);
      ARROW_RETURN_NOT_OK(
          AddPath(match, with_matched_folders_ ? FoldersBelow(fixed, folder).value_or("") : "",
                  any_depth ? recursive_.value_or(true) : recursive_));
    }
    return Status::OK();
  }

  std::vector<SourceFile> TakeFiles() {
    std::unordered_set<std::string> seen;
    std::vector<SourceFile> files;
    for (SourceFile& file : files_) {
      if (file.read_once || seen.insert(file.path).second) files.push_back(std::move(file));
    }
    return files;
  }

 private:
  Status AddPath(const std::string& path, const std::string& folders,
                 std::optional<bool> recursive) {
    if (IsFolder(path)) return AddFolder(path, folders, recursive);
    // Resolving a path takes a system call for each of its parts, and matches share their folder.
    if (std::string parent = ParentOf(path); parent != parent_ || resolved_parent_.empty()) {
      ARROW_ASSIGN_OR_RAISE(resolved_parent_, AbsolutePath(JoinPath(parent, ".")));
      parent_ = std::move(parent);
    }
    return AddFile(resolved_parent_, NameOf(path), folders);
  }

  Status AddFile(const std::string& resolved_folder, const std::string& name,
                 const std::string& folders) {
    const auto matches = [&](const std::string& pattern) { return NameMatches(pattern, name); };
    if (!name_patterns_.empty() && std::ranges::none_of(name_patterns_, matches)) {
      return Status::OK();
    }
    std::string path = JoinPath(resolved_folder, name);
    struct stat facts{};
    const bool found = lstat(path.c_str(), &facts) == 0;
    const bool is_link = found && S_ISLNK(facts.st_mode);
    if (!found || (is_link && stat(path.c_str(), &facts) != 0)) {
      const int error_number = errno;
      if (error_number == ELOOP) return Status::OK();  // A ring of links holds no data.
      if (!is_link || error_number != ENOENT) {
        return SystemError("open", Printable(path), error_number);
      }
      return NotFound(fmt::format("{} is a link to a path that does not exist. Mend or remove it.",
                                  Printable(path)));
    }
    if (!S_ISREG(facts.st_mode)) {
      files_.push_back({.path = AbsolutePath(path).ValueOr(path), .read_once = true});
      return Status::OK();
    }
    if (is_link) {
      ARROW_ASSIGN_OR_RAISE(path, AbsolutePath(path));
    }
    files_.push_back({.path = std::move(path),
                      .size = facts.st_size,
                      .stamp = StampOf(facts),
                      .folders = folders,
                      .modified = SinceEpoch(facts.st_mtim) / std::chrono::microseconds(1)});
    return Status::OK();
  }

  Status AddFolder(const std::string& path, const std::string& folders,
                   std::optional<bool> recursive) {
    ARROW_ASSIGN_OR_RAISE(const std::string folder, AbsolutePath(path));
    if (!visited_.insert(folder).second) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const auto entries, ListFolder(folder));
    bool has_files = false;
    std::string sub_folder;
    for (const FolderEntry& entry : entries) {
      if (IsHidden(entry.name)) continue;
      const size_t before = files_.size();
      if (!entry.is_folder) {
        ARROW_RETURN_NOT_OK(AddFile(folder, entry.name, folders));
        has_files |= files_.size() > before;
      } else if (recursive.value_or(true) || IsPartitionFolder(entry.name)) {
        // Spark reads partition folders whatever recursiveFileLookup says.
        ARROW_RETURN_NOT_OK(
            AddFolder(JoinPath(folder, entry.name), JoinPath(folders, entry.name), recursive));
        if (files_.size() > before) sub_folder = entry.name;
      }
      if (!recursive && has_files && !sub_folder.empty()) {
        return UsageError(
            "CONFLICTING_DIRECTORY_STRUCTURES",
            fmt::format("{} holds both files and the sub-folder {}. Set recursiveFileLookup=true "
                        "to read sub-folders too, or recursiveFileLookup=false to leave them out.",
                        Printable(folder), Quoted(sub_folder)));
      }
    }
    return Status::OK();
  }

  std::optional<bool> recursive_;
  bool with_matched_folders_;
  std::vector<std::string> name_patterns_;
  std::vector<SourceFile> files_;
  /// The folders read for the present source; ends loops of links.
  std::unordered_set<std::string> visited_;
  std::string parent_;
  std::string resolved_parent_;
};

}  // namespace

Result<std::vector<SourceFile>> ListSources(std::span<const std::string> sources,
                                            const ListOptions& options) {
  std::vector<std::string> name_patterns;
  if (!options.name_filter.empty()) {
    ARROW_ASSIGN_OR_RAISE(name_patterns, ExpandBraces(options.name_filter));
  }
  Lister lister(options, std::move(name_patterns));
  for (const std::string& source : sources) ARROW_RETURN_NOT_OK(lister.AddSource(source));
  std::vector<SourceFile> files = lister.TakeFiles();
  if (!options.base_path.empty()) ARROW_RETURN_NOT_OK(SetBasePath(options.base_path, &files));

  const auto pipe = std::ranges::find_if(files, &SourceFile::read_once);
  if (pipe != files.end() && (files.size() > 1 || sources.size() > 1)) {
    return UsageError("INVALID_SOURCE",
                      fmt::format("{} can be read only once, so it must be the only source. Give "
                                  "it a run of its own.",
                                  Printable(pipe->path)));
  }
  return files;
}

}  // namespace ingate
