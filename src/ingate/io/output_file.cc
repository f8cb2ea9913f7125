#include "ingate/io/output_file.h"

#include <fcntl.h>

#include "ingate/io/files.h"

namespace ingate {

Status OutputFile::Append(std::span<const std::string_view> pieces) {
  constexpr size_t kWorthAWrite = 32 << 10;
  constexpr int64_t kWorthWritingBack = 256 << 10;
  ARROW_ASSIGN_OR_RAISE(const File file,
                        File::Open(path_, O_WRONLY | (size_ == 0 ? O_CREAT | O_EXCL : 0)));
  const int64_t start = size_;
  const auto write = [&](std::string_view bytes) {
    return file.WriteAt(std::exchange(size_, size_ + std::ssize(bytes)), bytes);
  };
  std::string small;
  for (const std::string_view piece : pieces) {
    if (small.size() + piece.size() >= kWorthAWrite) {
      ARROW_RETURN_NOT_OK(write(small));
      small.clear();
    }
    if (piece.size() >= kWorthAWrite) {
      ARROW_RETURN_NOT_OK(write(piece));
    } else {
      small += piece;
    }
  }
  ARROW_RETURN_NOT_OK(write(small));
  // The disk then works while we do, and the final sync is short. That sync reports any failure.
  if (size_ - start >= kWorthWritingBack) {
    sync_file_range(file.descriptor(), start, size_ - start, SYNC_FILE_RANGE_WRITE);
  }
  return Status::OK();
}

}  // namespace ingate
