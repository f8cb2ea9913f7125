// Python's values as Arrow's. A value that its type cannot hold is an error, never another value.
#pragma once

#include <memory>

#include <arrow/type_fwd.h>
#include <nanobind/nanobind.h>

namespace ingate::python {

struct ValueRules {
  /// Whether an int, a float or a Decimal may stand for another of them that equals it.
  bool any_number = false;
  /// Whether Rows and named tuples go by name rather than by position, if they have one of ours.
  bool by_name = false;
};

/// `row_type` is a struct, and each of `rows` a tuple, a list, a dict or an object.
std::shared_ptr<arrow::Table> MakeTable(nanobind::handle rows,
                                        const std::shared_ptr<arrow::DataType>& row_type,
                                        ValueRules rules);

std::shared_ptr<arrow::Scalar> MakeScalar(nanobind::handle value,
                                          const std::shared_ptr<arrow::DataType>& type);

}  // namespace ingate::python
