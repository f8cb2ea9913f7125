// A page's values as Parquet types them, without the nulls. They are always padded (see kPadding).
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "ingate/base/bytes.h"

namespace ingate {

static_assert(std::endian::native == std::endian::little);

using Bytes = Scratch<char>;

/// A decimal of more than 18 digits.
using WideDecimal = __int128;

inline std::string_view ViewOf(const Bytes& bytes) { return {bytes.data(), bytes.size()}; }

/// Strings that lie end to end. Reads like a std::span.
class StringSpan {
 public:
  StringSpan(const char* bytes, std::span<const uint32_t> offsets)
      : bytes_(bytes), offsets_(offsets) {}

  size_t size() const { return offsets_.size() - 1; }
  bool empty() const { return size() == 0; }
  size_t size_bytes() const { return offsets_.back() - offsets_.front(); }
  std::string_view joined() const { return {bytes_ + offsets_.front(), size_bytes()}; }
  std::string_view operator[](size_t index) const {
    return {bytes_ + offsets_[index], offsets_[index + 1] - offsets_[index]};
  }
  StringSpan first(size_t count) const { return {bytes_, offsets_.first(count + 1)}; }
  StringSpan subspan(size_t start) const { return {bytes_, offsets_.subspan(start)}; }

 private:
  const char* bytes_;
  std::span<const uint32_t> offsets_;
};

/// Owns what a StringSpan shows. Reads like a Scratch.
class Strings {
 public:
  Strings() { Clear(); }

  size_t size() const { return offsets_.size() - 1; }
  StringSpan span() const { return {bytes_.data(), offsets_.span()}; }

  void Clear() {
    bytes_.Resize(0);
    offsets_.Resize(1);
    offsets_[0] = 0;
  }

  void Append(std::string_view value) {
    bytes_.Append(value.data(), value.size());
    offsets_.Append(static_cast<uint32_t>(bytes_.size()));
  }

  /// Appends `count` strings in Arrow's layout.
  void Append(const char* bytes, const int32_t* offsets, size_t count) {
    const auto shift = static_cast<uint32_t>(bytes_.size() - offsets[0]);
    uint32_t* ends = offsets_.Extend(count);
    for (size_t i = 0; i < count; ++i) ends[i] = offsets[i + 1] + shift;
    offsets_.Resize(offsets_.size() + count);
    bytes_.Append(bytes + offsets[0], offsets[count] - offsets[0]);
  }

 private:
  Bytes bytes_;
  Scratch<uint32_t> offsets_;
};

/// The first 16 bytes of a padded string, with zeros past its end.
struct Head {
  uint64_t low;
  uint64_t high;

  static Head Of(std::string_view text) {
    // A window onto this table is a mask for any length.
    alignas(32) static constexpr uint64_t kMasks[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    const char* mask = reinterpret_cast<const char*>(kMasks) + 16 - std::min(text.size(), 16UL);
    return {LoadUnaligned<uint64_t>(text.data()) & LoadUnaligned<uint64_t>(mask),
            LoadUnaligned<uint64_t>(text.data() + 8) & LoadUnaligned<uint64_t>(mask + 8)};
  }
};

}  // namespace ingate
