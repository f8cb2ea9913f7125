#include "ingate/io/decoded_input.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "ingate/base/bytes.h"
#include "ingate/io/decoder.h"
#include "ingate/io/spool.h"

namespace ingate {
namespace {

constexpr size_t kWindowBytes = size_t{64} << 10;

/// Moves through the original bytes, and keeps the next few in view.
class Window {
 public:
  explicit Window(Input* original) : original_(original) {}

  /// Brings into view more bytes than any character has, or all that are left.
  Status Fill() {
    if (reaches_end_ || bytes_.size() >= Stream::kLeastRoom) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const size_t count,
                          original_->ReadAt(offset_, {buffer_.Extend(kWindowBytes), kWindowBytes}));
    bytes_ = {buffer_.data(), count};
    reaches_end_ = count < kWindowBytes;
    return Status::OK();
  }

  /// Decodes from the first `most` bytes in view, and moves past what was read.
  Decoder::Step Decode(Decoder* decoder, size_t most, std::span<char> out) {
    const auto step =
        decoder->Decode(bytes_.substr(0, most), out, reaches_end_ && most > bytes_.size());
    bytes_.remove_prefix(step.read);
    offset_ += static_cast<int64_t>(step.read);
    return step;
  }

  int64_t offset() const { return offset_; }
  int64_t stored_offset() const { return original_->StoredOffset(offset_); }

 private:
  Input* original_;
  Scratch<char> buffer_;
  std::string_view bytes_;
  int64_t offset_ = 0;
  bool reaches_end_ = false;
};

class DecodedStream final : public Stream {
 public:
  DecodedStream(Input* original, std::unique_ptr<Decoder> decoder)
      : window_(original), decoder_(std::move(decoder)) {}

  Result<size_t> Read(std::span<char> out) override {
    while (true) {
      ARROW_RETURN_NOT_OK(window_.Fill());
      const auto step = window_.Decode(decoder_.get(), SIZE_MAX, out);
      if (step.written > 0 || step.read == 0) return step.written;
    }
  }

  int64_t stored_offset() const override { return window_.stored_offset(); }

 private:
  Window window_;
  std::unique_ptr<Decoder> decoder_;
};

/// Finds where offsets in the text lie in the original. It only moves forward.
class Follower {
 public:
  virtual ~Follower() = default;

  /// Moves to `target`, or close to it if that is inside a character.
  virtual Status MoveTo(int64_t target) = 0;

  int64_t text_offset = 0;
  int64_t original_offset = 0;
};

/// Where characters have a fixed width, counting those of the text is enough.
class CountingFollower final : public Follower {
 public:
  CountingFollower(Spool* text, size_t width, size_t mark_bytes) : text_(text), width_(width) {
    original_offset = static_cast<int64_t>(mark_bytes);
  }

  Status MoveTo(int64_t target) override {
    while (text_offset < target) {
      const size_t size = std::min<size_t>(target - text_offset, kWindowBytes);
      const std::span<char> text(scratch_.Extend(size), size);
      ARROW_RETURN_NOT_OK(text_->ReadAt(text_offset, text));
      size_t units = Count(text, [](uint8_t byte) { return (byte & 0xc0) != 0x80; });
      // In UTF-16, a character with four bytes in UTF-8 is a surrogate pair.
      if (width_ == 2) units += Count(text, [](uint8_t byte) { return (byte & 0xf8) == 0xf0; });
      original_offset += static_cast<int64_t>(units * width_);
      text_offset += std::ssize(text);
    }
    return Status::OK();
  }

 private:
  /// Sums of one byte over runs of a fixed length become vector code.
  template <typename Test>
  static size_t Count(std::span<const char> text, Test test) {
    constexpr size_t kRun = 128;
    size_t count = 0;
    for (; text.size() >= kRun; text = text.subspan(kRun)) {
      uint8_t in_run = 0;
      for (const char byte : text.first<kRun>()) in_run += test(byte) ? 1 : 0;
      count += in_run;
    }
    return count + std::ranges::count_if(text, test);
  }

  Spool* text_;
  size_t width_;
  Scratch<char> scratch_;
};

/// Decodes the original a second time, with just the room that takes it to the target.
class DecodingFollower final : public Follower {
 public:
  DecodingFollower(Input* original, std::unique_ptr<Decoder> decoder)
      : window_(original), decoder_(std::move(decoder)) {}

