// Avro's container: a header with the schema, then blocks of records, each ended by a marker.
#include <algorithm>
#include <map>
#include <utility>

#include <arrow/array/array_nested.h>
#include <arrow/array/builder_base.h>
#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <arrow/util/compression.h>
#include <isa-l/crc.h>

#include "ingate/base/bytes.h"
#include "ingate/base/text.h"
#include "ingate/columnar/avro_decoder.h"
#include "ingate/columnar/plain_types.h"
#include "ingate/columnar/readers.h"

namespace ingate::columnar {
namespace {

using arrow::Compression;

constexpr std::string_view kMagic = "Obj\1";
constexpr int64_t kMarkerSize = 16;
constexpr int64_t kLargestHeader = 16 << 20;
constexpr int64_t kLargestBlock = 256 << 20;
// Blocks are small, so a section takes several.
constexpr int64_t kSectionBytes = 256 << 10;

struct Container {
  RandomAccess file;
  int64_t size = 0;
  std::shared_ptr<const AvroType> record;
  Compression::type codec = Compression::UNCOMPRESSED;
  std::string marker;
  int64_t first_block = 0;
  std::vector<int> columns;
};

struct Block {
  int64_t offset = 0;
  int64_t rows = 0;
  int64_t data = 0;
  int64_t size = 0;
};

Status BlockTooLarge() { return Status::Invalid("a block is larger than 256 MiB"); }

Result<std::map<std::string, std::string>> ReadHeaderIn(std::string_view head, Container* out) {
  AvroDecoder decoder(head);
  ARROW_RETURN_NOT_OK(decoder.ReadFixed(std::ssize(kMagic)));
  std::map<std::string, std::string> metadata;
  for (int64_t count = 1; count > 0;) {
    ARROW_ASSIGN_OR_RAISE(count, decoder.ReadCount());
    for (int64_t i = 0; i < count; ++i) {
      ARROW_ASSIGN_OR_RAISE(const std::string_view key, decoder.ReadBytes());
      ARROW_ASSIGN_OR_RAISE(metadata[std::string(key)], decoder.ReadBytes());
    }
  }
  ARROW_ASSIGN_OR_RAISE(out->marker, decoder.ReadFixed(kMarkerSize));
  out->first_block = static_cast<int64_t>(head.size() - decoder.remaining());
  return metadata;
}

Status ReadHeader(Container* out) {
  static const std::map<std::string, Compression::type> kCodecs = {
      {"null", Compression::UNCOMPRESSED}, {"deflate", Compression::GZIP},
      {"snappy", Compression::SNAPPY},     {"zstandard", Compression::ZSTD},
      {"bzip2", Compression::BZ2},
  };
  for (int64_t size = 64 << 10;; size *= 16) {
    ARROW_ASSIGN_OR_RAISE(const auto head, out->file->ReadAt(0, size));
    if (!std::string_view(*head).starts_with(kMagic)) {
      return Status::Invalid("it does not start as an Avro container file does");
    }
    auto metadata = ReadHeaderIn(std::string_view(*head), out);
    if (!metadata.ok() && size < std::min(out->size, kLargestHeader)) continue;
    if (!metadata.ok()) return Status::Invalid("its header is cut short or damaged");
    const std::string& codec = metadata->try_emplace("avro.codec", "null").first->second;
    if (!kCodecs.contains(codec)) {
      return Status::Invalid("its codec ", Quoted(codec),
                             " is none of null, deflate, snappy, zstandard and bzip2");
    }
    out->codec = kCodecs.at(codec);
    return ParseAvroSchema((*metadata)["avro.schema"]).Value(&out->record);
  }
}

Result<Block> ReadBlockHead(const Container& container, int64_t offset) {
  constexpr int64_t kTwoLongs = 20;
  ARROW_ASSIGN_OR_RAISE(const auto head, container.file->ReadAt(offset, kTwoLongs));
  AvroDecoder decoder{std::string_view(*head)};
  Block block{.offset = offset};
  block.rows = decoder.ReadLong().ValueOr(-1);
  block.size = decoder.ReadLong().ValueOr(-1);
  block.data = offset + head->size() - static_cast<int64_t>(decoder.remaining());
  if (block.rows < 0 || block.size < 0 || block.size > container.size - block.data - kMarkerSize) {
    return Status::Invalid("the block at byte ", offset, " is cut short or damaged");
  }
  if (std::max(block.size, block.rows) > kLargestBlock) return BlockTooLarge();
  return block;
}

const uint8_t* BytesOf(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

// The size comes first, and a checksum last.
Status ExpandSnappy(std::string_view stored, Scratch<uint8_t>* out) {
  constexpr int64_t kBestRatio = 32;
  if (stored.size() <= sizeof(uint32_t)) return Status::Invalid("a block is cut short");
  const auto checksum = __builtin_bswap32(LoadUnaligned<uint32_t>(&*(stored.end() - 4)));
  stored.remove_suffix(sizeof(uint32_t));
  int64_t size = 0;
  for (size_t at = 0; at < std::min<size_t>(stored.size(), 5); ++at) {
    size |= int64_t{stored[at] & 0x7F} << (7 * at);
    if ((stored[at] & 0x80) == 0) break;
  }
  if (size > kBestRatio * std::ssize(stored)) return Status::Invalid("a block is damaged");
  if (size > kLargestBlock) return BlockTooLarge();
  out->Resize(size);
  ARROW_ASSIGN_OR_RAISE(const auto codec, arrow::util::Codec::Create(Compression::SNAPPY));
  ARROW_RETURN_NOT_OK(codec->Decompress(std::ssize(stored), BytesOf(stored), size, out->data()));
  if (crc32_gzip_refl(0, out->data(), size) == checksum) return Status::OK();
  return Status::Invalid("a block does not match its checksum");
}

Status Expand(Compression::type type, std::string_view stored, Scratch<uint8_t>* out) {
  constexpr int64_t kStep = 256 << 10;
  out->Clear();
  if (type == Compression::SNAPPY) return ExpandSnappy(stored, out);
  if (type == Compression::UNCOMPRESSED) {
    out->Append(BytesOf(stored), stored.size());
    return Status::OK();
  }
  arrow::util::GZipCodecOptions options;
  options.gzip_format = arrow::util::GZipFormat::DEFLATE;
  ARROW_ASSIGN_OR_RAISE(const auto codec, arrow::util::Codec::Create(type, options));
  ARROW_ASSIGN_OR_RAISE(const auto stream, codec->MakeDecompressor());
  while (!stream->IsFinished()) {
    ARROW_ASSIGN_OR_RAISE(const auto step, stream->Decompress(std::ssize(stored), BytesOf(stored),
                                                              kStep, out->Extend(kStep)));
    if (step.bytes_read + step.bytes_written == 0) return Status::Invalid("a block is cut short");
    stored.remove_prefix(step.bytes_read);
    out->Resize(out->size() + step.bytes_written);
    if (std::ssize(*out) > kLargestBlock) return BlockTooLarge();
  }
  return Status::OK();
}

class SectionReader {
 public:
  SectionReader(std::shared_ptr<const Container> container, std::vector<Block> blocks)
      : container_(std::move(container)), blocks_(std::move(blocks)) {}

  Result<std::shared_ptr<arrow::RecordBatch>> Next(int64_t batch_rows) {
    auto batch = Decode(batch_rows);
    const Status& status = batch.status();
    if (batch.ok() || next_ == 0 || status.detail()) return batch;
    return status.WithMessage("in the block at byte ", blocks_[next_ - 1].offset, ", ",
                              status.message());
  }

 private:
  Result<std::shared_ptr<arrow::RecordBatch>> Decode(int64_t batch_rows) {
    // Rows that compress well may be far larger than their section suggests.
    constexpr int64_t kBatchBytes = 4 << 20;
    ARROW_ASSIGN_OR_RAISE(const auto builder, arrow::MakeBuilder(container_->record->type));
    for (int64_t bytes = 0; builder->length() < batch_rows && bytes < kBatchBytes;) {
      if (rows_left_ > 0) {
        ARROW_ASSIGN_OR_RAISE(const int64_t size,
                              decoder_.ReadRecord(*container_->record, builder.get()));
        bytes += size;
        --rows_left_;
        continue;
      }
      if (decoder_.remaining() > 0) return Status::Invalid("a block goes on after its records");
      if (next_ == blocks_.size()) break;
      ARROW_RETURN_NOT_OK(Load(blocks_[next_++]));
    }
    if (builder->length() == 0) return nullptr;
    ARROW_ASSIGN_OR_RAISE(const auto records, builder->Finish());
    ARROW_ASSIGN_OR_RAISE(const auto batch, arrow::RecordBatch::FromStructArray(records));
    return batch->SelectColumns(container_->columns);
  }

  Status Load(const Block& block) {
    ARROW_ASSIGN_OR_RAISE(const auto buffer,
                          container_->file->ReadAt(block.data, block.size + kMarkerSize));
    const std::string_view stored(*buffer);
    if (!stored.ends_with(container_->marker)) {
      return Status::Invalid("no sync marker is at byte ", block.data + block.size);
    }
    ARROW_RETURN_NOT_OK(Expand(container_->codec, stored.substr(0, block.size), &bytes_));
    decoder_ = AvroDecoder({reinterpret_cast<const char*>(bytes_.data()), bytes_.size()});
    rows_left_ = block.rows;
    return decoder_.Expect(block.rows);
  }

  std::shared_ptr<const Container> container_;
  std::vector<Block> blocks_;
  size_t next_ = 0;
  Scratch<uint8_t> bytes_;
  AvroDecoder decoder_;
  int64_t rows_left_ = 0;
};

Result<std::optional<Section>> NextSection(const std::shared_ptr<const Container>& container,
                                           int64_t* offset) {
  if (*offset == container->size) return std::nullopt;
  Section section{.offset = *offset};
  std::vector<Block> blocks;
  while (*offset < std::min(container->size, section.offset + kSectionBytes)) {
    ARROW_ASSIGN_OR_RAISE(const Block block, ReadBlockHead(*container, *offset));
    blocks.push_back(block);
    *offset = block.data + block.size + kMarkerSize;
    section.rows += block.rows;
    section.bytes += block.size + (block.rows * container->record->nodes);
  }
  section.open = [container, blocks](int64_t rows) {
    const auto reader = std::make_shared<SectionReader>(container, blocks);
    return BatchStream([reader, rows] { return reader->Next(rows); });
  };
  return section;
}

}  // namespace

Result<Sections> OpenAvro(const RandomAccess& file, const Selection& selection) {
  auto container = std::make_shared<Container>(Container{.file = file});
  ARROW_ASSIGN_OR_RAISE(container->size, file->GetSize());
  ARROW_RETURN_NOT_OK(ReadHeader(container.get()));
  const arrow::Schema stored(container->record->type->fields());
  container->columns = selection.ColumnsIn(stored);
  ARROW_ASSIGN_OR_RAISE(auto schema, PlainSchema(stored, container->columns));
  return Sections{std::move(schema), [container, offset = container->first_block]() mutable {
                    return NextSection(container, &offset);
                  }};
}

}  // namespace ingate::columnar
