#include "ingate/parquet/page_writer.h"

#include <array>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/compression.h>
#include <parquet/column_page.h>
#include <parquet/column_writer.h>

#include "ingate/parquet/bit_packing.h"

namespace ingate {
namespace {

// When Snappy saves less than a sixteenth of a page, the next few are stored without a search.
constexpr size_t kWorthwhileShare = 16;
constexpr int kPagesToStore = 7;

// Below this, a search costs more in setting up than it can find.
constexpr size_t kShortestSearch = 48;

std::shared_ptr<arrow::Buffer> Borrow(std::string_view bytes) {
  return std::make_shared<arrow::Buffer>(bytes);
}

}  // namespace

int ParquetEncoding(Encoding encoding) {
  static constexpr std::array kNumbers = {
      parquet::Encoding::PLAIN, parquet::Encoding::RLE_DICTIONARY,
      parquet::Encoding::DELTA_BINARY_PACKED, parquet::Encoding::DELTA_LENGTH_BYTE_ARRAY,
      parquet::Encoding::DELTA_BYTE_ARRAY};
  return kNumbers[static_cast<size_t>(encoding)];
}

class PageWriter::Sink : public arrow::io::OutputStream {
 public:
  void PointAt(Bytes* out) { out_ = out; }

  Status Write(const void* data, int64_t size) override {
    out_->Append(static_cast<const char*>(data), size);
    return Status::OK();
  }
  Result<int64_t> Tell() const override { return static_cast<int64_t>(out_->size()); }
  Status Close() override { return Status::OK(); }
  bool closed() const override { return false; }

 private:
  Bytes* out_ = nullptr;
};

// libparquet touches the chunk's metadata only when its writer is closed, which this one never is.
PageWriter::PageWriter(arrow::Compression::type codec)
    : codec_(parquet::GetCodec(codec)),
      is_snappy_(codec == arrow::Compression::SNAPPY),
      sink_(std::make_shared<Sink>()),
      headers_(parquet::PageWriter::Open(sink_, codec, nullptr)) {}

PageWriter::~PageWriter() = default;

void PageWriter::StartChunk(Bytes* out) {
  out_ = out;
  chunk_start_ = out->size();
  layout_ = {};
  pages_to_store_ = 0;
}

void PageWriter::WriteDataPage(Encoding encoding, size_t levels, PageBody body) {
  const bool search = pages_to_store_ == 0 || encoding != last_encoding_;
  last_encoding_ = encoding;
  Compress(body, search);
  if (search) {
    const bool paid = compressed_.size() < body.size() - (body.size() / kWorthwhileShare);
    pages_to_store_ = paid ? 0 : kPagesToStore;
  } else {
    --pages_to_store_;
  }

  sink_->PointAt(out_);
  layout_.uncompressed_bytes += headers_->WriteDataPage(parquet::DataPageV1(
      Borrow(ViewOf(compressed_)), static_cast<int32_t>(levels),
      static_cast<parquet::Encoding::type>(ParquetEncoding(encoding)), parquet::Encoding::RLE,
      parquet::Encoding::RLE, static_cast<int64_t>(body.size())));
  layout_.stored_bytes = static_cast<int64_t>(out_->size() - chunk_start_);
  layout_.levels += static_cast<int64_t>(levels);
  ++layout_.data_pages[static_cast<size_t>(encoding)];
}

void PageWriter::WriteDictionaryPage(size_t entries, std::string_view plain) {
  Bytes& page = compressed_;
  page.Clear();
  sink_->PointAt(&page);
  layout_.uncompressed_bytes += headers_->WriteDictionaryPage(parquet::DictionaryPage(
      Borrow(plain), static_cast<int32_t>(entries), parquet::Encoding::PLAIN));

  out_->Resize(out_->size() + page.size());
  char* chunk = out_->data() + chunk_start_;
  std::memmove(chunk + page.size(), chunk, layout_.stored_bytes);
  std::memcpy(chunk, page.data(), page.size());
  layout_.dictionary_bytes = static_cast<int32_t>(page.size());
  layout_.stored_bytes += layout_.dictionary_bytes;
}

size_t PageWriter::CompressedSize(PageBody body) {
  Compress(body, true);
  return compressed_.size();
}

// A Snappy stream is its length, then elements that refer only backwards. So the elements of two
// streams can be joined, and bytes can be stored as they are in a single literal element.
void PageWriter::Compress(PageBody body, bool search) {
  if (!is_snappy_) {
    CompressWhole(body);
    return;
  }
  compressed_.Resize(kMaxVarintSize);
  compressed_.Resize(PutVarint(body.size(), compressed_.data()) - compressed_.data());
  for (const std::string_view piece : {body.head, body.tail}) {
    if (search && piece.size() >= kShortestSearch) {
      AppendSnappyElements(piece);
    } else if (!piece.empty()) {
      AppendSnappyLiteral(piece);
    }
  }
}

void PageWriter::CompressWhole(PageBody body) {
  Bytes& whole = codec_ ? joined_ : compressed_;
  whole.Clear();
  for (const std::string_view piece : {body.head, body.tail}) {
    whole.Append(piece.data(), piece.size());
  }
  if (!codec_) return;
  const auto* input = reinterpret_cast<const uint8_t*>(whole.data());
  compressed_.Resize(codec_->MaxCompressedLen(std::ssize(whole), input));
  PARQUET_ASSIGN_OR_THROW(const int64_t size,
                          codec_->Compress(std::ssize(whole), input, std::ssize(compressed_),
                                           reinterpret_cast<uint8_t*>(compressed_.data())));
  compressed_.Resize(size);
}

void PageWriter::AppendSnappyElements(std::string_view piece) {
  const auto* input = reinterpret_cast<const uint8_t*>(piece.data());
  const int64_t room = codec_->MaxCompressedLen(std::ssize(piece), input);
  // The piece's own length lands on bytes that are already written, and those are then put back.
  std::array<char, kMaxVarintSize> saved;
  const size_t length_size = PutVarint(piece.size(), saved.data()) - saved.data();
  char* start = compressed_.Extend(room) - length_size;
  std::memcpy(saved.data(), start, length_size);
  PARQUET_ASSIGN_OR_THROW(const int64_t size, codec_->Compress(std::ssize(piece), input, room,
                                                               reinterpret_cast<uint8_t*>(start)));
  std::memcpy(start, saved.data(), length_size);
  compressed_.Resize(compressed_.size() + size - length_size);
}

void PageWriter::AppendSnappyLiteral(std::string_view piece) {
  constexpr uint32_t kLongestInTag = 60;
  constexpr uint32_t kFourByteLength = 63;
  const auto last = static_cast<uint32_t>(piece.size() - 1);
  compressed_.Append(static_cast<char>((last < kLongestInTag ? last : kFourByteLength) << 2));
  if (last >= kLongestInTag) compressed_.Append(reinterpret_cast<const char*>(&last), sizeof(last));
  compressed_.Append(piece.data(), piece.size());
}

}  // namespace ingate
