#include "ingate/parquet/encodings.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "ingate/parquet/bit_packing.h"
#include "ingate/parquet/kernels.h"

#include "ingate/base/bits.h"

namespace ingate {
namespace {

uint64_t ZigZag(int64_t value) {
  return (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
}

template <typename T>
void AppendDeltaBlocks(std::span<const T> values, Bytes* out) {
  constexpr size_t kLargestBlock = kMaxVarintSize + kMiniblocks + (kDeltaBlock * sizeof(T));
  char* end = out->Extend((2 + (values.size() / kDeltaBlock)) * kLargestBlock);
  end = PutVarint(kDeltaBlock, end);
  end = PutVarint(kMiniblocks, end);
  end = PutVarint(values.size(), end);
  end = PutVarint(ZigZag(values.empty() ? 0 : values[0]), end);

  DeltaBlock<T> block;
  for (size_t at = 1; at < values.size(); at += kDeltaBlock) {
    FindDeltas(values.subspan(at - 1, std::min(kDeltaBlock, values.size() - at) + 1), &block);
    end = PutVarint(ZigZag(block.least), end);
    char* widths = std::exchange(end, end + kMiniblocks);
    for (size_t i = 0; i < kMiniblocks; ++i) {
      const auto width = static_cast<int>(std::bit_width(block.bits_used[i]));
      widths[i] = static_cast<char>(width);
      end = PackBits(&block.excess[i * kMiniblock], kMiniblock / 8, width, end);
    }
  }
  out->Resize(end - out->data());
}

size_t SharedLength(std::string_view a, std::string_view b) {
  const size_t most = std::min(a.size(), b.size());
  for (size_t at = 0; at < most; at += 8) {
    const uint64_t difference =
        LoadUnaligned<uint64_t>(a.data() + at) ^ LoadUnaligned<uint64_t>(b.data() + at);
    if (difference != 0) return std::min(most, at + (std::countr_zero(difference) / 8));
  }
  return most;
}

}  // namespace

void AppendPlain(std::span<const bool> values, Bytes* out) {
  const size_t whole = values.size() / 8;
  char* bytes = out->Extend(whole + 1);
  for (size_t i = 0; i < whole; ++i) {
    bytes[i] = static_cast<char>(PackBooleans(LoadUnaligned<uint64_t>(&values[i * 8])));
  }
  unsigned last = 0;
  for (size_t i = whole * 8; i < values.size(); ++i) last |= unsigned{values[i]} << (i % 8);
  bytes[whole] = static_cast<char>(last);
  out->Resize(out->size() + ((values.size() + 7) / 8));
}

void AppendPlain(StringSpan values, Bytes* out) {
  char* end = out->Extend(values.size_bytes() + (values.size() * sizeof(uint32_t)));
  for (size_t i = 0; i < values.size(); ++i) {
    const std::string_view value = values[i];
    StoreUnaligned(end, static_cast<uint32_t>(value.size()));
    CopyPadded(value, end + sizeof(uint32_t));
    end += sizeof(uint32_t) + value.size();
  }
  out->Resize(end - out->data());
}

void AppendBigEndian(std::span<const WideDecimal> values, int width, Bytes* out) {
  char* end = out->Extend(values.size() * width);
  for (const WideDecimal value : values) {
    const auto top_aligned = static_cast<unsigned __int128>(value) << (128 - (8 * width));
    StoreUnaligned(end, __builtin_bswap64(static_cast<uint64_t>(top_aligned >> 64)));
    StoreUnaligned(end + 8, __builtin_bswap64(static_cast<uint64_t>(top_aligned)));
    end += width;
  }
  out->Resize(end - out->data());
}

void AppendDelta(std::span<const int32_t> values, Bytes* out) { AppendDeltaBlocks(values, out); }
void AppendDelta(std::span<const int64_t> values, Bytes* out) { AppendDeltaBlocks(values, out); }

std::string_view StringEncoder::AppendDeltaLengths(StringSpan values, Bytes* out) {
  lengths_.Resize(values.size());
  for (size_t i = 0; i < values.size(); ++i) lengths_[i] = static_cast<int32_t>(values[i].size());
  AppendDelta(lengths_.span(), out);
  return values.joined();
}

std::string_view StringEncoder::AppendDeltaStrings(StringSpan values, Bytes* out) {
  shared_lengths_.Resize(values.size());
  lengths_.Resize(values.size());
  suffixes_.Resize(values.size_bytes());
  int32_t* shared_lengths = shared_lengths_.data();
  int32_t* lengths = lengths_.data();
  char* end = suffixes_.data();
  std::string_view previous;
  for (size_t i = 0; i < values.size(); ++i) {
    std::string_view value = values[i];
    const size_t shared = SharedLength(std::exchange(previous, value), value);
    value.remove_prefix(shared);
    shared_lengths[i] = static_cast<int32_t>(shared);
    lengths[i] = static_cast<int32_t>(value.size());
    CopyPadded(value, end);
    end += value.size();
  }
  AppendDelta(shared_lengths_.span(), out);
  AppendDelta(lengths_.span(), out);
  return {suffixes_.data(), end};
}

}  // namespace ingate
