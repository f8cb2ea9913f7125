#include "ingate/io/input.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/decoded_input.h"
#include "ingate/io/decoder.h"
#include "ingate/io/decompress.h"
#include "ingate/io/files.h"
#include "ingate/io/spool.h"

namespace ingate {
namespace {

constexpr size_t kMemoryLimit = size_t{32} << 20;

/// An open source, and how it looked at that moment.
struct StoredFile {
  static Result<std::shared_ptr<StoredFile>> Open(const SourceFile& source) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer, deaf to a stop.
    const int descriptor =
        source.path == kStandardInput
            ? fcntl(source.descriptor, F_DUPFD_CLOEXEC, 0)
            : open(source.path.c_str(), O_RDONLY | O_CLOEXEC | (source.read_once ? O_NONBLOCK : 0));
    if (const int error_number = errno; descriptor < 0) {
      return SystemError("open", Printable(source.path), error_number);
    }
    auto stored = std::make_shared<StoredFile>(StoredFile{.file = File(descriptor, source.path)});
    if (fstat(descriptor, &stored->facts) != 0) return stored->file.Failed("open");
    // A roomy pipe lets its writer work while we do. A refusal costs only speed.
    if (S_ISFIFO(stored->facts.st_mode)) fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
    return stored;
  }

  Status CheckUnchanged() const {
    if (!S_ISREG(facts.st_mode)) return Status::OK();
    struct stat now{};
    if (fstat(file.descriptor(), &now) != 0) return file.Failed("read");
    const bool same = now.st_size == facts.st_size && now.st_mtim.tv_sec == facts.st_mtim.tv_sec &&
                      now.st_mtim.tv_nsec == facts.st_mtim.tv_nsec;
    return same ? Status::OK() : Changed();
  }

  Status Changed() const {
    return Unreadable("FAILED_READ_FILE.FILE_CHANGED",
                      fmt::format("{} changed while it was being read. Run again once it is "
                                  "complete.",
                                  Printable(file.path())));
  }

  File file;
  struct stat facts{};
};

class FileStream final : public Stream {
 public:
  FileStream(std::shared_ptr<StoredFile> stored, StopToken stop)
      : stored_(std::move(stored)), stop_(stop) {}

  /// The first kMagicBytes, which Read still returns. Call it once, before Read.
  Result<std::string> Peek() {
    std::string head(kMagicBytes, '\0');
    size_t size = 0;
    while (size < head.size() && !ended_) {
      ARROW_ASSIGN_OR_RAISE(const size_t count, Read(std::span(head).subspan(size)));
      size += count;
    }
    head.resize(size);
    peeked_ = head;
    return head;
  }

  Result<size_t> Read(std::span<char> out) override {
    if (!peeked_.empty()) return std::exchange(peeked_, {}).copy(out.data(), out.size());
    constexpr int kStopCheckMilliseconds = 25;
    const File& file = stored_->file;
    while (!ended_) {
      ARROW_RETURN_NOT_OK(stop_.Check());
      pollfd wanted{.fd = file.descriptor(), .events = POLLIN};
      const int ready = poll(&wanted, 1, kStopCheckMilliseconds);
      if (ready == 0) continue;
      const ssize_t count = ready < 0 ? -1 : read(file.descriptor(), out.data(), out.size());
      if (count > 0) {
        offset_ += count;
        return count;
      }
      if (count < 0 && errno != EINTR && errno != EAGAIN) return file.Failed("read");
      ended_ = count == 0;
    }
    // Ctrl-C ends the program that feeds a pipe too, and that is not the end of its data.
    ARROW_RETURN_NOT_OK(stop_.Check());
    return 0;
  }

  int64_t stored_offset() const override { return offset_; }

