#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/io/disk.h"
#include "ingate/parquet/dataset_writer.h"
#include "ingate/parquet/file_format.h"

namespace ingate {

/// Encodes row groups on the threads that call Work, a chunk at a time. A lane is a series of files
/// in one partition, and its groups are written in the order in which they were added.
class RowGroupQueue {
 public:
  /// With `ends_large_files`, a lane also goes on to a new file when one has grown large.
  RowGroupQueue(std::shared_ptr<const FileFormat> format, std::string folder, bool ends_large_files,
                int threads, StopToken stop);

  /// Returns the new lane's number.
  size_t AddLane(std::string partition);

  /// `slices` may be empty if this is the `last` group of a file.
  void Add(size_t lane, std::vector<Slice> slices, bool last);

  /// Returns once no chunk is left to start on, and the disk is not far behind.
  Status Work();

  /// Waits until every file is durable. No other call may be under way, and no work left.
  Result<std::vector<WrittenFile>> Finish();

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// A group's encoded chunks. Reused, so that its pages are touched for the first time only once.
  struct Chunks {
    std::vector<Bytes> bytes;
    std::vector<ChunkSummary> summaries;
  };

  struct Group {
    size_t lane;
    std::vector<Slice> slices;
    bool last;
    int64_t rows = 0;
    size_t started = 0;
    size_t encoded = 0;
    Chunks chunks;
  };

  struct Lane {
    std::string partition;
    std::deque<std::unique_ptr<Group>> groups;
    /// Set while one thread has the members below to itself.
    bool writing = false;
    std::unique_ptr<FileWriter> writer;
    int64_t groups_in_file = 0;
    std::vector<WrittenFile> files;
  };

  Status EncodeNextChunk(Lock* lock);
  void StartWriting(Lane* lane, Lock* lock);
  bool CanWrite(const Lane& lane) const;
  void WriteEncodedGroups(Lane* lane, Lock* lock);
  Status Write(const Group& group, size_t lanes, Lane* lane);
  Status SyncSoon(std::string path);

  const std::shared_ptr<const FileFormat> format_;
  const size_t chunks_;
  const std::string folder_;
  const bool ends_large_files_;
  const size_t most_unwritten_;
  const StopToken stop_;
  std::atomic<int64_t> next_file_ = 0;

  std::mutex mutex_;
  std::condition_variable written_;
  std::deque<Lane> lanes_;
  std::deque<Group*> to_encode_;
  /// Groups that are started and not yet written.
  size_t unwritten_ = 0;
  std::vector<std::unique_ptr<GroupEncoder>> idle_encoders_;
  std::vector<Chunks> idle_chunks_;
  Status status_;
  SyncSet unsynced_;
  size_t unsynced_files_ = 0;
  std::future<Status> background_sync_;
  /// Last, so that they end before anything else is destroyed.
  std::deque<std::future<void>> background_writes_;
};

}  // namespace ingate
