#include "ingate/parquet/row_group_queue.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "ingate/base/parallel.h"
#include "ingate/io/files.h"
#include "ingate/io/output_file.h"

namespace ingate {
namespace {

constexpr int64_t kFileBytes = int64_t{512} << 20;
constexpr int64_t kMostRowGroupsInFile = 4096;
// What the footers of all open files may take before files are ended early.
constexpr int64_t kFooterMemory = 48 << 20;
constexpr size_t kFilesToSync = 32;

template <typename T>
bool IsReady(const std::future<T>& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

template <typename T>
T TakeLast(std::vector<T>* items) {
  if (items->empty()) return {};
  T last = std::move(items->back());
  items->pop_back();
  return last;
}

}  // namespace

RowGroupQueue::RowGroupQueue(std::shared_ptr<const FileFormat> format, std::string folder,
                             bool ends_large_files, int threads, StopToken stop)
    : format_(std::move(format)),
      chunks_(format_->chunks()),
      folder_(std::move(folder)),
      ends_large_files_(ends_large_files),
      most_unwritten_(threads + 1),
      stop_(stop) {}

size_t RowGroupQueue::AddLane(std::string partition) {
  const std::scoped_lock lock(mutex_);
  lanes_.emplace_back().partition = std::move(partition);
  return lanes_.size() - 1;
}

void RowGroupQueue::Add(size_t lane, std::vector<Slice> slices, bool last) {
  const std::scoped_lock lock(mutex_);
  auto& groups = lanes_[lane].groups;
  groups.push_back(std::make_unique<Group>(Group{lane, std::move(slices), last}));
  for (const Slice& slice : groups.back()->slices) groups.back()->rows += slice.rows;
  to_encode_.push_back(groups.back().get());
}

Status RowGroupQueue::Work() {
  Lock lock(mutex_);
  while (status_.ok() && !to_encode_.empty()) {
    if (to_encode_.front()->started == 0 && unwritten_ >= most_unwritten_) {
      written_.wait(lock);
      continue;
    }
    const Status status = Guarded([&] { return EncodeNextChunk(&lock); });
    if (!lock.owns_lock()) lock.lock();
    status_ &= status;
    if (!status.ok()) written_.notify_all();
  }
  return status_;
}

Status RowGroupQueue::EncodeNextChunk(Lock* lock) {
  Group* group = to_encode_.front();
  const size_t chunk = group->started++;
  if (group->started == chunks_) to_encode_.pop_front();
  if (chunk == 0) {
    ++unwritten_;
    group->chunks = TakeLast(&idle_chunks_);
    group->chunks.bytes.resize(chunks_);
    group->chunks.summaries.resize(chunks_);
  }
  Bytes& bytes = group->chunks.bytes[chunk];
  bytes.Clear();
  if (!group->slices.empty()) {
    std::unique_ptr<GroupEncoder> encoder = TakeLast(&idle_encoders_);
    lock->unlock();
    if (!encoder) encoder = format_->MakeEncoder();
    ARROW_ASSIGN_OR_RAISE(group->chunks.summaries[chunk],
                          encoder->Encode(group->slices, chunk, stop_, &bytes));
    lock->lock();
    idle_encoders_.push_back(std::move(encoder));
  }
  ++group->encoded;
  if (group->encoded < chunks_) return Status::OK();
  // The rows are freed now rather than after the wait for the disk, and outside the lock.
  const std::vector<Slice> rows = std::move(group->slices);
  StartWriting(&lanes_[group->lane], lock);
  lock->unlock();
  return Status::OK();
}

void RowGroupQueue::StartWriting(Lane* lane, Lock* lock) {
  if (lane->writing || !CanWrite(*lane)) return;
  lane->writing = true;
  int64_t size = 0;
  for (const Bytes& chunk : lane->groups.front()->chunks.bytes) size += std::ssize(chunk);
  if (size < OutputFile::kDirectBytes) {
    WriteEncodedGroups(lane, lock);
    return;
  }
  // A thread that only waits for the disk leaves the core to others.
  std::erase_if(background_writes_, IsReady<void>);
  background_writes_.push_back(std::async(std::launch::async, [this, lane] {
    Lock own_lock(mutex_);
    WriteEncodedGroups(lane, &own_lock);
  }));
}

bool RowGroupQueue::CanWrite(const Lane& lane) const {
  return status_.ok() && !lane.groups.empty() && lane.groups.front()->encoded == chunks_;
}

void RowGroupQueue::WriteEncodedGroups(Lane* lane, Lock* lock) {
  while (CanWrite(*lane)) {
    const std::unique_ptr<Group> group = std::move(lane->groups.front());
    lane->groups.pop_front();
    const size_t lanes = lanes_.size();
    lock->unlock();
    const Status status = Guarded([&] { return Write(*group, lanes, lane); });
    lock->lock();
    status_ &= status;
    idle_chunks_.push_back(std::move(group->chunks));
    --unwritten_;
    written_.notify_all();
  }
  lane->writing = false;
}

Status RowGroupQueue::Write(const Group& group, size_t lanes, Lane* lane) {
  EncodedRowGroup encoded{group.rows, group.chunks.summaries};
  for (const Bytes& bytes : group.chunks.bytes) encoded.pieces.push_back(ViewOf(bytes));
  if (!lane->writer) {
    if (encoded.rows == 0 && !lane->files.empty()) return Status::OK();
    lane->files.push_back({std::to_string(next_file_++), lane->partition});
    lane->writer = format_->MakeWriter(JoinPath(folder_, lane->files.back().name));
    lane->groups_in_file = 0;
  }
  FileWriter& writer = *lane->writer;
  const bool is_large = writer.bytes() >= kFileBytes ||
                        lane->groups_in_file++ >= kMostRowGroupsInFile ||
                        writer.footer_memory() * static_cast<int64_t>(lanes) >= kFooterMemory;
  const bool ends_file = group.last || (ends_large_files_ && is_large);
  ARROW_RETURN_NOT_OK(writer.Write(encoded, ends_file));
  lane->files.back().rows += group.rows;
  lane->files.back().bytes = writer.bytes();
  if (!ends_file) return Status::OK();
  lane->writer.reset();
  return SyncSoon(JoinPath(folder_, lane->files.back().name));
}

// Hundreds of partitions end together, and the disk can take the first while the rest are encoded.
Status RowGroupQueue::SyncSoon(std::string path) {
  const std::scoped_lock lock(mutex_);
  unsynced_.Add(std::move(path));
  if (++unsynced_files_ < kFilesToSync) return Status::OK();
  if (background_sync_.valid()) {
    if (!IsReady(background_sync_)) return Status::OK();
    ARROW_RETURN_NOT_OK(background_sync_.get());
  }
  unsynced_files_ = 0;
  background_sync_ =
      std::async(std::launch::async,
                 [files = std::exchange(unsynced_, {})]() mutable { return files.Sync(); });
  return Status::OK();
}

Result<std::vector<WrittenFile>> RowGroupQueue::Finish() {
  background_writes_.clear();
  ARROW_RETURN_NOT_OK(status_);
  ARROW_RETURN_NOT_OK(unsynced_.Sync());
  if (background_sync_.valid()) ARROW_RETURN_NOT_OK(background_sync_.get());
  std::vector<WrittenFile> files;
  for (const Lane& lane : lanes_) {
    files.insert(files.end(), lane.files.begin(), lane.files.end());
  }
  return files;
}

}  // namespace ingate
