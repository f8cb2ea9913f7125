#include "ingate/io/decompress.h"

#include <algorithm>
#include <array>
#include <utility>

#include <arrow/util/compression.h>
#include <fmt/core.h>
#include <isa-l/igzip_lib.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

using namespace std::string_view_literals;

struct Format {
  std::string_view name;
  /// "?" stands for any byte.
  std::string_view magic;
  /// kNone for a format that we only recognise.
  Compression compression = Compression::kNone;
  std::string_view extension;
};

constexpr auto kFormats = std::to_array<Format>({
    {"gzip", "\x1f\x8b", Compression::kGzip, ".gz"},
    {"zstd", "\x28\xb5\x2f\xfd", Compression::kZstd, ".zst"},
    {"zstd", "?\x2a\x4d\x18", Compression::kZstd, ".zst"},  // A skippable frame.
    {"bzip2", "BZh?1AY&SY", Compression::kBzip2, ".bz2"},
    {"bzip2", "BZh?\x17\x72\x45\x38\x50\x90", Compression::kBzip2, ".bz2"},  // No blocks.
    {"deflate", "x", Compression::kDeflate, ".deflate"},
    {"zip or Excel", "PK\x03\x04"},
    {"xz", "\xfd\x37zXZ\0"sv},
    {"lz4", "\x04\x22\x4d\x18"},
    {"7z", "7z\xbc\xaf\x27\x1c"},
});

/// Whether the two agree as far as both go.
bool Agrees(std::string_view head, std::string_view magic) {
  return std::ranges::equal(head.substr(0, magic.size()), magic.substr(0, head.size()),
                            [](char byte, char wanted) { return wanted == '?' || byte == wanted; });
}

/// Decompresses one member after another.
class Codec {
 public:
  struct Step {
    size_t read = 0;
    size_t written = 0;
    bool member_ended = false;
  };

  virtual ~Codec() = default;
  virtual Status StartMember() = 0;
  virtual Result<Step> Run(std::span<char> in, std::span<char> out) = 0;
};

uint8_t* Unsigned(std::span<char> bytes) { return reinterpret_cast<uint8_t*>(bytes.data()); }

class GzipCodec final : public Codec {
 public:
  explicit GzipCodec(bool is_zlib) : is_zlib_(is_zlib) {}

  Status StartMember() override {
    isal_inflate_init(&state_);
    state_.crc_flag = is_zlib_ ? ISAL_ZLIB : ISAL_GZIP_NO_HDR_VER;
    header_ = {};
    in_header_ = !is_zlib_;
    return Status::OK();
  }

  Result<Step> Run(std::span<char> in, std::span<char> out) override {
    state_.next_in = Unsigned(in);
    state_.avail_in = in.size();
    state_.next_out = Unsigned(out);
    state_.avail_out = out.size();
    int code = ISAL_DECOMP_OK;
    // Left to itself, isal_inflate forgets the flags of a header that spans two calls.
    if (in_header_) {
      code = isal_read_gzip_header(&state_, &header_);
      in_header_ = code != ISAL_DECOMP_OK;
    }
    if (!in_header_) code = isal_inflate(&state_);
    if (code == ISAL_INCORRECT_CHECKSUM) return Status::Invalid("wrong checksum");
    if (code < 0) return Status::Invalid(in_header_ ? "invalid header" : "invalid block");
    return Step{.read = in.size() - state_.avail_in,
                .written = out.size() - state_.avail_out,
                .member_ended = state_.block_state == ISAL_BLOCK_FINISH};
  }

 private:
  bool is_zlib_;
  inflate_state state_;
  isal_gzip_header header_{};
  bool in_header_ = true;
};

class ArrowCodec final : public Codec {
 public:
  explicit ArrowCodec(std::shared_ptr<arrow::util::Decompressor> decompressor)
      : decompressor_(std::move(decompressor)) {}

  Status StartMember() override { return decompressor_->Reset(); }

  Result<Step> Run(std::span<char> in, std::span<char> out) override {
    ARROW_ASSIGN_OR_RAISE(
        const auto step,
        decompressor_->Decompress(std::ssize(in), Unsigned(in), std::ssize(out), Unsigned(out)));
    return Step{.read = static_cast<size_t>(step.bytes_read),
                .written = static_cast<size_t>(step.bytes_written),
                .member_ended = decompressor_->IsFinished()};
  }

 private:
  std::shared_ptr<arrow::util::Decompressor> decompressor_;
};

