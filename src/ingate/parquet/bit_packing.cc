#include "ingate/parquet/bit_packing.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace ingate {
namespace {

constexpr size_t kGroup = 8;

/// With the width fixed and the loop unrolled, every shift and store is settled at compile time.
template <typename T, int width>
void PackGroups(const T* __restrict values, size_t groups, char* __restrict out) {
  for (; groups > 0; --groups, values += kGroup, out += width) {
    uint64_t word = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < kGroup; ++i) {
      const uint64_t value = values[i];
      const size_t shift = i * width % 64;
      word |= value << shift;
      if (shift + width >= 64) {
        StoreUnaligned(out + (i * width / 64 * 8), word);
        word = value >> 1 >> (63 - shift);
      }
    }
    if constexpr (width % 8 != 0) StoreUnaligned(out + (width / 8 * 8), word);
  }
}

template <typename T>
char* Pack(const T* values, size_t groups, int width, char* out) {
  static constexpr auto kPackers = []<int... widths>(std::integer_sequence<int, widths...>) {
    return std::array{&PackGroups<T, widths + 1>...};
  }(std::make_integer_sequence<int, 8 * sizeof(T)>());
  if (width > 0) kPackers[width - 1](values, groups, out);
  return out + (groups * width);
}

template <typename T>
void AppendPacked(std::span<const T> values, int width, Bytes* out) {
  if (values.empty()) return;
  const size_t groups = (values.size() + kGroup - 1) / kGroup;
  const size_t whole = values.size() / kGroup;
  char* end = PutVarint((groups << 1) | 1, out->Extend(kMaxVarintSize + (groups * width)));
  end = Pack(values.data(), whole, width, end);
  if (whole < groups) {
    std::array<T, kGroup> last{};
    std::ranges::copy(values.subspan(whole * kGroup), last.begin());
    end = Pack(last.data(), 1, width, end);
  }
  out->Resize(end - out->data());
}

/// Has no branch to mispredict on a column of two or three values.
template <typename T>
bool GroupIsAll(const T* group, T value) {
  const uint64_t word = value * (UINT64_MAX / std::numeric_limits<T>::max());
  uint64_t differences = 0;
  for (size_t i = 0; i < kGroup; i += sizeof(word) / sizeof(T)) {
    differences |= LoadUnaligned<uint64_t>(group + i) ^ word;
  }
  return differences == 0;
}

template <typename T>
void AppendRunsAndGroups(std::span<const T> values, int width, Bytes* out) {
  // A run costs its own header and value, and a new header for what follows.
  constexpr size_t kRunBits = 32;
  const size_t count = values.size();
  size_t written = 0;
  size_t at = 0;  // Packed values come in whole groups, so a run starts only where a group would.
  while (at + kGroup <= count) {
    const T value = values[at];
    size_t end = at;
    while (end + kGroup <= count && GroupIsAll(&values[end], value)) end += kGroup;
    if ((end - at) * width < kRunBits) {
      at = std::max(end, at + kGroup);
      continue;
    }
    while (end < count && values[end] == value) ++end;
    AppendPacked(values.subspan(written, at - written), width, out);
    AppendRun(value, end - at, width, out);
    written = at = end;
  }
  AppendPacked(values.subspan(written), width, out);
}

}  // namespace

char* PackBits(const uint32_t* values, size_t groups, int width, char* out) {
  return Pack(values, groups, width, out);
}

char* PackBits(const uint64_t* values, size_t groups, int width, char* out) {
  return Pack(values, groups, width, out);
}

void AppendRun(uint32_t value, size_t count, int width, Bytes* out) {
  char* end = PutVarint(count << 1, out->Extend(kMaxVarintSize + sizeof(value)));
  StoreUnaligned(end, value);
  out->Resize(end - out->data() + ((width + 7) / 8));
}

void AppendHybrid(std::span<const uint16_t> values, int width, Bytes* out) {
  AppendRunsAndGroups(values, width, out);
}

void AppendHybrid(std::span<const uint32_t> values, int width, Bytes* out) {
  AppendRunsAndGroups(values, width, out);
}

}  // namespace ingate
