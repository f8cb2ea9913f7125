#include "ingate/parquet/kernels.h"

#include <algorithm>
#include <bit>
#include <limits>

// These plain loops are compiled once for each of Highway's targets, and the compiler vectorises
// them with that target's instructions.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ingate/parquet/kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ingate::HWY_NAMESPACE {
namespace {

template <typename T>
HWY_INLINE void Deltas(const T* HWY_RESTRICT values, size_t count,
                       DeltaBlock<T>* HWY_RESTRICT block) {
  using Unsigned = std::make_unsigned_t<T>;
  Unsigned* excess = block->excess.data();
  T least = std::numeric_limits<T>::max();
  for (size_t i = 0; i < count; ++i) {
    excess[i] = static_cast<Unsigned>(values[i + 1]) - static_cast<Unsigned>(values[i]);
    least = HWY_MIN(least, static_cast<T>(excess[i]));
  }
  for (size_t i = count; i < kDeltaBlock; ++i) excess[i] = least;
  block->least = least;
  for (Unsigned& bits_used : block->bits_used) {
    Unsigned bits = 0;
#pragma GCC unroll 1
    for (size_t i = 0; i < kMiniblock; ++i) bits |= excess[i] -= least;
    bits_used = bits;
    excess += kMiniblock;
  }
}

/// Maps the bits of a float to an integer of the same order, and back.
template <typename T, typename Bits>
HWY_INLINE Bits Ordered(Bits bits) {
  if constexpr (std::is_integral_v<T>) return bits;
  return bits ^ (bits < 0 ? std::numeric_limits<Bits>::max() : 0);
}

template <typename Bits, typename T>
HWY_INLINE Extremes<T> MinAndMax(const T* values, size_t count) {
  Bits min = std::numeric_limits<Bits>::max();
  Bits max = std::numeric_limits<Bits>::min();
  for (size_t i = 0; i < count; ++i) {
    Bits bits;
    hwy::CopyBytes<sizeof(T)>(values + i, &bits);
    bits = Ordered<T>(bits);
    min = HWY_MIN(min, bits);
    max = HWY_MAX(max, bits);
  }
  return {std::bit_cast<T>(Ordered<T>(min)), std::bit_cast<T>(Ordered<T>(max))};
}

void Deltas32(const int32_t* values, size_t count, DeltaBlock<int32_t>* block) {
  Deltas(values, count, block);
}
void Deltas64(const int64_t* values, size_t count, DeltaBlock<int64_t>* block) {
  Deltas(values, count, block);
}
Extremes<int32_t> Extremes32(const int32_t* values, size_t count) {
  return MinAndMax<int32_t>(values, count);
}
Extremes<int64_t> Extremes64(const int64_t* values, size_t count) {
  return MinAndMax<int64_t>(values, count);
}
Extremes<float> ExtremeFloats(const float* values, size_t count) {
  return MinAndMax<int32_t>(values, count);
}
Extremes<double> ExtremeDoubles(const double* values, size_t count) {
  return MinAndMax<int64_t>(values, count);
}

}  // namespace
}  // namespace ingate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ingate {

HWY_EXPORT(Deltas32);
HWY_EXPORT(Deltas64);
HWY_EXPORT(Extremes32);
HWY_EXPORT(Extremes64);
HWY_EXPORT(ExtremeFloats);
HWY_EXPORT(ExtremeDoubles);

void FindDeltas(std::span<const int32_t> values, DeltaBlock<int32_t>* block) {
  HWY_DYNAMIC_DISPATCH(Deltas32)(values.data(), values.size() - 1, block);
}
void FindDeltas(std::span<const int64_t> values, DeltaBlock<int64_t>* block) {
  HWY_DYNAMIC_DISPATCH(Deltas64)(values.data(), values.size() - 1, block);
}
Extremes<int32_t> FindExtremes(std::span<const int32_t> values) {
  return HWY_DYNAMIC_DISPATCH(Extremes32)(values.data(), values.size());
}
Extremes<int64_t> FindExtremes(std::span<const int64_t> values) {
  return HWY_DYNAMIC_DISPATCH(Extremes64)(values.data(), values.size());
}
Extremes<float> FindExtremes(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(ExtremeFloats)(values.data(), values.size());
}
Extremes<double> FindExtremes(std::span<const double> values) {
  return HWY_DYNAMIC_DISPATCH(ExtremeDoubles)(values.data(), values.size());
}

}  // namespace ingate
#endif
