#include "ingate/source/bad_records.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <random>
#include <tuple>

#include <fmt/chrono.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/disk.h"
#include "ingate/io/files.h"

namespace ingate::source {
namespace {

void AppendLine(std::string_view path, int64_t first_line, const BadRecord& record,
                std::string* out) {
  const auto add = [&](std::string_view before, std::string_view text) {
    *out += before;
    AppendJsonString(text, out);
  };
  add(R"({"path":)", path);
  add(fmt::format(R"(,"line":{},"reason":)", first_line + record.line), ReasonName(record.cause));
  if (record.column.empty()) {
    *out += R"(,"column":null)";
  } else {
    add(R"(,"column":)", record.column);
  }
  add(R"(,"message":)", record.message);
  add(R"(,"record":)", record.text);
  *out += "}\n";
}

}  // namespace

void BadRecords::Open(const std::string& path) {
  std::error_code ignored;
  const std::pair<int64_t, int64_t> now(
      std::filesystem::file_size(path, ignored),
      std::filesystem::last_write_time(path, ignored).time_since_epoch().count());
  const std::scoped_lock lock(mutex_);
  if (Progress& file = files_[path]; file.size_and_time != now) file = {now};
}

Status BadRecords::Add(const std::string& path, int64_t earlier, int64_t first_line,
                       std::span<const BadRecord> records) {
  const std::scoped_lock lock(mutex_);
  int64_t& written = files_[path].written;
  const int64_t known = std::max<int64_t>(written - earlier, 0);
  if (known >= std::ssize(records)) return Status::OK();
  const std::string shown_path = AsUtf8(path);
  std::string lines;
  for (const BadRecord& record : records.subspan(known)) {
    AppendLine(shown_path, first_line, record, &lines);
  }
  ARROW_RETURN_NOT_OK(Append(lines));
  written = earlier + std::ssize(records);
  return Status::OK();
}

Status BadRecords::Append(std::string_view lines) {
  if (part_.empty()) {
    std::random_device random;
    part_ = JoinPath(root_, fmt::format("{:%Y%m%dT%H%M%S}/bad_records/part-{:08x}{:08x}.json",
                                        fmt::gmtime(std::time(nullptr)), random(), random()));
  }
  // The user may have moved the earlier ones away.
  if (!Exists(part_)) {
    ARROW_RETURN_NOT_OK(MakeFolders(ParentOf(part_)));
    size_ = 0;
  }
  ARROW_ASSIGN_OR_RAISE(const File file, File::Open(part_, O_WRONLY | O_CREAT));
  synced_ = false;
  Status status = file.WriteAt(size_, lines);
  if (status.ok()) {
    size_ += std::ssize(lines);
  } else {
    std::ignore = ftruncate(file.descriptor(), size_);
  }
  return status;
}

Status BadRecords::Sync() {
  const std::scoped_lock lock(mutex_);
  if (synced_) return Status::OK();
  SyncSet paths;
  paths.Add(part_);
  paths.AddWithAncestors(ParentOf(part_));
  ARROW_RETURN_NOT_OK(paths.Sync());
  synced_ = true;
  return Status::OK();
}

}  // namespace ingate::source
