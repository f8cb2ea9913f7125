#pragma once

#include <cstdint>

namespace ingate {

/// Eight bools, loaded as one word, become the bits of a byte. The first is the lowest.
constexpr uint8_t PackBooleans(uint64_t bools) {
  // Multiplying gathers the low bit of each byte in the top byte.
  return static_cast<uint8_t>((bools * 0x0102'0408'1020'4080) >> 56);
}

}  // namespace ingate
