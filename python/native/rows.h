// Arrow's batches as the Rows that PySpark collects.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <arrow/type_fwd.h>
#include <nanobind/nanobind.h>

namespace ingate::python {

class RowMaker {
 public:
  /// Few enough for their values to stay in the cache between being made and being placed.
  static constexpr int64_t kRowsAtOnce = 1024;

  /// Makes the values of `out.size()` rows of an array, from `first` on.
  using Fill =
      std::function<void(const arrow::ArrayData&, int64_t first, std::span<nanobind::object> out)>;

  /// For about `rows` rows in all.
  RowMaker(const arrow::Schema& schema, int64_t rows);

  /// Appends `count` rows from `first` on. It answers Ctrl-C, and lets other threads run.
  void Append(const arrow::RecordBatch& batch, int64_t first, int64_t count,
              nanobind::list* rows) const;

 private:
  Fill fill_;
};

}  // namespace ingate::python
