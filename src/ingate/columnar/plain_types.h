// Arrow has several layouts for the same values. A plain type is the usual one of them: no
// dictionary, extension, view, large or fixed-size layout, and no decimal narrower than 128 bits.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"

namespace ingate::columnar {

/// Keeps only `columns`. `instants` marks, among all the leaves in order, the timestamps that are
/// in UTC although their type does not say so.
Result<std::shared_ptr<arrow::Schema>> PlainSchema(const arrow::Schema& schema,
                                                   std::span<const int> columns,
                                                   const std::vector<bool>& instants = {});

/// The type of Spark's that holds the values of a plain type, if there is one.
Result<std::shared_ptr<arrow::DataType>> SparkType(const std::shared_ptr<arrow::DataType>& plain);

Result<std::shared_ptr<arrow::RecordBatch>> ToPlain(const arrow::RecordBatch& batch,
                                                    const std::shared_ptr<arrow::Schema>& plain);

}  // namespace ingate::columnar
