#include "ingate/io/compress.h"

#include <cstdint>
#include <memory>
#include <vector>

#include <arrow/util/compression.h>
#include <isa-l/igzip_lib.h>

namespace ingate {
namespace {

// No codec grows its input by more than this.
size_t RoomFor(std::string_view bytes) { return bytes.size() + (bytes.size() / 8) + 1024; }

uint8_t* Unsigned(char* bytes) { return reinterpret_cast<uint8_t*>(bytes); }

uint8_t* Unsigned(std::string_view bytes) {
  return Unsigned(const_cast<char*>(bytes.data()));  // NOLINT: the input is only read.
}

Status TooLittleRoom() { return CouldNotRun("INTERNAL_ERROR", "Compression ran out of room."); }

Status AppendGzip(std::string_view bytes, Scratch<char>* out) {
  const auto stream = std::make_unique<isal_zstream>();
  std::vector<uint8_t> memory(ISAL_DEF_LVL2_DEFAULT);
  isal_deflate_stateless_init(stream.get());
  stream->level = 2;
  stream->level_buf = memory.data();
  stream->level_buf_size = memory.size();
  stream->gzip_flag = IGZIP_GZIP;
  stream->end_of_stream = 1;
  stream->next_in = Unsigned(bytes);
  stream->avail_in = bytes.size();
  stream->next_out = Unsigned(out->Extend(RoomFor(bytes)));
  stream->avail_out = RoomFor(bytes);
  if (isal_deflate_stateless(stream.get()) != COMP_OK) return TooLittleRoom();
  out->Resize(out->size() + stream->total_out);
  return Status::OK();
}

Status AppendWithArrow(std::string_view bytes, arrow::Compression::type type, Scratch<char>* out) {
  ARROW_ASSIGN_OR_RAISE(const auto codec, arrow::util::Codec::Create(type));
  ARROW_ASSIGN_OR_RAISE(const auto compressor, codec->MakeCompressor());
  const auto room = static_cast<int64_t>(RoomFor(bytes));
  while (!bytes.empty()) {
    ARROW_ASSIGN_OR_RAISE(const auto step, compressor->Compress(std::ssize(bytes), Unsigned(bytes),
                                                                room, Unsigned(out->Extend(room))));
    bytes.remove_prefix(step.bytes_read);
    out->Resize(out->size() + step.bytes_written);
  }
  ARROW_ASSIGN_OR_RAISE(const auto end, compressor->End(room, Unsigned(out->Extend(room))));
  out->Resize(out->size() + end.bytes_written);
  return end.should_retry ? TooLittleRoom() : Status::OK();
}

}  // namespace

Status AppendCompressed(std::string_view bytes, Compression compression, Scratch<char>* out) {
  if (compression == Compression::kNone) {
    out->Append(bytes.data(), bytes.size());
    return Status::OK();
  }
  // isa-l counts in 32 bits.
  constexpr size_t kLargestMember = size_t{1} << 30;
  for (; bytes.size() > kLargestMember; bytes.remove_prefix(kLargestMember)) {
    ARROW_RETURN_NOT_OK(AppendCompressed(bytes.substr(0, kLargestMember), compression, out));
  }
  if (compression == Compression::kGzip) return AppendGzip(bytes, out);
  return AppendWithArrow(
      bytes, compression == Compression::kZstd ? arrow::Compression::ZSTD : arrow::Compression::BZ2,
      out);
}

}  // namespace ingate
