// Spark's readers give every column, field and element as nullable.
#pragma once

#include <memory>

#include <arrow/type_fwd.h>

namespace ingate {

std::shared_ptr<arrow::Field> AsNullable(const arrow::Field& field);

/// The same values under a type of the same layout.
std::shared_ptr<arrow::ArrayData> Relabel(const std::shared_ptr<arrow::ArrayData>& data,
                                          const std::shared_ptr<arrow::DataType>& type);

}  // namespace ingate
