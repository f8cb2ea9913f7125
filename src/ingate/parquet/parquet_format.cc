#include "ingate/parquet/parquet_format.h"

#include <array>
#include <map>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/type_traits.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>
#include <parquet/statistics.h>

#include "ingate/base/version.h"
#include "ingate/io/output_file.h"
#include "ingate/parquet/bit_packing.h"
#include "ingate/parquet/chunk_encoder.h"
#include "ingate/parquet/page_writer.h"

namespace ingate {
namespace {

constexpr std::string_view kMagic = "PAR1";

class NoteWriter {
 public:
  void Field(int64_t number) {
    std::array<char, kMaxVarintSize> bytes;
    note_.append(bytes.data(), PutVarint(number, bytes.data()));
  }
  void Field(const std::string& text) {
    Field(std::ssize(text));
    note_ += text;
  }
  const std::string& note() const { return note_; }

 private:
  std::string note_;
};

class NoteReader {
 public:
  explicit NoteReader(const std::string& note) : next_(note.data()) {}

  template <typename T>
  void Field(T& number) {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const auto byte = static_cast<uint8_t>(*next_++);
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) break;
    }
    number = static_cast<T>(value);
  }
  void Field(std::string& text) {
    size_t size = 0;
    Field(size);
    text.assign(next_, size);
    next_ += size;
  }

 private:
  const char* next_;
};

/// Writes the chunk to a note, or reads it back.
template <typename Note, typename Summary>
void Transcribe(Note& note, Summary& chunk) {
  note.Field(chunk.layout.levels);
  note.Field(chunk.layout.nulls);
  note.Field(chunk.layout.stored_bytes);
  note.Field(chunk.layout.uncompressed_bytes);
  note.Field(chunk.layout.dictionary_bytes);
  for (auto& pages : chunk.layout.data_pages) note.Field(pages);
  bool has_bounds = chunk.bounds.has_value();
  note.Field(has_bounds);
  if (!has_bounds) return;
  if constexpr (!std::is_const_v<Summary>) chunk.bounds.emplace();
  note.Field(chunk.bounds->min);
  note.Field(chunk.bounds->max);
  note.Field(chunk.bounds->min_is_exact);
  note.Field(chunk.bounds->max_is_exact);
}

void Describe(const ChunkSummary& chunk, int64_t offset,
              parquet::ColumnChunkMetaDataBuilder* builder) {
  const ChunkLayout& layout = chunk.layout;
  parquet::EncodedStatistics statistics;
  statistics.set_null_count(layout.nulls);
  if (chunk.bounds) {
    statistics.set_min(chunk.bounds->min).set_max(chunk.bounds->max);
    statistics.is_min_value_exact = chunk.bounds->min_is_exact;
    statistics.is_max_value_exact = chunk.bounds->max_is_exact;
  }
  builder->SetStatistics(statistics);

  const bool has_dictionary = layout.dictionary_bytes > 0;
  std::map<parquet::Encoding::type, int32_t> dictionary_pages;
  if (has_dictionary) dictionary_pages[parquet::Encoding::PLAIN] = 1;
  std::map<parquet::Encoding::type, int32_t> data_pages;
  for (size_t i = 0; i < layout.data_pages.size(); ++i) {
    if (layout.data_pages[i] == 0) continue;
    const int encoding = ParquetEncoding(static_cast<Encoding>(i));
    data_pages[static_cast<parquet::Encoding::type>(encoding)] = layout.data_pages[i];
  }
  builder->Finish(layout.levels, has_dictionary ? offset : 0, /*index_page_offset=*/-1,
                  offset + layout.dictionary_bytes, layout.stored_bytes, layout.uncompressed_bytes,
                  has_dictionary, /*dictionary_fallback=*/has_dictionary && data_pages.size() > 1,
                  dictionary_pages, data_pages);
}

/// What the files of a dataset share.
struct Layout {
  std::shared_ptr<parquet::WriterProperties> properties;
  std::shared_ptr<parquet::SchemaDescriptor> schema;
  std::vector<Leaf> leaves;
  arrow::Compression::type codec;
};

class ParquetWriter final : public FileWriter {
 public:
  ParquetWriter(const Layout& layout, std::string path) : layout_(layout), file_(std::move(path)) {}

  Status Write(const EncodedRowGroup& group, bool last) override;
  int64_t bytes() const override { return file_.size(); }
  int64_t footer_memory() const override { return footer_memory_; }

 private:
  Result<std::shared_ptr<arrow::Buffer>> BuildFooter() const;