Result<std::unique_ptr<Codec>> MakeCodec(Compression compression) {
  if (compression == Compression::kGzip || compression == Compression::kDeflate) {
    return std::make_unique<GzipCodec>(compression == Compression::kDeflate);
  }
  constexpr int kWindowLogMax = 100;  // ZSTD_d_windowLogMax: 31 admits what `zstd --long=31` makes.
  arrow::util::ZstdCodecOptions zstd;
  zstd.decompression_context_params = {{kWindowLogMax, 31}};
  ARROW_ASSIGN_OR_RAISE(const auto codec,
                        compression == Compression::kZstd
                            ? arrow::util::Codec::Create(arrow::Compression::ZSTD, zstd)
                            : arrow::util::Codec::Create(arrow::Compression::BZ2));
  ARROW_ASSIGN_OR_RAISE(auto decompressor, codec->MakeDecompressor());
  return std::make_unique<ArrowCodec>(std::move(decompressor));
}

class DecompressedStream final : public Stream {
 public:
  DecompressedStream(std::unique_ptr<Stream> stored, std::unique_ptr<Codec> codec,
                     Compression compression, std::string path)
      : stored_(std::move(stored)),
        codec_(std::move(codec)),
        compression_(compression),
        path_(std::move(path)) {}

  Result<size_t> Read(std::span<char> out) override {
    while (true) {
      if (!in_member_) {
        ARROW_ASSIGN_OR_RAISE(in_member_, StartNextMember());
        if (!in_member_) return 0;
      }
      ARROW_RETURN_NOT_OK(Refill());
      const auto step = codec_->Run(pending_, out);
      if (!step.ok()) return Broken("damaged", step.status().message());
      pending_ = pending_.subspan(step->read);
      in_member_ = !step->member_ended;
      if (step->written > 0) return step->written;
      if (in_member_ && step->read == 0) return Truncated();
    }
  }

  int64_t stored_offset() const override { return stored_->stored_offset() - std::ssize(pending_); }

 private:
  static constexpr size_t kBufferBytes = size_t{128} << 10;

  Status Refill() {
    if (!pending_.empty() || stored_ended_) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const size_t count, stored_->Read({buffer_.get(), kBufferBytes}));
    pending_ = {buffer_.get(), count};
    stored_ended_ = count == 0;
    return Status::OK();
  }

  /// False at the end of the file. Tapes and block devices pad a member with zeros.
  Result<bool> StartNextMember() {
    while (pending_.empty() || pending_[0] == '\0') {
      ARROW_RETURN_NOT_OK(Refill());
      if (stored_ended_) return started_ ? Result<bool>(false) : Truncated();
      pending_ = {std::ranges::find_if(pending_, std::identity()), pending_.end()};
    }
    const auto fits = [&](const Format& format) {
      return format.compression == compression_ &&
             Agrees({pending_.data(), pending_.size()}, format.magic);
    };
    if (std::ranges::none_of(kFormats, fits)) return Broken("damaged", "other data follows it");
    started_ = true;
    ARROW_RETURN_NOT_OK(codec_->StartMember());
    return true;
  }

  Status Truncated() const { return Broken("truncated", "it ends too soon"); }

  Status Broken(std::string_view how, std::string_view cause) const {
    const auto* format = std::ranges::find(kFormats, compression_, &Format::compression);
    return Unreadable(
        "FAILED_READ_FILE",
        fmt::format("{}: the {} data is {} at byte {} ({}). Ask for the file again.",
                    Printable(path_), format->name, how, WithCommas(stored_offset()), cause));
  }

  std::unique_ptr<Stream> stored_;
  std::unique_ptr<Codec> codec_;
  Compression compression_;
  std::string path_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(kBufferBytes);
  std::span<char> pending_;
  bool stored_ended_ = false;
  bool started_ = false;
  bool in_member_ = false;
};

}  // namespace

Result<Compression> RecogniseCompression(std::string_view head, std::string_view path) {
  // Hadoop's default codec has too short a mark to go by.
  if (head.starts_with('x') && AsciiLower(path).ends_with(".deflate")) return Compression::kDeflate;
  for (const Format& format : kFormats) {
    if (format.compression == Compression::kDeflate || !Agrees(head, format.magic)) continue;
    const bool named = !format.extension.empty() && AsciiLower(path).ends_with(format.extension);
    if (head.size() < format.magic.size() && !named) continue;
    if (format.compression != Compression::kNone) return format.compression;
    return Unreadable("FAILED_READ_FILE",
                      fmt::format("{} is in {} format. Unpack or export it first: only text, gzip, "
                                  "zstd and bzip2 are read.",
                                  Printable(path), format.name));
  }
  return Compression::kNone;
}

Result<std::unique_ptr<Stream>> Decompress(std::unique_ptr<Stream> stored, Compression compression,
                                           std::string path) {
  ARROW_ASSIGN_OR_RAISE(auto codec, MakeCodec(compression));
  return std::make_unique<DecompressedStream>(std::move(stored), std::move(codec), compression,
                                              std::move(path));
}

}  // namespace ingate
