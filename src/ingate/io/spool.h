#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/io/files.h"
#include "ingate/io/stream.h"

namespace ingate {

/// Lets several threads read a stream at any offset that has not been released. Whoever first needs
/// more bytes pulls them, with no lock held. Past a limit, pieces go to a temporary file.
class Spool {
 public:
  Spool(std::unique_ptr<Stream> stream, size_t memory_limit, StopToken stop);

  /// As in Input.
  Result<size_t> ReadAt(int64_t offset, std::span<char> out);
  void Release(int64_t offset);
  int64_t StoredOffset(int64_t offset) const;

  /// How much has been pulled from the stream.
  int64_t pulled() const;

 private:
  struct Piece {
    int64_t begin = 0;
    int64_t end = 0;
    /// Null for a piece in the temporary file.
    std::shared_ptr<char> bytes;
    int64_t spill_offset = 0;
  };

  /// The piece that holds `offset`, or none past the end.
  Result<std::optional<Piece>> Find(int64_t offset);
  /// Fills in the piece that starts at `piece->begin`, and sets `ended` if the stream did.
  Status Pull(bool spill, Piece* piece, bool* ended);
  std::shared_ptr<char> TakeBuffer();

  const size_t max_pieces_in_memory_;
  const StopToken stop_;

  // Changed only by the thread that pulls.
  std::unique_ptr<Stream> stream_;
  std::optional<File> spill_;
  int64_t spill_size_ = 0;

  // Buffers are reused because fresh pages cost more than filling them does.
  std::mutex spare_mutex_;
  std::vector<std::unique_ptr<char[]>> spare_;

  mutable std::mutex mutex_;
  std::condition_variable pull_done_;
  std::deque<Piece> pieces_;
  size_t pieces_in_memory_ = 0;
  int64_t pulled_ = 0;
  int64_t stored_ = 0;
  bool pulling_ = false;
  bool ended_ = false;
  Status failure_;
};

}  // namespace ingate
