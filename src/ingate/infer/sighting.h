#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>

namespace ingate {

/// How often something was seen, and the first time. Adding up gives the same in any order.
struct Sighting {
  int64_t count = 0;
  size_t file = 0;
  int64_t offset = 0;
  int64_t line = 0;
  /// The first bytes.
  std::string example;

  bool IsBefore(const Sighting& other) const {
    return std::tie(file, offset) < std::tie(other.file, other.offset);
  }

  Sighting& operator+=(const Sighting& other) {
    const int64_t total = count + other.count;
    if (other.count > 0 && (count == 0 || other.IsBefore(*this))) *this = other;
    count = total;
    return *this;
  }
};

}  // namespace ingate
