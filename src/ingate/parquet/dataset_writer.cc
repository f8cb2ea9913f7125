#include "ingate/parquet/dataset_writer.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <utility>

#include <arrow/array/data.h>
#include <arrow/type.h>

#include "ingate/base/parallel.h"
#include "ingate/parquet/parquet_format.h"
#include "ingate/parquet/partitioner.h"
#include "ingate/parquet/reorder.h"
#include "ingate/parquet/row_group_queue.h"

namespace ingate {
namespace {

// Sizes are those of the rows in memory.
constexpr int64_t kGroupRows = 256 << 10;
constexpr int64_t kGroupBytes = 8 << 20;
// A wide table gets larger groups, or its footer would rival its data.
constexpr int64_t kGroupBytesPerColumn = 96 << 10;
constexpr int64_t kLargestGroupBytes = 48 << 20;
// Rows are sorted into partitions this many at a time, and all lanes are written out when that
// many wait.
constexpr int64_t kSortBytes = 8 << 20;
constexpr int64_t kPartitionedBytes = 128 << 20;
constexpr int64_t kSmallestIdleGroupBytes = 128 << 10;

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

struct Lane {
  /// Its rows that are not yet a row group.
  Pile pile;
  int64_t rows_in_file = 0;
  /// The sort that last gave it rows.
  int64_t last_turn = 0;
};

struct Partition {
  /// Each is added with its first row.
  std::vector<size_t> lanes;
  /// The place among them that is dealt the next row.
  int64_t next = 0;
};

class Writer final : public DatasetWriter {
 public:
  Writer(std::shared_ptr<arrow::Schema> schema, std::string folder, WriteOptions options)
      : options_(std::move(options)),
        partitioner_(std::move(schema), options_.partition_by, options_.max_partitions,
                     options_.style),
        group_bytes_(
            std::clamp(static_cast<int64_t>(options_.format->chunks()) * kGroupBytesPerColumn,
                       kGroupBytes, kLargestGroupBytes)),
        queue_(options_.format, std::move(folder), !options_.files, options_.threads,
               options_.stop) {}

  Result<Batch> Prepare(Batch batch) const override {
    for (int i = 0; i < std::ssize(batch.columns); ++i) {
      Column& column = batch.columns[i];
      if (!column.constant || partitioner_.IsKey(i)) continue;
      if (options_.format->TakesConstant(*column.data->type)) continue;
      ARROW_ASSIGN_OR_RAISE(column.data, Repeat(column.data, batch.rows));
      column.constant = false;
    }
    return batch;
  }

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
    if (lanes_.empty() && options_.write_empty && options_.partition_by.empty()) AddLane("");
    for (size_t i = 0; i < lanes_.size(); ++i) queue_.Add(i, lanes_[i].pile.Take(), true);
    ARROW_RETURN_NOT_OK(ParallelFor(options_.threads, options_.threads,
                                    [&](size_t /*thread*/) { return queue_.Work(); }));
    return queue_.Finish();
  }

 private:
  /// Rows that would fill several row groups are halved until they would not.
  void AddRows(const std::shared_ptr<const Batch>& batch, int64_t offset, int64_t rows) {
    Slice slice{batch, offset, rows, MeasureRows(*batch, offset, rows)};
    if (rows > 1 && (rows >= 2 * kGroupRows || slice.bytes >= 2 * group_bytes_)) {
      AddRows(batch, offset, rows / 2);
      AddRows(batch, offset + (rows / 2), rows - (rows / 2));
    } else if (options_.partition_by.empty()) {
      AddToPartition("", slice);
      if (lanes_.size() > 1) LimitHeldRows();
    } else {
      unsorted_.Add(std::move(slice));
      if (unsorted_.bytes >= kSortBytes) to_sort_.push_back(unsorted_.Take());
    }
  }

  size_t AddLane(const std::string& partition) {
    lanes_.emplace_back();
    return queue_.AddLane(partition);
  }

