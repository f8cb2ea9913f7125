#include "ingate/sink/text_files.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/compress.h"
#include "ingate/io/decoder.h"
#include "ingate/io/encoder.h"
#include "ingate/io/output_file.h"
#include "ingate/record/utf8.h"
#include "ingate/sink/row_printer.h"

namespace ingate::sink {
namespace {

// So many values are printed at a time that their text is still in the cache when it is joined.
constexpr int64_t kTileValues = 8192;
constexpr int64_t kFewestTileRows = 32;
// Compression needs about this much text to do its best.
constexpr size_t kMemberBytes = 880 << 10;

struct Layout {
  RowPrinter printer;
  std::vector<int> columns;
  /// Empty for UTF-8.
  std::string encoding;
  Compression compression;
  /// The first bytes of each file, as stored.
  std::string start;
};

Compression CompressionOf(arrow::Compression::type codec) {
  if (codec == arrow::Compression::GZIP) return Compression::kGzip;
  if (codec == arrow::Compression::ZSTD) return Compression::kZstd;
  return codec == arrow::Compression::BZ2 ? Compression::kBzip2 : Compression::kNone;
}

class TextEncoder final : public GroupEncoder {
 public:
  explicit TextEncoder(const Layout& layout) : layout_(layout) {}

  Result<ChunkSummary> Encode(std::span<const Slice> slices, size_t /*chunk*/, StopToken stop,
                              Bytes* out) override {
    const int64_t tile_rows = std::max(kTileValues / std::ssize(layout_.columns), kFewestTileRows);
    const size_t enough = layout_.compression == Compression::kNone ? 0 : kMemberBytes;
    std::vector<Elements> columns(layout_.columns.size());
    for (Slice rest : slices) {
      while (rest.rows > 0) {
        ARROW_RETURN_NOT_OK(stop.Check());
        const Slice tile = rest.TakeFirst(std::min(rest.rows, tile_rows));
        for (size_t i = 0; i < columns.size(); ++i) {
          columns[i] = {tile.column(layout_.columns[i]).data.get(), tile.offset, tile.rows};
        }
        ARROW_RETURN_NOT_OK(layout_.printer.print(columns, &memory_, &lines_));
        if (lines_.joined().size() >= enough) ARROW_RETURN_NOT_OK(Flush(out));
      }
    }
    if (lines_.size() > 0) ARROW_RETURN_NOT_OK(Flush(out));
    return ChunkSummary{};
  }

  Status Store(std::string_view text, Bytes* out) {
    if (layout_.encoding.empty()) return AppendCompressed(text, layout_.compression, out);
    if (!encoder_) {
      ARROW_ASSIGN_OR_RAISE(encoder_, Encoder::Make(layout_.encoding));
    }
    ARROW_ASSIGN_OR_RAISE(const std::string encoded, encoder_->Encode(text));
    return AppendCompressed(encoded, layout_.compression, out);
  }

 private:
  Status Flush(Bytes* out) {
    if (!IsUtf8(lines_.joined())) {
      size_t row = 0;
      while (IsUtf8(lines_[row])) ++row;
      return Refusal("INVALID_UTF8_STRING",
                     fmt::format("The row {} holds bytes that are no text. Apply base64 or hex to "
                                 "their column, or write Parquet.",
                                 Printable(lines_[row], 200)));
    }
    ARROW_RETURN_NOT_OK(Store(lines_.joined(), out));
    lines_.Clear();
    return Status::OK();
  }

  const Layout& layout_;
  std::vector<Texts> memory_;
  Texts lines_;
  std::optional<Encoder> encoder_;
};

class TextWriter final : public FileWriter {
 public:
  TextWriter(const Layout& layout, std::string path) : layout_(layout), file_(std::move(path)) {}

  Status Write(const EncodedRowGroup& group, bool /*last*/) override {
    std::vector<std::string_view> pieces = group.pieces;
    if (file_.size() == 0) pieces.insert(pieces.begin(), layout_.start);
    return file_.Append(pieces);
  }

  int64_t bytes() const override { return file_.size(); }

 private:
  const Layout& layout_;
  OutputFile file_;
};

class TextFiles final : public FileFormat {
 public:
  explicit TextFiles(Layout layout) : layout_(std::move(layout)) {}

  size_t chunks() const override { return 1; }
  bool TakesConstant(const arrow::DataType& /*type*/) const override { return false; }

  std::unique_ptr<GroupEncoder> MakeEncoder() const override {
    return std::make_unique<TextEncoder>(layout_);
  }

  std::unique_ptr<FileWriter> MakeWriter(std::string path) const override {
    return std::make_unique<TextWriter>(layout_, std::move(path));
  }

 private:
  const Layout layout_;
};

}  // namespace

Result<std::shared_ptr<const FileFormat>> MakeTextFiles(const WritePlan& plan) {
  ARROW_ASSIGN_OR_RAISE(RowPrinter printer, RowPrinter::Make(plan));
  std::string start = printer.header;
  Layout layout{.printer = std::move(printer),
                .columns = plan.stored,
                .compression = CompressionOf(plan.codec)};
  if (!NamesUtf8(plan.print.shared.encoding)) {
    layout.encoding = plan.print.shared.encoding;
    ARROW_ASSIGN_OR_RAISE(const Encoder encoder, Encoder::Make(layout.encoding));
    if (encoder.wants_mark()) start.insert(0, kByteOrderMark);
  }
  Bytes stored;
  ARROW_RETURN_NOT_OK(TextEncoder(layout).Store(start, &stored));
  layout.start = ViewOf(stored);
  return std::make_shared<TextFiles>(std::move(layout));
}

}  // namespace ingate::sink
