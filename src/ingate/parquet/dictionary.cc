#include "ingate/parquet/dictionary.h"

#include <cmath>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ingate {
namespace {

/// Supposes that values are drawn evenly from a pool. The share of repeats in the second half of
/// the page is then the share of the pool that the dictionary holds.
double EntriesToCome(const DictionaryTrial& trial) {
  const size_t draws = trial.indices.size() - (trial.indices.size() / 2);
  const size_t repeats = draws - (trial.entries - trial.entries_halfway);
  if (repeats == 0) return trial.values_left;
  const double held = static_cast<double>(trial.entries + trial.entries_halfway) / 2;
  const double pool = held * static_cast<double>(draws) / static_cast<double>(repeats);
  const double unseen = std::max(pool - static_cast<double>(trial.entries), 0.0);
  return unseen * -std::expm1(-trial.values_left / pool);
}

double BytesPerIndex(std::span<const uint32_t> indices, double entries) {
  constexpr double kRunBytes = 3;
  indices = indices.first(std::min<size_t>(indices.size(), 2048));
  uint32_t runs = 1;
  for (size_t i = 1; i < indices.size(); ++i) runs += indices[i] != indices[i - 1] ? 1 : 0;
  const double packed = std::max(std::ceil(std::log2(entries)), 1.0) / 8;
  // Each run leaves about half a group of its values packed.
  return std::min(packed, (kRunBytes + (5 * packed)) * runs / static_cast<double>(indices.size()));
}

}  // namespace

uint64_t HashLongString(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

bool DictionaryPays(const DictionaryTrial& trial, double direct_bytes) {
  constexpr double kPageHeaderBytes = 16;
  // An entry is a value that has lost its neighbours to compress against.
  const double entry_bytes = direct_bytes + 2;
  const auto entries = static_cast<double>(trial.entries);
  const double to_come = EntriesToCome(trial);

  double values = trial.values_left;
  double bytes = to_come * entry_bytes;
  if (trial.first_page) {
    values += static_cast<double>(trial.indices.size());
    bytes += kPageHeaderBytes + (entries * entry_bytes);
  }
  bytes += values * BytesPerIndex(trial.indices, entries + to_come);
  return bytes <= values * direct_bytes;
}

}  // namespace ingate
