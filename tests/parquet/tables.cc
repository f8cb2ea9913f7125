#include "tables.h"

#include <mutex>

#include <arrow/array/array_nested.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>
#include <arrow/util/bit_util.h>
#include <parquet/arrow/reader.h>
#include <parquet/file_reader.h>

#include "ingate/base/parallel.h"

namespace ingate {
namespace {

std::unique_ptr<parquet::arrow::FileReader> Open(const std::string& path) {
  parquet::ReaderProperties properties;
  properties.set_schema_depth_limit(1000);
  parquet::arrow::FileReaderBuilder builder;
  Must(builder.OpenFile(path, /*memory_map=*/false, properties));
  return Must(builder.Build());
}

/// A struct's fields, or a list's elements.
Cells PartsOf(const arrow::Array& array, int64_t row) {
  if (array.type_id() != arrow::Type::STRUCT) {
    return CellsOf(*static_cast<const arrow::ListArray&>(array).value_slice(row));
  }
  Cells parts;
  for (const ArrayPointer& field : static_cast<const arrow::StructArray&>(array).fields()) {
    parts.push_back(CellsOf(*field->Slice(row, 1))[0]);
  }
  return parts;
}

std::string Join(const Cells& parts) {
  std::string joined;
  for (const Cell& part : parts)
    joined += part ? std::to_string(part->size()) + ':' + *part : "null";
  return joined;
}

}  // namespace

ArrayPointer ArrayOf(const TypePointer& type, const Cells& cells) {
  const bool strings = arrow::is_binary_like(type->id());
  const bool booleans = type->id() == arrow::Type::BOOL;
  const std::string hidden(strings || booleans ? 1 : type->byte_width(), '\x7F');
  std::string validity((cells.size() / 8) + 1, 0);
  std::string bits = validity;
  std::string offsets = BytesOf(0);
  std::string values;
  int64_t nulls = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string& value = cells[i] ? *cells[i] : hidden;
    nulls += cells[i] ? 0 : 1;
    if (cells[i]) validity[i / 8] |= 1 << (i % 8);
    if (booleans && value[0] != 0) bits[i / 8] |= 1 << (i % 8);
    values += value;
    if (strings) offsets += BytesOf<int32_t>(values.size());
  }
  arrow::BufferVector buffers = {nulls > 0 ? arrow::Buffer::FromString(validity) : nullptr};
  if (strings) buffers.push_back(arrow::Buffer::FromString(offsets));
  buffers.push_back(arrow::Buffer::FromString(booleans ? bits : values));
  return arrow::MakeArray(arrow::ArrayData::Make(type, std::ssize(cells), buffers, nulls));
}

ArrayPointer FromJson(const TypePointer& type, std::string_view json) {
  return Must(arrow::json::ArrayFromJSONString(type, json));
}

Cells CellsOf(const arrow::Array& array) {
  const arrow::ArrayData& data = *array.data();
  const int width = data.type->byte_width();
  Cells cells(data.length);
  for (int64_t i = 0; i < data.length; ++i) {
    if (array.IsNull(i)) continue;
    if (arrow::is_nested(data.type->id())) {
      cells[i] = Join(PartsOf(array, i));
    } else if (arrow::is_binary_like(data.type->id())) {
      const int32_t* offsets = data.GetValues<int32_t>(1) + i;
      cells[i].emplace(data.GetValues<char>(2, offsets[0]), offsets[1] - offsets[0]);
    } else if (data.type->id() == arrow::Type::BOOL) {
      cells[i] = BytesOf(arrow::bit_util::GetBit(data.buffers[1]->data(), data.offset + i));
    } else {
      cells[i].emplace(data.GetValues<char>(1, (data.offset + i) * width), width);
    }
  }
  return cells;
}

Batch BatchOf(const std::vector<ArrayPointer>& arrays) {
  Batch batch{.rows = arrays.front()->length()};
  for (const ArrayPointer& array : arrays) batch.columns.push_back({array->data()});
  return batch;
}

Status Dataset::Write(const std::vector<Batch>& batches, const WriteOptions& options) {
  ARROW_ASSIGN_OR_RAISE(const auto writer, DatasetWriter::Make(schema_, folder_.path(), options));
  std::mutex mutex;
  size_t next = 0;
  ARROW_RETURN_NOT_OK(ParallelFor(batches.size(), options.threads, [&](size_t) {
    {
      const std::scoped_lock lock(mutex);
      writer->Append(batches[next++]);
    }
    return writer->Work();
  }));
  return writer->Finish().Value(&files_);
}

std::shared_ptr<parquet::FileMetaData> Dataset::Footer(size_t file) const {
  return Open(PathOf(file))->parquet_reader()->metadata();
}

std::shared_ptr<arrow::Schema> Dataset::SchemaOf(size_t file) const {
  std::shared_ptr<arrow::Schema> schema;
  Must(Open(PathOf(file))->GetSchema(&schema));
  return schema;
}

Cells Dataset::Read(const std::string& column, std::string_view partition) const {
  Cells cells;
  for (size_t file = 0; file < files_.size(); ++file) {
    if (files_[file].partition != partition) continue;
    std::shared_ptr<arrow::ChunkedArray> chunks;
    Must(Open(PathOf(file))->ReadColumn(SchemaOf(file)->GetFieldIndex(column), &chunks));
    for (const ArrayPointer& chunk : chunks->chunks()) {
      std::ranges::move(CellsOf(*chunk), std::back_inserter(cells));
    }
  }
  return cells;
}

}  // namespace ingate
