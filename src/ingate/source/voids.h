// VOID, the type that holds only null. The readers take it for STRING.
#pragma once

#include <memory>

#include <arrow/type_fwd.h>

namespace ingate::source {

/// With STRING in place of VOID, at any depth.
std::shared_ptr<arrow::DataType> WithoutVoid(const std::shared_ptr<arrow::DataType>& type);

bool HasVoid(const arrow::DataType& type);

/// Values that were read as WithoutVoid(type), as `type`. Null if that would lose any.
std::shared_ptr<arrow::ArrayData> RestoreVoid(const std::shared_ptr<arrow::ArrayData>& data,
                                              const std::shared_ptr<arrow::DataType>& type);

}  // namespace ingate::source
