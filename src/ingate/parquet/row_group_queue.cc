#include "ingate/parquet/row_group_queue.h"

#include <algorithm>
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
  if (!group->slices.empty()) {
    std::unique_ptr<ChunkEncoder> encoder = TakeLast(&idle_encoders_);
    lock->unlock();
    if (!encoder) encoder = std::make_unique<ChunkEncoder>();
    Bytes& bytes = group->chunks.bytes[leaf];
    bytes.Clear();
    ARROW_ASSIGN_OR_RAISE(group->chunks.summaries[leaf],
                          encoder->Encode(group->slices, leaves_[leaf], stop_, &bytes));
    lock->lock();
    idle_encoders_.push_back(std::move(encoder));
  }
  ++group->encoded;
  return WriteEncodedGroups(&partitions_[group->partition], lock);
}

Status RowGroupQueue::WriteEncodedGroups(Partition* partition, Lock* lock) {
  auto& groups = partition->groups;
  while (!partition->writing && !groups.empty() && groups.front()->encoded == leaves_.size()) {
    std::unique_ptr<Group> group = std::move(groups.front());
    groups.pop_front();
    partition->writing = true;
    const size_t partitions = partitions_.size();
    lock->unlock();
    ARROW_RETURN_NOT_OK(Write(*group, partitions, partition));
    Chunks chunks = std::move(group->chunks);
    group.reset();
    lock->lock();
    partition->writing = false;
    idle_chunks_.push_back(std::move(chunks));
    --unwritten_;
    written_.notify_all();
  }
  return Status::OK();
}

Status RowGroupQueue::Write(const Group& group, size_t partitions, Partition* partition) {
  EncodedRowGroup encoded{.chunks = group.chunks.summaries};
  for (const Slice& slice : group.slices) encoded.rows += slice.rows;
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

std::vector<WrittenFile> RowGroupQueue::files() const {
  std::vector<WrittenFile> files;
  for (const Partition& partition : partitions_) {
    files.insert(files.end(), partition.files.begin(), partition.files.end());
  }
  return files;
}

}  // namespace ingate
