#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include <arrow/util/type_fwd.h>

#include "ingate/parquet/chunk_summary.h"
#include "ingate/parquet/encodings.h"
#include "ingate/parquet/values.h"

namespace parquet {
class PageWriter;
}  // namespace parquet

namespace ingate {

/// A page before compression, in two pieces so that long text need not be copied to join them.
struct PageBody {
  std::string_view head;
  std::string_view tail;

  size_t size() const { return head.size() + tail.size(); }
};

/// The number of this encoding in the Parquet specification.
int ParquetEncoding(Encoding encoding);

/// Compresses pages and gives them headers, one column chunk after another. Like libparquet, which
/// writes the headers, it throws when memory runs out.
class PageWriter {
 public:
  explicit PageWriter(arrow::Compression::type codec);
  ~PageWriter();

  /// The chunk's pages are appended to `out`.
  void StartChunk(Bytes* out);
  void WriteDataPage(Encoding encoding, size_t levels, PageBody body);
  /// Comes after the data pages, and is moved before them.
  void WriteDictionaryPage(size_t entries, std::string_view plain);
  /// Of the pages so far. It does not count nulls.
  const ChunkLayout& layout() const { return layout_; }

  size_t CompressedSize(PageBody body);

 private:
  class Sink;

  void Compress(PageBody body, bool search);
  void CompressWhole(PageBody body);
  void AppendSnappyElements(std::string_view piece);
  void AppendSnappyLiteral(std::string_view piece);

  /// Null for no compression.
  std::unique_ptr<arrow::util::Codec> codec_;
  bool is_snappy_;
  std::shared_ptr<Sink> sink_;
  std::unique_ptr<parquet::PageWriter> headers_;
  Bytes joined_;
  Bytes compressed_;

  Bytes* out_ = nullptr;
  size_t chunk_start_ = 0;
  ChunkLayout layout_;
  Encoding last_encoding_ = Encoding::kPlain;
  int pages_to_store_ = 0;
};

}  // namespace ingate
