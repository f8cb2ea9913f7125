#pragma once

#include <memory>

#include <arrow/type_fwd.h>

namespace ingate {

/// A struct's fields, a list's element, or a map's key and value.
arrow::FieldVector ChildrenOf(const arrow::DataType& type);

/// The same kind of type around other children. Every layout of a list becomes the plain one. A
/// type that is no struct, list or map is returned as it is.
std::shared_ptr<arrow::DataType> WithChildren(const std::shared_ptr<arrow::DataType>& type,
                                              const arrow::FieldVector& children);

}  // namespace ingate
