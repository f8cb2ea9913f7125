#include "ingate/io/spool.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "ingate/base/parallel.h"

namespace ingate {
namespace {

constexpr size_t kPieceBytes = size_t{256} << 10;

}  // namespace

Spool::Spool(std::unique_ptr<Stream> stream, size_t memory_limit, StopToken stop)
    : max_pieces_in_memory_(memory_limit / kPieceBytes), stop_(stop), stream_(std::move(stream)) {}

Result<size_t> Spool::ReadAt(int64_t offset, std::span<char> out) {
  size_t filled = 0;
  while (filled < out.size()) {
    ARROW_ASSIGN_OR_RAISE(const std::optional<Piece> piece, Find(offset));
    if (!piece) break;
    const int64_t skip = offset - piece->begin;
    const auto part =
        out.subspan(filled, std::min<size_t>(out.size() - filled, piece->end - offset));
    if (piece->bytes) {
      std::memcpy(part.data(), piece->bytes.get() + skip, part.size());
    } else {
      ARROW_RETURN_NOT_OK(spill_->ReadAt(piece->spill_offset + skip, part));
      // Fails if the piece was released meanwhile, in which case we may have read a hole.
      ARROW_RETURN_NOT_OK(Find(offset));
    }
    filled += part.size();
    offset += std::ssize(part);
  }
  return filled;
}

void Spool::Release(int64_t offset) {
  std::vector<Piece> released;
  {
    const std::scoped_lock lock(mutex_);
    for (; !pieces_.empty() && pieces_.front().end <= offset; pieces_.pop_front()) {
      if (pieces_.front().bytes) --pieces_in_memory_;
      released.push_back(std::move(pieces_.front()));
    }
  }
  for (const Piece& piece : released) {
    if (piece.bytes) continue;
    // A file system without holes gives the space back when the file closes.
    fallocate(spill_->descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, piece.spill_offset,
              kPieceBytes);
  }
}

int64_t Spool::StoredOffset(int64_t offset) const {
  const std::scoped_lock lock(mutex_);
  if (offset >= pulled_) return stored_;
  return static_cast<int64_t>(static_cast<double>(stored_) / static_cast<double>(pulled_) *
                              static_cast<double>(offset));
}

int64_t Spool::pulled() const {
  const std::scoped_lock lock(mutex_);
  return pulled_;
}

Result<std::optional<Spool::Piece>> Spool::Find(int64_t offset) {
  std::unique_lock lock(mutex_);
  while (offset >= pulled_) {
    ARROW_RETURN_NOT_OK(failure_);
    if (ended_) return std::nullopt;
    if (pulling_) {
      pull_done_.wait(lock);
      continue;
    }
    pulling_ = true;
    const bool spill = pieces_in_memory_ >= max_pieces_in_memory_;
    Piece piece{.begin = pulled_};
    bool ended = false;
    lock.unlock();
    const Status status = Guarded([&] { return Pull(spill, &piece, &ended); });
    lock.lock();
    pulling_ = false;
    pull_done_.notify_all();
    failure_ = status;
    ARROW_RETURN_NOT_OK(failure_);
    pieces_.push_back(piece);
    if (!spill) ++pieces_in_memory_;
    pulled_ = piece.end;
    stored_ = stream_->stored_offset();
    ended_ = ended;
  }
  const auto piece = std::ranges::upper_bound(pieces_, offset, {}, &Piece::end);
  if (piece == pieces_.end() || offset < piece->begin) {
    return CouldNotRun("INTERNAL_ERROR", "A part of the input was read after its release.");
  }
  return *piece;
}

Status Spool::Pull(bool spill, Piece* piece, bool* ended) {
  ARROW_RETURN_NOT_OK(stop_.Check());
  std::shared_ptr<char> buffer = TakeBuffer();
  size_t size = 0;
  while (!*ended && kPieceBytes - size >= Stream::kLeastRoom) {
    ARROW_ASSIGN_OR_RAISE(const size_t count,
                          stream_->Read({buffer.get() + size, kPieceBytes - size}));
    size += count;
    *ended = count == 0;
  }
  piece->end = piece->begin + static_cast<int64_t>(size);
  if (!spill) {
    piece->bytes = std::move(buffer);
    return Status::OK();
  }
  if (!spill_) {
    ARROW_ASSIGN_OR_RAISE(spill_, File::Temporary());
  }
  piece->spill_offset = spill_size_;
  spill_size_ += kPieceBytes;
  return spill_->WriteAt(piece->spill_offset, {buffer.get(), size});
}

std::shared_ptr<char> Spool::TakeBuffer() {
  std::unique_ptr<char[]> buffer;
  if (const std::scoped_lock lock(spare_mutex_); !spare_.empty()) {
    buffer = std::move(spare_.back());
    spare_.pop_back();
  }
  if (!buffer) buffer = std::make_unique_for_overwrite<char[]>(kPieceBytes);
  return {buffer.release(), [this](char* bytes) {
            const std::scoped_lock lock(spare_mutex_);
            spare_.emplace_back(bytes);
          }};
}

}  // namespace ingate
