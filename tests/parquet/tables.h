// Writing tables through a DatasetWriter, and reading them back with libparquet.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <parquet/metadata.h>

#include "ingate/parquet/dataset_writer.h"
#include "support/testing.h"

namespace ingate {

using ArrayPointer = std::shared_ptr<arrow::Array>;
using TypePointer = std::shared_ptr<arrow::DataType>;

/// A value's bytes as Arrow holds them (one byte for a boolean), or null. They compare exactly.
/// A nested value is the cells of its parts, each after its size.
using Cell = std::optional<std::string>;
using Cells = std::vector<Cell>;

template <typename T>
std::string BytesOf(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

/// Nulls hide arbitrary bytes, and there is a validity buffer only if there is a null.
ArrayPointer ArrayOf(const TypePointer& type, const Cells& cells);
ArrayPointer FromJson(const TypePointer& type, std::string_view json);
Cells CellsOf(const arrow::Array& array);
Batch BatchOf(const std::vector<ArrayPointer>& arrays);

/// A dataset in a folder of its own.
class Dataset {
 public:
  explicit Dataset(arrow::FieldVector fields) : schema_(arrow::schema(std::move(fields))) {}

  /// Appends in order from `options.threads` threads, as the gate does.
  Status Write(const std::vector<Batch>& batches, const WriteOptions& options = {});

  const std::vector<WrittenFile>& files() const { return files_; }
  std::string PathOf(size_t file) const { return folder_ / files_.at(file).name; }
  std::shared_ptr<parquet::FileMetaData> Footer(size_t file = 0) const;
  std::shared_ptr<arrow::Schema> SchemaOf(size_t file = 0) const;
  /// A column of all the files of a partition.
  Cells Read(const std::string& column, std::string_view partition = "") const;

 private:
  std::shared_ptr<arrow::Schema> schema_;
  TempFolder folder_;
  std::vector<WrittenFile> files_;
};

}  // namespace ingate
