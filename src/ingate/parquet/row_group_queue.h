#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/parquet/chunk_encoder.h"
#include "ingate/parquet/dataset_writer.h"
#include "ingate/parquet/file_writer.h"

namespace ingate {

/// Encodes row groups on the threads that call Work, a column at a time, and writes each
/// partition's groups in the order in which they were added.
class RowGroupQueue {
 public:
  RowGroupQueue(std::shared_ptr<const FileFormat> format, std::vector<Leaf> leaves,
                std::string folder, int threads, StopToken stop);

  /// Returns the new partition's number.
  size_t AddPartition(std::string partition);

  /// `slices` may be empty if this is the partition's `last` group.
  void Add(size_t partition, std::vector<Slice> slices, bool last);

  /// Returns once no column is left to start on, and the disk is not far behind.
  Status Work();

  /// Waits for the last writes. No other call may be under way, and no work left.
  Result<std::vector<WrittenFile>> Finish();

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// A group's encoded columns. Reused, so that its pages are touched for the first time only once.
  struct Chunks {
    std::vector<Bytes> bytes;
    std::vector<ChunkSummary> summaries;
  };

  struct Group {
    size_t partition;
    std::vector<Slice> slices;
    bool last;
    int64_t rows = 0;
    size_t started = 0;
    size_t encoded = 0;
    Chunks chunks;
  };

  struct Partition {
    std::string name;
    std::deque<std::unique_ptr<Group>> groups;
    /// Set while one thread has the members below to itself.
    bool writing = false;
    std::optional<FileWriter> writer;
    std::vector<WrittenFile> files;
  };

  Status EncodeNextColumn(Lock* lock);
  void StartWriting(Partition* partition, Lock* lock);
  bool CanWrite(const Partition& partition) const;
  void WriteEncodedGroups(Partition* partition, Lock* lock);
  Status Write(const Group& group, size_t partitions, Partition* partition);

  const std::shared_ptr<const FileFormat> format_;
  const std::vector<Leaf> leaves_;
  const std::string folder_;
  const size_t most_unwritten_;
  const StopToken stop_;
  std::atomic<int64_t> next_file_ = 0;

  std::mutex mutex_;
  std::condition_variable written_;
  std::deque<Partition> partitions_;
  std::deque<Group*> to_encode_;
  /// Groups that are started and not yet written.
  size_t unwritten_ = 0;
  std::vector<std::unique_ptr<ChunkEncoder>> idle_encoders_;
  std::vector<Chunks> idle_chunks_;
  Status status_;
  /// Last, so that they end before anything else is destroyed.
  std::deque<std::future<void>> background_writes_;
};

}  // namespace ingate
