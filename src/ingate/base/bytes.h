// Raw memory for hot loops.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace ingate {

/// "Padded" text may be read this far past its end, so that a loop can load whole words and
/// vectors. What lies there is arbitrary.
inline constexpr size_t kPadding = 128;

template <typename T>
T LoadUnaligned(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <typename T>
void StoreUnaligned(void* to, T value) {
  std::memcpy(to, &value, sizeof(T));
}

/// Copies between padded buffers, and returns the copy's end. Short text takes no call.
inline char* CopyPadded(std::string_view from, char* to) {
  constexpr size_t kShort = 32;
  if (from.size() <= kShort) {
    std::memcpy(to, from.data(), kShort);
  } else {
    std::memcpy(to, from.data(), from.size());
  }
  return to + from.size();
}

/// As realloc, but throws std::bad_alloc. Touching fresh pages costs more than filling them, so a
/// large block moves without a copy and asks for huge pages.
void* Reallocate(void* memory, size_t size);

/// A reusable array that, unlike std::vector, leaves new elements unset and is always padded.
template <typename T>
class Scratch {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  T& operator[](size_t index) { return data_[index]; }
  const T& operator[](size_t index) const { return data_[index]; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  size_t capacity() const { return capacity_; }
  std::span<const T> span() const { return {data_.get(), size_}; }

  void Clear() { size_ = 0; }

  /// Keeps the elements; those added are unset.
  void Resize(size_t size) {
    Reserve(size);
    size_ = size;
  }

  /// Makes room for `count` more elements and returns where they go. Follow with Resize.
  T* Extend(size_t count) {
    Reserve(size_ + count);
    return data_.get() + size_;
  }

  void Append(const T& value) {
    *Extend(1) = value;
    ++size_;
  }

  void Append(const T* values, size_t count) {
    std::copy_n(values, count, Extend(count));
    size_ += count;
  }

  void Reserve(size_t capacity) {
    if (capacity > capacity_ || !data_) [[unlikely]] {
      Grow(capacity);
    }
  }

 private:
  [[gnu::noinline]] void Grow(size_t capacity) {
    capacity = std::max(capacity, capacity_ * 2);
    void* grown = Reallocate(data_.get(), (capacity * sizeof(T)) + kPadding);
    std::ignore = data_.release();
    data_.reset(static_cast<T*>(grown));
    capacity_ = capacity;
  }

  struct Free {
    void operator()(T* data) const { std::free(data); }
  };

  std::unique_ptr<T[], Free> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace ingate
