#include <algorithm>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include "ingate/columnar/readers.h"

namespace ingate::columnar {
namespace {

// The base class makes ReadAt of Seek and Read, under a lock.
class InputFile final : public arrow::io::RandomAccessFile {
 public:
  InputFile(std::shared_ptr<Input> input, int64_t size) : input_(std::move(input)), size_(size) {}

  Status Close() override { return Status::OK(); }
  bool closed() const override { return false; }
  Result<int64_t> GetSize() override { return size_; }
  Result<int64_t> Tell() const override { return position_; }

  Status Seek(int64_t position) override {
    if (position < 0 || position > size_) return Status::Invalid("an offset lies outside the file");
    position_ = position;
    return Status::OK();
  }

  Result<int64_t> Read(int64_t size, void* out) override {
    const std::span<char> bytes(static_cast<char*>(out), Available(size));
    ARROW_ASSIGN_OR_RAISE(const size_t count, input_->ReadAt(position_, bytes));
    position_ += static_cast<int64_t>(count);
    return static_cast<int64_t>(count);
  }

  Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(Available(size)));
    ARROW_RETURN_NOT_OK(Read(buffer->size(), buffer->mutable_data()));
    return buffer;
  }

 private:
  int64_t Available(int64_t size) const { return std::clamp<int64_t>(size, 0, size_ - position_); }

  std::shared_ptr<Input> input_;
  int64_t size_;
  int64_t position_ = 0;
};

// A pipe or a compressed file is read to its end, which leaves it in its spool.
Result<int64_t> SizeOf(Input* input) {
  if (const std::optional<int64_t> size = input->size()) return *size;
  std::string buffer(size_t{1} << 20, '\0');
  for (int64_t size = 0;; size += std::ssize(buffer)) {
    ARROW_ASSIGN_OR_RAISE(const size_t count, input->ReadAt(size, buffer));
    if (count < buffer.size()) return size + static_cast<int64_t>(count);
  }
}

}  // namespace

Result<RandomAccess> AsArrowFile(const std::shared_ptr<Input>& input) {
  ARROW_ASSIGN_OR_RAISE(const int64_t size, SizeOf(input.get()));
  return std::make_shared<InputFile>(input, size);
}

}  // namespace ingate::columnar
