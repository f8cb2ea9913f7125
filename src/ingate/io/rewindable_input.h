#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "ingate/io/input.h"

namespace ingate {

/// Holds on to the start of a pipe for as long as that costs only memory, so that a short one can
/// be read again.
class RewindableInput final : public Input {
 public:
  explicit RewindableInput(std::shared_ptr<Input> input)
      : input_(std::move(input)), can_rewind_(!input_->decoded()) {}

  bool can_rewind() const { return can_rewind_; }

  Status Release(int64_t offset) override {
    constexpr int64_t kKept = 24 << 20;
    if (offset > kKept) can_rewind_ = false;
    return can_rewind_ ? Status::OK() : input_->Release(offset);
  }

  Result<size_t> ReadAt(int64_t offset, std::span<char> out) override {
    return input_->ReadAt(offset, out);
  }
  std::optional<int64_t> size() const override { return input_->size(); }
  int64_t StoredOffset(int64_t offset) const override { return input_->StoredOffset(offset); }
  bool decoded() const override { return input_->decoded(); }
  Result<Original> Undecode(int64_t begin, int64_t end) override {
    return input_->Undecode(begin, end);
  }
  Status CheckUnchanged() const override { return input_->CheckUnchanged(); }

 private:
  std::shared_ptr<Input> input_;
  std::atomic<bool> can_rewind_;
};

}  // namespace ingate
