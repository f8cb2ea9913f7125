#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "ingate/base/batch.h"
#include "ingate/expr/types.h"

namespace ingate::expr {

/// A set of a batch's rows, one bit for each.
class Mask {
 public:
  Mask(int64_t rows, bool all);
  Mask(int64_t rows, const uint8_t* bits, int64_t offset = 0);

  /// The rows in which the column is not null.
  static Mask Valid(const Column& column, int64_t rows);
  /// The rows in which a BOOLEAN has this value.
  static Mask Where(const Column& column, int64_t rows, bool value);

  Mask& operator&=(const Mask& other);
  Mask& operator|=(const Mask& other);
  Mask& operator-=(const Mask& other);
  Mask operator~() const;

  int64_t rows() const { return rows_; }
  const uint8_t* bits() const { return reinterpret_cast<const uint8_t*>(words_.data()); }
  int64_t Count() const;
  bool IsEmpty() const;

  /// Calls `visit` with each row, in order.
  template <typename Visit>
  void ForEach(Visit visit) const {
    for (int64_t at = 0; at < std::ssize(words_); ++at) {
      for (uint64_t word = words_[at]; word != 0; word &= word - 1) {
        visit((at * 64) + std::countr_zero(word));
      }
    }
  }

  std::shared_ptr<arrow::Buffer> ToBuffer() const;
  /// A BOOLEAN that is true in these rows, and null in those of `nulls`.
  ArrayPtr ToArray(const Mask* nulls = nullptr) const;

 private:
  int64_t rows_;
  std::vector<uint64_t> words_;  // Bits past the last row are zero.
};

}  // namespace ingate::expr