  const Layout& layout_;
  OutputFile file_;
  // For each row group, what the footer will say. It is packed because thousands of files may be
  // open, and libparquet's own form takes a kilobyte a chunk.
  std::vector<std::string> notes_;
  int64_t footer_memory_ = 0;
};

Status ParquetWriter::Write(const EncodedRowGroup& group, bool last) {
  std::vector<std::string_view> pieces;
  if (bytes() == 0) pieces.push_back(kMagic);
  if (group.rows > 0) {
    pieces.insert(pieces.end(), group.pieces.begin(), group.pieces.end());
    NoteWriter writer;
    writer.Field(group.rows);
    for (const ChunkSummary& chunk : group.chunks) Transcribe(writer, chunk);
    notes_.push_back(writer.note());
    footer_memory_ += static_cast<int64_t>(sizeof(std::string) + writer.note().size());
  }
  std::shared_ptr<arrow::Buffer> footer;
  if (last) {
    ARROW_ASSIGN_OR_RAISE(footer, BuildFooter());
    pieces.emplace_back(*footer);
    notes_ = std::vector<std::string>();
    footer_memory_ = 0;
  }
  return file_.Append(pieces);
}

Result<std::shared_ptr<arrow::Buffer>> ParquetWriter::BuildFooter() const {
  const auto footer = parquet::FileMetaDataBuilder::Make(layout_.schema.get(), layout_.properties);
  int64_t offset = kMagic.size();
  int16_t ordinal = 0;
  for (const std::string& note : notes_) {
    NoteReader reader(note);
    int64_t rows = 0;
    reader.Field(rows);
    parquet::RowGroupMetaDataBuilder* group = footer->AppendRowGroup();
    group->set_num_rows(rows);
    int64_t uncompressed_bytes = 0;
    for (int leaf = 0; leaf < layout_.schema->num_columns(); ++leaf) {
      ChunkSummary chunk;
      Transcribe(reader, chunk);
      Describe(chunk, offset, group->NextColumnChunk());
      offset += chunk.layout.stored_bytes;
      uncompressed_bytes += chunk.layout.uncompressed_bytes;
    }
    group->Finish(uncompressed_bytes, ordinal++);
  }
  ARROW_ASSIGN_OR_RAISE(const auto stream, arrow::io::BufferOutputStream::Create());
  parquet::WriteFileMetaData(*footer->Finish(), stream.get());
  return stream->Finish();
}

class LeafEncoder final : public GroupEncoder {
 public:
  explicit LeafEncoder(const Layout& layout) : leaves_(layout.leaves), encoder_(layout.codec) {}

  Result<ChunkSummary> Encode(std::span<const Slice> slices, size_t chunk, StopToken stop,
                              Bytes* out) override {
    return encoder_.Encode(slices, leaves_[chunk], stop, out);
  }

 private:
  std::span<const Leaf> leaves_;
  ChunkEncoder encoder_;
};

class ParquetFormat final : public FileFormat {
 public:
  explicit ParquetFormat(Layout layout) : layout_(std::move(layout)) {}

  size_t chunks() const override { return layout_.leaves.size(); }

  bool TakesConstant(const arrow::DataType& type) const override {
    return !arrow::is_nested(type.id());
  }

  std::unique_ptr<GroupEncoder> MakeEncoder() const override {
    return std::make_unique<LeafEncoder>(layout_);
  }

  std::unique_ptr<FileWriter> MakeWriter(std::string path) const override {
    return std::make_unique<ParquetWriter>(layout_, std::move(path));
  }

 private:
  const Layout layout_;
};

}  // namespace

Result<std::shared_ptr<const FileFormat>> MakeParquetFormat(const arrow::Schema& schema,
                                                            std::span<const int> columns,
                                                            arrow::Compression::type codec) {
  Layout layout{.codec = codec};
  arrow::FieldVector fields;
  for (const int column : columns) {
    fields.push_back(schema.field(column));
    ARROW_RETURN_NOT_OK(AppendLeaves(*fields.back(), column, &layout.leaves));
  }
  // parquet-java ignores the bounds of strings unless this reads "NAME version NUMBER".
  layout.properties = parquet::WriterProperties::Builder()
                          .created_by(std::string("ingate version ").append(Version()))
                          ->compression(codec)
                          ->enable_store_decimal_as_integer()
                          ->build();
  const arrow::Schema stored(std::move(fields));
  ARROW_RETURN_NOT_OK(parquet::arrow::ToParquetSchema(&stored, *layout.properties, &layout.schema));
  return std::make_shared<ParquetFormat>(std::move(layout));
}

}  // namespace ingate