  /// The lanes take turns at the rows that do not divide among them.
  void AddToPartition(const std::string& name, Slice slice) {
    Partition& partition = partitions_[name];
    const int64_t lanes = options_.files.value_or(1);
    const int64_t each = slice.rows / lanes;
    const int64_t odd = slice.rows % lanes;
    for (int64_t i = 0; slice.rows > 0; ++i) {
      const auto place = static_cast<size_t>((partition.next + i) % lanes);
      if (place == partition.lanes.size()) partition.lanes.push_back(AddLane(name));
      AddToLane(partition.lanes[place], slice.TakeFirst(each + (i < odd ? 1 : 0)));
    }
    partition.next = (partition.next + odd) % lanes;
  }

  void AddToLane(size_t number, Slice slice) {
    Lane& lane = lanes_[number];
    lane.last_turn = turn_;
    while (slice.rows > 0) {
      Slice part =
          slice.TakeFirst(std::min(slice.rows, options_.max_rows_in_file - lane.rows_in_file));
      lane.rows_in_file += part.rows;
      held_bytes_ += part.bytes + int64_t{sizeof(Slice)};
      lane.pile.Add(std::move(part));
      const bool ends_file = lane.rows_in_file == options_.max_rows_in_file;
      if (ends_file) lane.rows_in_file = 0;
      if (ends_file || lane.pile.rows >= kGroupRows || lane.pile.bytes >= group_bytes_) {
        queue_.Add(number, lane.pile.Take(), ends_file);
      }
    }
  }

  /// One lane's rows keep their whole batch in memory, whether the others are written or not.
  void LimitHeldRows() {
    if (held_bytes_ < kPartitionedBytes) return;
    held_bytes_ = 0;
    for (size_t i = 0; i < lanes_.size(); ++i) {
      if (lanes_[i].pile.rows > 0) queue_.Add(i, lanes_[i].pile.Take(), false);
    }
  }

  /// In rows that come roughly by date, a partition that a sort passed over is most likely
  /// complete. Writing it now frees its memory for the next rows.
  void WriteIdleLanes() {
    for (size_t i = 0; i < lanes_.size(); ++i) {
      Lane& lane = lanes_[i];
      if (lane.last_turn == turn_ || lane.pile.bytes < kSmallestIdleGroupBytes) continue;
      queue_.Add(i, lane.pile.Take(), false);
    }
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
      for (Slice& slice : partition.slices) AddToPartition(partition.folder, std::move(slice));
    }
    ARROW_RETURN_NOT_OK(partitioner_.CheckCount(partitions_.size()));
    WriteIdleLanes();
    LimitHeldRows();
    return Status::OK();
  }

  const WriteOptions options_;
  const Partitioner partitioner_;
  const int64_t group_bytes_;
  RowGroupQueue queue_;

  std::mutex mutex_;
  std::vector<Lane> lanes_;
  std::unordered_map<std::string, Partition> partitions_;
  Pile unsorted_;
  std::deque<std::vector<Slice>> to_sort_;
  int64_t held_bytes_ = 0;
  int64_t turns_given_ = 0;
  int64_t turn_ = 0;
  std::condition_variable turn_changed_;
  Status status_;
};

}  // namespace

std::vector<int> StoredColumns(const arrow::Schema& schema,
                               const std::vector<std::string>& partition_by) {
  std::vector<int> columns;
  for (int column = 0; column < schema.num_fields(); ++column) {
    if (std::ranges::count(partition_by, schema.field(column)->name()) == 0) {
      columns.push_back(column);
    }
  }
  return columns;
}

Result<std::unique_ptr<DatasetWriter>> DatasetWriter::Make(
    const std::shared_ptr<arrow::Schema>& schema, std::string folder, WriteOptions options) {
  ARROW_RETURN_NOT_OK(CheckPartitionColumns(*schema, options.partition_by));
  if (!options.format) {
    ARROW_ASSIGN_OR_RAISE(options.format,
                          MakeParquetFormat(*schema, StoredColumns(*schema, options.partition_by),
                                            arrow::Compression::SNAPPY));
  }
  return std::make_unique<Writer>(schema, std::move(folder), std::move(options));
}

}  // namespace ingate
