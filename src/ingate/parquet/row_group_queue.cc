#include "ingate/parquet/row_group_queue.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "ingate/base/parallel.h"
#include "ingate/io/files.h"

namespace ingate {
namespace {

constexpr int64_t kFileBytes = int64_t{512} << 20;
constexpr int64_t kMostRowGroupsInFile = 4096;
// What the footers of all open files may take before files are ended early.
constexpr int64_t kFooterMemory = 48 << 20;

template <typename T>
T TakeLast(std::vector<T>* items) {
  if (items->empty()) return {};
  T last = std::move(items->back());
  items->pop_back();
  return last;
}

}  // namespace

RowGroupQueue::RowGroupQueue(std::shared_ptr<const FileFormat> format, std::vector<Leaf> leaves,
                             std::string folder, int threads, StopToken stop)
    : format_(std::move(format)),
      leaves_(std::move(leaves)),
      folder_(std::move(folder)),
      most_unwritten_(threads + 1),
      stop_(stop) {}

size_t RowGroupQueue::AddPartition(std::string partition) {
  const std::scoped_lock lock(mutex_);
  partitions_.emplace_back().name = std::move(partition);
  return partitions_.size() - 1;
}

void RowGroupQueue::Add(size_t partition, std::vector<Slice> slices, bool last) {
  const std::scoped_lock lock(mutex_);
  auto& groups = partitions_[partition].groups;
  groups.push_back(std::make_unique<Group>(Group{partition, std::move(slices), last}));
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
    const Status status = Guarded([&] { return EncodeNextColumn(&lock); });
    if (!lock.owns_lock()) lock.lock();
    status_ &= status;
    if (!status.ok()) written_.notify_all();
  }
  return status_;
}

Status RowGroupQueue::EncodeNextColumn(Lock* lock) {
  Group* group = to_encode_.front();
  const size_t leaf = group->started++;
  if (group->started == leaves_.size()) to_encode_.pop_front();
  if (leaf == 0) {
    ++unwritten_;
    group->chunks = TakeLast(&idle_chunks_);
    group->chunks.bytes.resize(leaves_.size());
    group->chunks.summaries.resize(leaves_.size());
  }
  Bytes& bytes = group->chunks.bytes[leaf];
  bytes.Clear();
  if (!group->slices.empty()) {
    std::unique_ptr<ChunkEncoder> encoder = TakeLast(&idle_encoders_);
    lock->unlock();
    if (!encoder) encoder = std::make_unique<ChunkEncoder>();
    ARROW_ASSIGN_OR_RAISE(group->chunks.summaries[leaf],
                          encoder->Encode(group->slices, leaves_[leaf], stop_, &bytes));
    lock->lock();
    idle_encoders_.push_back(std::move(encoder));
  }
  ++group->encoded;
  if (group->encoded < leaves_.size()) return Status::OK();
  // The rows are freed now rather than after the wait for the disk, and outside the lock.
  const std::vector<Slice> rows = std::move(group->slices);
  StartWriting(&partitions_[group->partition], lock);
  lock->unlock();
  return Status::OK();
}

void RowGroupQueue::StartWriting(Partition* partition, Lock* lock) {
  if (partition->writing || !CanWrite(*partition)) return;
  partition->writing = true;
  int64_t size = 0;
  for (const Bytes& chunk : partition->groups.front()->chunks.bytes) size += std::ssize(chunk);
  if (size < OutputFile::kDirectBytes) {
    WriteEncodedGroups(partition, lock);
    return;
  }
  // A thread that only waits for the disk leaves the core to others.
  std::erase_if(background_writes_, [](const std::future<void>& write) {
    return write.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  background_writes_.push_back(std::async(std::launch::async, [this, partition] {
    Lock own_lock(mutex_);
    WriteEncodedGroups(partition, &own_lock);
  }));
}

bool RowGroupQueue::CanWrite(const Partition& partition) const {
  return status_.ok() && !partition.groups.empty() &&
         partition.groups.front()->encoded == leaves_.size();
}

void RowGroupQueue::WriteEncodedGroups(Partition* partition, Lock* lock) {
  while (CanWrite(*partition)) {
    const std::unique_ptr<Group> group = std::move(partition->groups.front());
    partition->groups.pop_front();
    const size_t partitions = partitions_.size();
    lock->unlock();
    const Status status = Guarded([&] { return Write(*group, partitions, partition); });
    lock->lock();
    status_ &= status;
    idle_chunks_.push_back(std::move(group->chunks));
    --unwritten_;
    written_.notify_all();
  }
  partition->writing = false;
}

Status RowGroupQueue::Write(const Group& group, size_t partitions, Partition* partition) {
  EncodedRowGroup encoded{group.rows, group.chunks.summaries};
  for (const Bytes& bytes : group.chunks.bytes) encoded.pieces.push_back(ViewOf(bytes));
  if (!partition->writer) {
    if (encoded.rows == 0 && !partition->files.empty()) return Status::OK();
    partition->files.push_back({std::to_string(next_file_++), partition->name});
    partition->writer.emplace(format_, JoinPath(folder_, partition->files.back().name));
  }
  FileWriter& writer = *partition->writer;
  const bool ends_file = group.last || writer.bytes() >= kFileBytes ||
                         writer.row_groups() >= kMostRowGroupsInFile ||
                         writer.footer_memory() * static_cast<int64_t>(partitions) >= kFooterMemory;
  ARROW_RETURN_NOT_OK(writer.Write(encoded, ends_file));
  partition->files.back().rows = writer.rows();
  partition->files.back().bytes = writer.bytes();
  if (ends_file) partition->writer.reset();
  return Status::OK();
}

Result<std::vector<WrittenFile>> RowGroupQueue::Finish() {
  background_writes_.clear();
  ARROW_RETURN_NOT_OK(status_);
  std::vector<WrittenFile> files;
  for (const Partition& partition : partitions_) {
    files.insert(files.end(), partition.files.begin(), partition.files.end());
  }
  return files;
}

}  // namespace ingate
