#include "ingate/parquet/dataset_writer.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <utility>

#include <arrow/type.h>

#include "ingate/base/parallel.h"
#include "ingate/io/disk.h"
#include "ingate/io/files.h"
#include "ingate/parquet/partitioner.h"
#include "ingate/parquet/row_group_queue.h"

namespace ingate {
namespace {

// Sizes are those of the rows in memory.
constexpr int64_t kGroupRows = 256 << 10;
constexpr int64_t kGroupBytes = 8 << 20;
// A wide table gets larger groups, or its footer would rival its data.
constexpr int64_t kGroupBytesPerColumn = 96 << 10;
constexpr int64_t kLargestGroupBytes = 48 << 20;
// Rows are sorted into partitions this many at a time, and all partitions are written out when
// that many wait.
constexpr int64_t kSortBytes = 8 << 20;
constexpr int64_t kPartitionedBytes = 128 << 20;

struct Pile {
  std::vector<Slice> slices;
  int64_t rows = 0;
  int64_t bytes = 0;

  void Add(Slice slice) {
    rows += slice.rows;
    bytes += slice.bytes;
    slices.push_back(std::move(slice));
  }

  std::vector<Slice> Take() { return std::exchange(*this, {}).slices; }
};

class Writer final : public DatasetWriter {
 public:
  Writer(Partitioner partitioner, std::shared_ptr<const FileFormat> format,
         std::vector<Leaf> leaves, std::string folder, WriteOptions options)
      : partitioner_(std::move(partitioner)),
        folder_(std::move(folder)),
        options_(std::move(options)),
        group_bytes_(
            std::clamp(std::ssize(leaves) * kGroupBytesPerColumn, kGroupBytes, kLargestGroupBytes)),
        queue_(std::move(format), std::move(leaves), folder_, options_.threads, options_.stop) {}

  void Append(Batch batch) override {
    if (batch.rows == 0) return;
    const auto shared = std::make_shared<const Batch>(std::move(batch));
    const std::scoped_lock lock(mutex_);
    AddRows(shared, 0, shared->rows);
  }

  Status Work() override {
    ARROW_RETURN_NOT_OK(SortRows());
    return queue_.Work();
  }

  Result<std::vector<WrittenFile>> Finish() override {
    if (unsorted_.rows > 0) to_sort_.push_back(unsorted_.Take());
    ARROW_RETURN_NOT_OK(SortRows());
    if (piles_.empty() && options_.write_empty && options_.partition_by.empty()) PileOf("");
    for (size_t i = 0; i < piles_.size(); ++i) queue_.Add(i, piles_[i].Take(), true);
    ARROW_RETURN_NOT_OK(ParallelFor(options_.threads, options_.threads,
                                    [&](size_t /*thread*/) { return queue_.Work(); }));
    ARROW_ASSIGN_OR_RAISE(std::vector<WrittenFile> files, queue_.Finish());
    SyncSet written;
    for (const WrittenFile& file : files) written.Add(JoinPath(folder_, file.name));
    ARROW_RETURN_NOT_OK(written.Sync());
    return files;
  }

 private:
  /// Rows that would fill several row groups are halved until they would not.
  void AddRows(const std::shared_ptr<const Batch>& batch, int64_t offset, int64_t rows) {
    Slice slice{batch, offset, rows, MeasureRows(*batch, offset, rows)};
    if (rows > 1 && (rows >= 2 * kGroupRows || slice.bytes >= 2 * group_bytes_)) {
      AddRows(batch, offset, rows / 2);
      AddRows(batch, offset + (rows / 2), rows - (rows / 2));
    } else if (options_.partition_by.empty()) {
      AddToPartition("", std::move(slice));
    } else {
      unsorted_.Add(std::move(slice));
      if (unsorted_.bytes >= kSortBytes) to_sort_.push_back(unsorted_.Take());
    }
  }

  size_t PileOf(const std::string& partition) {
    const auto [entry, is_new] = numbers_.try_emplace(partition);
    if (is_new) {
      entry->second = queue_.AddPartition(partition);
      piles_.emplace_back();
    }
    return entry->second;
  }

  void AddToPartition(const std::string& partition, Slice slice) {
    const size_t number = PileOf(partition);
    Pile& pile = piles_[number];
    pile.Add(std::move(slice));
    if (pile.rows >= kGroupRows || pile.bytes >= group_bytes_)
      queue_.Add(number, pile.Take(), false);
  }

  // Several threads sort at once, and take turns to add what they have.
  Status SortRows() {
    std::unique_lock lock(mutex_);
    while (status_.ok() && !to_sort_.empty()) {
      std::vector<Slice> slices = std::move(to_sort_.front());
      to_sort_.pop_front();
      const int64_t turn = turns_given_++;
      lock.unlock();
      std::vector<PartitionRows> sorted;
      Status status = Guarded([&] { return partitioner_.Split(slices).Value(&sorted); });
      slices.clear();
      lock.lock();
      turn_changed_.wait(lock, [&] { return turn_ == turn; });
      if (status.ok()) status = Guarded([&] { return AddSorted(std::move(sorted)); });
      status_ &= status;
      ++turn_;
      turn_changed_.notify_all();
    }
    return status_;
  }

  Status AddSorted(std::vector<PartitionRows> sorted) {
    for (PartitionRows& partition : sorted) {
      for (Slice& slice : partition.slices) {
        // One partition's rows keep all those sorted with them in memory, written or not.
        held_bytes_ += slice.bytes + int64_t{sizeof(Slice)};
        AddToPartition(partition.folder, std::move(slice));
      }
    }
    ARROW_RETURN_NOT_OK(partitioner_.CheckCount(piles_.size()));
    if (held_bytes_ < kPartitionedBytes) return Status::OK();
    held_bytes_ = 0;
    for (size_t i = 0; i < piles_.size(); ++i) {
      if (piles_[i].rows > 0) queue_.Add(i, piles_[i].Take(), false);
    }
    return Status::OK();
  }

  const Partitioner partitioner_;
  const std::string folder_;
  const WriteOptions options_;
  const int64_t group_bytes_;
  RowGroupQueue queue_;

  std::mutex mutex_;
  /// Each partition's rows that are not yet a row group.
  std::vector<Pile> piles_;
  std::unordered_map<std::string, size_t> numbers_;
  Pile unsorted_;
  std::deque<std::vector<Slice>> to_sort_;
  int64_t held_bytes_ = 0;
  int64_t turns_given_ = 0;
  int64_t turn_ = 0;
  std::condition_variable turn_changed_;
  Status status_;
};

}  // namespace

Result<std::unique_ptr<DatasetWriter>> DatasetWriter::Make(
    const std::shared_ptr<arrow::Schema>& schema, std::string folder, WriteOptions options) {
  ARROW_RETURN_NOT_OK(CheckPartitionColumns(*schema, options.partition_by));
  Partitioner partitioner(schema, options.partition_by, options.max_partitions);
  arrow::FieldVector fields;
  std::vector<Leaf> leaves;
  for (int column = 0; column < schema->num_fields(); ++column) {
    if (partitioner.IsKey(column)) continue;
    fields.push_back(schema->field(column));
    ARROW_RETURN_NOT_OK(AppendLeaves(*fields.back(), column, &leaves));
  }
  ARROW_ASSIGN_OR_RAISE(auto format, MakeFileFormat(arrow::Schema(std::move(fields))));
  return std::make_unique<Writer>(std::move(partitioner), std::move(format), std::move(leaves),
                                  std::move(folder), std::move(options));
}

}  // namespace ingate
