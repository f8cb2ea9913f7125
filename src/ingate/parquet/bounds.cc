#include "ingate/parquet/bounds.h"

#include "ingate/base/characters.h"

namespace ingate {
namespace {

/// Orders strings by their first 16 bytes; if the keys are equal, the strings may still differ.
unsigned __int128 SortKey(std::string_view text) {
  const Head head = Head::Of(text);
  return (static_cast<unsigned __int128>(__builtin_bswap64(head.low)) << 64) |
         __builtin_bswap64(head.high);
}

/// Cuts to at most `size` bytes, and text between characters.
void Cut(size_t size, bool is_text, std::string* bound) {
  while (is_text && size > 0 && !BeginsCharacter((*bound)[size])) --size;
  bound->resize(size);
}

/// Turns a prefix into a bound above every string that starts with it, if there is one.
bool Raise(bool is_text, std::string* prefix) {
  while (!prefix->empty()) {
    const auto last = static_cast<uint8_t>(prefix->back());
    const bool has_successor = is_text ? last != 0x7F && last < 0xBF : last != 0xFF;
    if (has_successor) {
      prefix->back() = static_cast<char>(last + 1);
      return true;
    }
    Cut(prefix->size() - 1, is_text, prefix);
  }
  return false;
}

}  // namespace

void Bounds<Strings>::Include(StringSpan values) {
  if (values.empty()) return;
  size_t min_at = 0;
  size_t max_at = 0;
  auto min_key = SortKey(values[0]);
  auto max_key = min_key;
  for (size_t i = 1; i < values.size(); ++i) {
    const auto key = SortKey(values[i]);
    if (key <= min_key && (key < min_key || values[i] < values[min_at])) {
      min_at = i;
      min_key = key;
    }
    if (key >= max_key && (key > max_key || values[i] > values[max_at])) {
      max_at = i;
      max_key = key;
    }
  }

  const std::string_view min = values[min_at].substr(0, kLongest + 1);
  const std::string_view max = values[max_at].substr(0, kLongest + 1);
  if (!extremes_) extremes_ = {std::string(min), std::string(max)};
  if (min < extremes_->min) extremes_->min = min;
  if (max > extremes_->max) extremes_->max = max;
}

std::optional<EncodedBounds> Bounds<Strings>::Encode(const Leaf& leaf) const {
  if (!extremes_) return std::nullopt;
  EncodedBounds bounds{.min = extremes_->min,
                       .max = extremes_->max,
                       .min_is_exact = extremes_->min.size() <= kLongest,
                       .max_is_exact = extremes_->max.size() <= kLongest};
  if (!bounds.min_is_exact) Cut(kLongest, leaf.is_text, &bounds.min);
  if (!bounds.max_is_exact) {
    Cut(kLongest, leaf.is_text, &bounds.max);
    if (!Raise(leaf.is_text, &bounds.max)) return std::nullopt;
  }
  return bounds;
}

}  // namespace ingate
