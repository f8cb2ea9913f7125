#include "ingate/io/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include <arrow/buffer.h>

#include "ingate/io/files.h"

namespace ingate {
namespace {

// Direct writes start and end on multiples of this, in the file and in memory.
constexpr int64_t kAlignment = 4096;
constexpr int64_t kLargestWrite = 2 << 20;
constexpr int64_t kWorthWritingEarly = 64 << 10;

// Hands out pieces as one run of bytes.
class Joined {
 public:
  explicit Joined(std::span<const std::string_view> pieces) : pieces_(pieces) {}

  void CopyNext(char* out, size_t size) {
    while (size > 0) {
      const size_t copied = pieces_[0].copy(out, size, used_);
      out += copied;
      size -= copied;
      used_ += copied;
      if (used_ < pieces_[0].size()) continue;
      pieces_ = pieces_.subspan(1);
      used_ = 0;
    }
  }

 private:
  std::span<const std::string_view> pieces_;
  size_t used_ = 0;
};

}  // namespace

Status OutputFile::Append(std::span<const std::string_view> pieces) {
  int64_t end = size_;
  for (const std::string_view piece : pieces) end += std::ssize(piece);
  ARROW_ASSIGN_OR_RAISE(const File cached,
                        File::Open(path_, O_WRONLY | (size_ == 0 ? O_CREAT | O_EXCL : 0)));
  ARROW_ASSIGN_OR_RAISE(const auto buffer,
                        arrow::AllocateBuffer(std::min(end - size_, kLargestWrite), kAlignment));
  Joined bytes(pieces);
  const auto write_up_to = [&](const File& file, int64_t offset) -> Status {
    while (size_ < offset) {
      const auto size = static_cast<size_t>(std::min(offset - size_, kLargestWrite));
      bytes.CopyNext(buffer->mutable_data_as<char>(), size);
      const std::string_view next(buffer->data_as<char>(), size);
      // Some file systems take the flag, and then refuse the write.
      if (!file.WriteAt(size_, next).ok()) ARROW_RETURN_NOT_OK(cached.WriteAt(size_, next));
      size_ += std::ssize(next);
    }
    return Status::OK();
  };
  if (const int64_t size = end - size_; size < kDirectBytes) {
    ARROW_RETURN_NOT_OK(write_up_to(cached, end));
    // Only a hint, which leaves the commit's sync less to wait for.
    if (size >= kWorthWritingEarly)
      sync_file_range(cached.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
    return Status::OK();
  }
  // Filling the page cache costs as much as parsing the text did, and a sync has to follow anyway.
  if (const Result<File> direct = File::Open(path_, O_WRONLY | O_DIRECT); direct.ok()) {
    ARROW_RETURN_NOT_OK(write_up_to(cached, (size_ + kAlignment - 1) / kAlignment * kAlignment));
    ARROW_RETURN_NOT_OK(write_up_to(*direct, end / kAlignment * kAlignment));
  }
  ARROW_RETURN_NOT_OK(write_up_to(cached, end));
  // Else the disk's own cache holds it all until the commit, which then waits for it.
  return fdatasync(cached.descriptor()) == 0 ? Status::OK() : cached.Failed("sync");
}

}  // namespace ingate
