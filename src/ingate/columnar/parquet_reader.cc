#include <algorithm>
#include <utility>

#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include "ingate/columnar/plain_types.h"
#include "ingate/columnar/readers.h"

namespace ingate::columnar {
namespace {

using ::parquet::arrow::FileReader;
using Metadata = std::shared_ptr<::parquet::FileMetaData>;

Result<std::shared_ptr<FileReader>> MakeReader(const RandomAccess& file, Metadata metadata) {
  // Otherwise each column chunk is read whole.
  ::parquet::ReaderProperties pages;
  pages.enable_buffered_stream();
  pages.set_buffer_size(64 << 10);
  pages.set_page_checksum_verification(true);
  ::parquet::ArrowReaderProperties batches(/*use_threads=*/false);
  batches.set_pre_buffer(false);
  // In nanoseconds, the years before 1677 and after 2262 would wrap around.
  batches.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  ::parquet::arrow::FileReaderBuilder builder;
  ARROW_RETURN_NOT_OK(builder.Open(file, pages, std::move(metadata)));
  return builder.properties(batches)->Build();
}

Bounds BoundsIn(const ::parquet::RowGroupMetaData& group, const std::string& name) {
  Bounds bounds{.rows = group.num_rows()};
  const ::parquet::SchemaDescriptor& schema = *group.schema();
  const int field = schema.group_node()->FieldIndex(name);
  if (field < 0) return bounds;
  const ::parquet::schema::Node& node = *schema.group_node()->field(field);
  if (!node.is_primitive() || node.is_repeated()) return bounds;
  const auto statistics = group.ColumnChunk(schema.ColumnIndex(node))->statistics();
  if (!statistics) return bounds;
  if (statistics->HasNullCount()) bounds.nulls = statistics->null_count();
  if (!::parquet::arrow::StatisticsAsScalars(*statistics, &bounds.min, &bounds.max).ok()) {
    bounds.min = bounds.max = nullptr;
  }
  return bounds;
}

struct RowGroups {
  Result<std::optional<Section>> operator()() {
    while (next < metadata->num_row_groups()) {
      const int number = next++;
      const auto group = metadata->RowGroup(number);
      const auto bounds = [&](const std::string& name) { return BoundsIn(*group, name); };
      if (may_match && !may_match(bounds)) continue;
      Section section{.rows = group->num_rows()};
      if (group->num_columns() > 0) {
        const auto first = group->ColumnChunk(0);
        section.offset = first->has_dictionary_page() ? first->dictionary_page_offset()
                                                      : first->data_page_offset();
      }
      for (const int leaf : leaves) {
        constexpr int64_t kPlausible = int64_t{1} << 40;
        section.bytes +=
            std::clamp<int64_t>(group->ColumnChunk(leaf)->total_uncompressed_size(), 0, kPlausible);
      }
      const bool shared = use_threads && section.BytesInMemory(leaves.size()) > kLargestPartBytes;
      section.open = [all = *this, number, shared](int64_t rows) {
        return all.Read(number, rows, shared);
      };
      return section;
    }
    return std::nullopt;
  }

  Result<BatchStream> Read(int group, int64_t batch_rows, bool shared) const {
    ARROW_ASSIGN_OR_RAISE(const auto reader, MakeReader(file, metadata));
    reader->set_batch_size(batch_rows);
    reader->set_use_threads(shared);
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::RecordBatchReader> batches,
                          reader->GetRecordBatchReader({group}, leaves));
    // The batches point into their reader.
    return BatchStream([both = std::pair(reader, batches)] { return both.second->Next(); });
  }

  RandomAccess file;
  Metadata metadata;
  std::function<bool(const BoundsOf&)> may_match;
  bool use_threads;
  std::vector<int> leaves;
  int next = 0;
};

void AddLeaves(const ::parquet::arrow::SchemaField& field, std::vector<int>* leaves) {
  if (field.is_leaf()) leaves->push_back(field.column_index);
  for (const auto& child : field.children) AddLeaves(child, leaves);
}

}  // namespace

Result<Sections> OpenParquet(const RandomAccess& file, const Selection& selection) {
  ARROW_ASSIGN_OR_RAISE(const auto reader, MakeReader(file, nullptr));
  RowGroups groups{file, reader->parquet_reader()->metadata(), selection.may_match,
                   selection.use_threads};
  std::shared_ptr<arrow::Schema> stored;
  ARROW_RETURN_NOT_OK(reader->GetSchema(&stored));
  const std::vector<int> columns = selection.ColumnsIn(*stored);
  std::vector<bool> instants(groups.metadata->num_columns());
  for (int leaf = 0; leaf < std::ssize(instants); ++leaf) {
    instants[leaf] =
        groups.metadata->schema()->Column(leaf)->physical_type() == ::parquet::Type::INT96;
  }
  ARROW_ASSIGN_OR_RAISE(auto schema, PlainSchema(*stored, columns, instants));
  for (const int column : columns) {
    AddLeaves(reader->manifest().schema_fields[column], &groups.leaves);
  }
  return Sections{std::move(schema), std::move(groups)};
}

}  // namespace ingate::columnar
