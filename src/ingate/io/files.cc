#include "ingate/io/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "ingate/base/text.h"

namespace ingate {
namespace {

Status FailedOn(std::string_view action, std::string_view path) {
  const int error_number = errno;
  return SystemError(action, Printable(path), error_number);
}

}  // namespace

Result<File> File::Open(const std::string& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) return FailedOn("open", path);
  return File(descriptor, path);
}

Result<File> File::Temporary() {
  const char* chosen = secure_getenv("TMPDIR");
  const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  std::string path = JoinPath(folder, "ingate-XXXXXX");
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return FailedOn("create a temporary file in", folder);
  unlink(path.c_str());
  return File(descriptor, "a temporary file in " + folder + " (TMPDIR chooses the folder)");
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

Result<size_t> File::ReadAt(int64_t offset, std::span<char> out) const {
  size_t filled = 0;
  while (filled < out.size()) {
    const ssize_t count = pread(descriptor_, out.data() + filled, out.size() - filled,
                                offset + static_cast<int64_t>(filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return Failed("read");
    if (count > 0) filled += count;
  }
  return filled;
}

Status File::WriteAt(int64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return Failed("write");
    bytes.remove_prefix(count);
    offset += count;
  }
  return Status::OK();
}

Status File::Failed(std::string_view action) const { return FailedOn(action, path_); }

Result<std::string> ReadWholeFile(const std::string& path) {
  ARROW_ASSIGN_OR_RAISE(const File file, File::Open(path, O_RDONLY));
  std::string content;
  for (size_t filled = 0;;) {
    if (filled == content.size()) content.resize(std::max<size_t>(4096, filled * 2));
    const ssize_t count = read(file.descriptor(), &content[filled], content.size() - filled);
    if (count < 0 && errno != EINTR) return file.Failed("read");
    if (count > 0) filled += count;
    if (count == 0) {
      content.resize(filled);
      return content;
    }
  }
}

Result<std::string> AbsolutePath(const std::string& path) {
  std::error_code error;
  std::filesystem::path absolute = std::filesystem::absolute(path, error);
  // Twice, since dropping "missing/.." can uncover a link.
  for (int pass = 0; pass < 2 && !error; ++pass) {
    // A folder may be removed between being found and being resolved, as by a run that ends empty.
    constexpr int kAttempts = 8;
    const std::filesystem::path given = absolute;
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      absolute = std::filesystem::weakly_canonical(given, error);
      if (error != std::errc::no_such_file_or_directory) break;
    }
  }
  if (error) return SystemError("resolve", Quoted(path), error.value());
  std::string resolved = absolute;
  if (resolved.size() > 1 && resolved.ends_with('/')) resolved.pop_back();
  return resolved;
}

std::string JoinPath(std::string_view folder, std::string_view name) {
  std::string path(folder);
  if (!folder.empty() && !name.empty() && !folder.ends_with('/')) path += '/';
  return path += name;
}

std::string ParentOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return "";
  return std::string(path.substr(0, std::max<size_t>(slash, 1)));
}

std::string NameOf(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

bool Exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool IsFolder(const std::string& path) {
  struct stat facts{};
  return stat(path.c_str(), &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool IsLink(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_symlink(path, ignored);
}

bool IsUrl(std::string_view path) {
  const size_t slash = path.find('/');
  if (slash == std::string_view::npos || slash < 2 || path[slash - 1] != ':') return false;
  return !IsPartitionFolder(path.substr(0, slash));
}

std::string LocalPath(std::string_view path) {
  for (const std::string_view scheme : {"file://localhost", "file://", "file:"}) {
    if (!AsciiEqualsIgnoreCase(path.substr(0, scheme.size()), scheme)) continue;
    const std::string_view rest = path.substr(scheme.size());
    // Anything else names a host, and stays a URL.
    return std::string(rest.starts_with('/') ? rest : path);
  }
  return std::string(path);
}

bool IsHidden(std::string_view name) {
  return name.starts_with('.') || name.ends_with("._COPYING_") ||
         (name.starts_with('_') && !IsPartitionFolder(name));
}

bool IsPartitionFolder(std::string_view name) { return name.find('=') != std::string_view::npos; }

Result<std::vector<FolderEntry>> ListFolder(const std::string& path) {
  std::vector<FolderEntry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder) {
    if (errno == ENOENT) return entries;
    return FailedOn("list", path);
  }
  while (true) {
    errno = 0;
    const dirent* entry = readdir(folder.get());  // NOLINT(concurrency-mt-unsafe): not shared.
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    const bool must_look = entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN;
    entries.push_back(
        {.name = std::string(name),
         .is_folder = must_look ? IsFolder(JoinPath(path, name)) : entry->d_type == DT_DIR});
  }
  if (errno != 0) return FailedOn("list", path);
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

}  // namespace ingate
