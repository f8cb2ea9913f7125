// The loops over numbers that need more than the baseline's vectors; the CPU is picked at run time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace ingate {

inline constexpr size_t kMiniblock = 32;
inline constexpr size_t kMiniblocks = 4;
inline constexpr size_t kDeltaBlock = kMiniblock * kMiniblocks;

/// The differences between neighbours, which wrap around as the specification asks.
template <typename T>
struct DeltaBlock {
  /// Each difference minus the least, then zeros.
  alignas(64) std::array<std::make_unsigned_t<T>, kDeltaBlock> excess;
  /// For each miniblock, the OR of its `excess`.
  std::array<std::make_unsigned_t<T>, kMiniblocks> bits_used;
  T least;
};

/// Takes 2 to kDeltaBlock + 1 values.
void FindDeltas(std::span<const int32_t> values, DeltaBlock<int32_t>* block);
void FindDeltas(std::span<const int64_t> values, DeltaBlock<int64_t>* block);

template <typename T>
struct Extremes {
  T min;
  T max;
};

/// Takes at least one value. Floats are ordered as by IEEE 754's totalOrder, so if there is a NaN,
/// one of the extremes is a NaN.
Extremes<int32_t> FindExtremes(std::span<const int32_t> values);
Extremes<int64_t> FindExtremes(std::span<const int64_t> values);
Extremes<float> FindExtremes(std::span<const float> values);
Extremes<double> FindExtremes(std::span<const double> values);

}  // namespace ingate
