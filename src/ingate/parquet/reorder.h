#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <arrow/type_fwd.h>

#include "ingate/base/bytes.h"
#include "ingate/base/error.h"
#include "ingate/parquet/slice.h"
#include "ingate/parquet/values.h"

namespace ingate {

/// Copies the rows of many slices into one array for each column, in a new order.
class Reorderer {
 public:
  /// `places` has the new place of each row, counted through all the slices. Both must outlive it.
  Reorderer(std::span<const Slice> slices, std::span<const uint32_t> places);

  /// The row that comes to each place.
  std::span<const uint32_t> origins() const { return origins_.span(); }

  Result<std::shared_ptr<arrow::ArrayData>> Copy(int column);

 private:
  using BufferPtr = std::shared_ptr<arrow::Buffer>;

  template <typename Visitor>
  void VisitSlices(int column, Visitor visit) const;

  Result<BufferPtr> CopyBits(int column, int buffer) const;
  template <typename T>
  Result<BufferPtr> CopyNumbers(int column);
  Status CopyStrings(int column, arrow::ArrayData* out);
  Result<std::shared_ptr<arrow::ArrayData>> CopyWithArrow(int column) const;

  std::span<const Slice> slices_;
  std::span<const uint32_t> places_;
  Scratch<uint32_t> origins_;
  Scratch<char> joined_;
  Strings strings_;
};

/// An array that has the one element of `constant` in each row.
Result<std::shared_ptr<arrow::ArrayData>> Repeat(const std::shared_ptr<arrow::ArrayData>& constant,
                                                 int64_t rows);

}  // namespace ingate
