#include "ingate/base/bytes.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <new>

namespace ingate {

void* Reallocate(void* memory, size_t size) {
  constexpr size_t kWorthHugePages = 4 << 20;
  auto* grown = static_cast<char*>(std::realloc(memory, size));
  if (grown == nullptr) throw std::bad_alloc();
  if (size >= kWorthHugePages) {
    const size_t into_page = reinterpret_cast<uintptr_t>(grown) % getpagesize();
    madvise(grown - into_page, size + into_page, MADV_HUGEPAGE);
  }
  return grown;
}

}  // namespace ingate
