// Sorts rows into Hive partitions.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/parquet/dataset_writer.h"
#include "ingate/parquet/slice.h"

namespace ingate {

struct PartitionRows {
  /// See WrittenFile::partition.
  std::string folder;
  /// Their batches may have no data for the partition columns.
  std::vector<Slice> slices;
};

/// Safe to share among threads.
class Partitioner {
 public:
  /// The names passed CheckPartitionColumns.
  Partitioner(std::shared_ptr<arrow::Schema> schema, const std::vector<std::string>& names,
              int64_t max_partitions, PartitionStyle style = {});

  bool IsKey(int column) const;

  /// Each partition's rows in their order. They are copied unless they come in long runs.
  Result<std::vector<PartitionRows>> Split(std::span<const Slice> slices) const;

  Status CheckCount(size_t partitions) const;

 private:
  Result<std::string> NameOf(int key, const Slice& slice, int64_t row) const;
  Result<std::string> FolderOf(const Slice& slice, int64_t row) const;
  /// `numbers` has each row's partition, below `limit`.
  Result<std::vector<PartitionRows>> Sort(std::span<const Slice> slices,
                                          std::span<uint32_t> numbers, size_t limit) const;

  std::shared_ptr<arrow::Schema> schema_;
  std::vector<int> keys_;
  int64_t max_partitions_;
  PartitionStyle style_;
};

}  // namespace ingate