  Status MoveTo(int64_t target) override {
    // A decoder reads on while it need not write: through shift sequences, or a letter that it
    // holds back. So it is offered too little to reach the target, and at last single bytes.
    constexpr size_t kMostGrowth = 16;
    size_t extra = 1;
    while (text_offset < target && extra <= Stream::kLeastRoom) {
      ARROW_RETURN_NOT_OK(window_.Fill());
      const size_t room = std::min<size_t>(target - text_offset, kWindowBytes);
      const auto step = window_.Decode(decoder_.get(), (room / kMostGrowth) + extra,
                                       {scratch_.Extend(room), room});
      text_offset += static_cast<int64_t>(step.written);
      original_offset = window_.offset();
      if (step.full) break;
      extra = step.read > 0 ? 1 : extra + 1;
    }
    return Status::OK();
  }

 private:
  Window window_;
  std::unique_ptr<Decoder> decoder_;
  Scratch<char> scratch_;
};

class DecodedInput final : public Input {
 public:
  DecodedInput(std::unique_ptr<Input> original, std::unique_ptr<Decoder> decoder,
               size_t memory_limit, StopToken stop)
      : original_(std::move(original)),
        text_(std::make_unique<DecodedStream>(original_.get(), std::move(decoder)), memory_limit,
              stop) {}

  Status StartFollower(std::unique_ptr<Decoder> decoder) {
    const size_t width = decoder->fixed_width();
    if (width == 0) {
      follower_ = std::make_unique<DecodingFollower>(original_.get(), std::move(decoder));
      return Status::OK();
    }
    // A first unit that is read and yields nothing is a byte order mark.
    std::array<char, 4> unit{};
    std::array<char, Stream::kLeastRoom> out{};
    ARROW_ASSIGN_OR_RAISE(const size_t size, original_->ReadAt(0, {unit.data(), width}));
    const auto step = decoder->Decode({unit.data(), size}, out, /*last=*/false);
    follower_ =
        std::make_unique<CountingFollower>(&text_, width, step.written == 0 ? step.read : 0);
    return Status::OK();
  }

  Result<size_t> ReadAt(int64_t offset, std::span<char> out) override {
    return text_.ReadAt(offset, out);
  }

  Status Release(int64_t offset) override {
    const std::scoped_lock lock(follower_mutex_);
    offset = std::min(offset, text_.pulled());
    ARROW_RETURN_NOT_OK(follower_->MoveTo(offset));
    text_.Release(offset);
    return original_->Release(follower_->original_offset);
  }

  Result<Original> Undecode(int64_t begin, int64_t end) override {
    const std::scoped_lock lock(follower_mutex_);
    ARROW_ASSIGN_OR_RAISE(const int64_t first, Locate(begin));
    ARROW_ASSIGN_OR_RAISE(const int64_t last, Locate(end));
    Original original{.offset = first, .bytes = std::string(last - first, '\0')};
    ARROW_ASSIGN_OR_RAISE(const size_t size, original_->ReadAt(first, original.bytes));
    original.bytes.resize(size);  // The last code unit may be cut short.
    return original;
  }

  std::optional<int64_t> size() const override { return std::nullopt; }
  int64_t StoredOffset(int64_t offset) const override { return text_.StoredOffset(offset); }
  bool decoded() const override { return true; }
  Status CheckUnchanged() const override { return original_->CheckUnchanged(); }

 private:
  Result<int64_t> Locate(int64_t offset) {
    ARROW_RETURN_NOT_OK(follower_->MoveTo(std::min(offset, text_.pulled())));
    if (follower_->text_offset == offset) return follower_->original_offset;
    ARROW_RETURN_NOT_OK(CheckUnchanged());
    return CouldNotRun("INTERNAL_ERROR", "A record's original bytes were asked for out of order.");
  }

  std::unique_ptr<Input> original_;
  Spool text_;
  std::mutex follower_mutex_;
  std::unique_ptr<Follower> follower_;
};

}  // namespace

Result<std::unique_ptr<Input>> Decode(std::unique_ptr<Input> original, const std::string& encoding,
                                      size_t memory_limit, StopToken stop) {
  ARROW_ASSIGN_OR_RAISE(auto first, Decoder::Make(encoding));
  ARROW_ASSIGN_OR_RAISE(auto second, Decoder::Make(encoding));
  auto input =
      std::make_unique<DecodedInput>(std::move(original), std::move(first), memory_limit, stop);
  ARROW_RETURN_NOT_OK(input->StartFollower(std::move(second)));
  return input;
}

}  // namespace ingate
