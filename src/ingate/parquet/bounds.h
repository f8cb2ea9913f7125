// A column chunk's minimum and maximum. Readers skip row groups by them, so a bound that is too
// tight hides rows; one that is loose or absent only costs time.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "ingate/parquet/encodings.h"
#include "ingate/parquet/kernels.h"
#include "ingate/parquet/leaf.h"
#include "ingate/parquet/values.h"

namespace ingate {

/// As the footer spells them.
struct EncodedBounds {
  std::string min;
  std::string max;
  bool min_is_exact = true;
  bool max_is_exact = true;
};

template <typename Values>
class Bounds;

template <typename T>
class Bounds<Scratch<T>> {
 public:
  void Include(std::span<const T> values) {
    if (values.empty()) return;
    const Extremes<T> found = Find(values);
    if constexpr (std::is_floating_point_v<T>) {
      has_nan_ = has_nan_ || std::isnan(found.min) || std::isnan(found.max);
    }
    const Extremes<T> before = extremes_.value_or(found);
    extremes_ = {std::min(before.min, found.min), std::max(before.max, found.max)};
  }

  std::optional<EncodedBounds> Encode(const Leaf& leaf) const {
    if (!extremes_ || has_nan_) return std::nullopt;
    auto [min, max] = *extremes_;
    if constexpr (std::is_floating_point_v<T>) {
      // The specification wants a bound of zero to cover both zeros.
      if (min == 0) min = -T{0};
      if (max == 0) max = T{0};
    }
    return EncodedBounds{Spell(min, leaf), Spell(max, leaf)};
  }

 private:
  static Extremes<T> Find(std::span<const T> values) {
    if constexpr (std::is_same_v<T, bool>) {
      return {std::memchr(values.data(), 0, values.size()) == nullptr,
              std::memchr(values.data(), 1, values.size()) != nullptr};
    } else if constexpr (std::is_same_v<T, WideDecimal>) {
      Extremes<T> found{values[0], values[0]};
      for (const T value : values) found = {std::min(found.min, value), std::max(found.max, value)};
      return found;
    } else {
      return FindExtremes(values);
    }
  }

  static std::string Spell(T value, const Leaf& leaf) {
    if constexpr (std::is_same_v<T, WideDecimal>) {
      Bytes bytes;
      AppendBigEndian({&value, 1}, leaf.decimal_width, &bytes);
      return std::string(ViewOf(bytes));
    } else {
      return {reinterpret_cast<const char*>(&value), sizeof(value)};
    }
  }

  std::optional<Extremes<T>> extremes_;
  bool has_nan_ = false;
};

/// Orders by unsigned bytes. Long bounds are cut short, and text stays valid UTF-8.
template <>
class Bounds<Strings> {
 public:
  static constexpr size_t kLongest = 96;

  void Include(StringSpan values);
  std::optional<EncodedBounds> Encode(const Leaf& leaf) const;

 private:
  // Cut to one byte more than kLongest, which keeps their order and shows that they were longer.
  std::optional<Extremes<std::string>> extremes_;
};

}  // namespace ingate
