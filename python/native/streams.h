// A running plan's batches, for Python to iterate and for other libraries to read through Arrow's
// PyCapsule interface.
#pragma once

#include <cstdint>
#include <memory>

#include <arrow/type_fwd.h>
#include <nanobind/nanobind.h>

#include "ingate/frame/data_frame.h"
#include "rows.h"

namespace ingate::python {

class FrameReader;

/// The plan runs while the rows are taken, and stops when this is destroyed.
class RowStream {
 public:
  explicit RowStream(const DataFrame& frame);

  /// The next few rows, or none at the end.
  nanobind::list Next();

 private:
  std::shared_ptr<FrameReader> reader_;
  RowMaker maker_;
  std::shared_ptr<arrow::RecordBatch> batch_;
  int64_t taken_ = 0;
};

/// The plan starts when the first batch is asked for, so asking only for the schema costs nothing.
nanobind::capsule ExportStream(const DataFrame& frame);
nanobind::capsule ExportTable(std::shared_ptr<arrow::Table> table);
nanobind::capsule ExportSchema(const arrow::Schema& schema);

std::shared_ptr<arrow::Table> ImportTable(const nanobind::capsule& stream);

}  // namespace ingate::python