 private:
  std::shared_ptr<StoredFile> stored_;
  StopToken stop_;
  std::string peeked_;
  int64_t offset_ = 0;
  bool ended_ = false;
};

/// The decompressed bytes of a file, as they are.
class RawInput : public Input {
 public:
  explicit RawInput(std::shared_ptr<StoredFile> stored) : stored_(std::move(stored)) {}

  bool decoded() const final { return false; }
  Status CheckUnchanged() const final { return stored_->CheckUnchanged(); }
  Result<Original> Undecode(int64_t /*begin*/, int64_t /*end*/) final {
    return CouldNotRun("INTERNAL_ERROR", "Text that was not decoded has no other original.");
  }

 protected:
  const StoredFile& stored() const { return *stored_; }

 private:
  std::shared_ptr<StoredFile> stored_;
};

class PlainInput final : public RawInput {
 public:
  using RawInput::RawInput;

  Result<size_t> ReadAt(int64_t offset, std::span<char> out) override {
    const size_t wanted = std::clamp<int64_t>(length() - offset, 0, std::ssize(out));
    ARROW_ASSIGN_OR_RAISE(const size_t count, stored().file.ReadAt(offset, out.first(wanted)));
    if (count < wanted) return stored().Changed();
    return count;
  }

  Status Release(int64_t /*offset*/) override { return Status::OK(); }
  std::optional<int64_t> size() const override { return length(); }
  int64_t StoredOffset(int64_t offset) const override { return std::min(offset, length()); }

 private:
  int64_t length() const { return stored().facts.st_size; }
};

class SpooledInput final : public RawInput {
 public:
  SpooledInput(std::shared_ptr<StoredFile> stored, std::unique_ptr<Stream> stream,
               size_t memory_limit, StopToken stop)
      : RawInput(std::move(stored)), spool_(std::move(stream), memory_limit, stop) {}

  Result<size_t> ReadAt(int64_t offset, std::span<char> out) override {
    return spool_.ReadAt(offset, out);
  }

  Status Release(int64_t offset) override {
    spool_.Release(offset);
    return Status::OK();
  }

  std::optional<int64_t> size() const override { return std::nullopt; }
  int64_t StoredOffset(int64_t offset) const override { return spool_.StoredOffset(offset); }

 private:
  Spool spool_;
};

Result<std::unique_ptr<Input>> OpenRaw(const SourceFile& file, size_t memory_limit,
                                       StopToken stop) {
  ARROW_ASSIGN_OR_RAISE(const auto stored, StoredFile::Open(file));
  auto file_stream = std::make_unique<FileStream>(stored, stop);
  ARROW_ASSIGN_OR_RAISE(const std::string head, file_stream->Peek());
  ARROW_ASSIGN_OR_RAISE(const Compression compression, RecogniseCompression(head, file.path));

  std::unique_ptr<Stream> stream = std::move(file_stream);
  // Files that the kernel makes up as they are read claim to be empty.
  const bool has_size = S_ISREG(stored->facts.st_mode) && stored->facts.st_size >= std::ssize(head);
  if (compression != Compression::kNone) {
    ARROW_ASSIGN_OR_RAISE(stream, Decompress(std::move(stream), compression, file.path));
  } else if (has_size && !file.read_once) {
    return std::make_unique<PlainInput>(stored);
  }
  return std::make_unique<SpooledInput>(stored, std::move(stream), memory_limit, stop);
}

}  // namespace

Result<std::unique_ptr<Input>> Input::Open(const SourceFile& file, const std::string& encoding,
                                           StopToken stop) {
  if (NamesUtf8(encoding)) return OpenRaw(file, kMemoryLimit, stop);
  ARROW_ASSIGN_OR_RAISE(auto original, OpenRaw(file, kMemoryLimit / 2, stop));
  return Decode(std::move(original), encoding, kMemoryLimit / 2, stop);
}

Status CheckEncoding(const std::string& encoding) {
  return NamesUtf8(encoding) ? Status::OK() : Decoder::Make(encoding).status();
}

}  // namespace ingate
