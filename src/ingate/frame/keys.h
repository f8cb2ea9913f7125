// Acero groups only flat values, and by Arrow's rules. A key is a flat value that is
// equal and ordered as Spark's value is: NaN equals itself and is the largest, and structs and
// arrays compare part by part. A key turns back into its value.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ingate/frame/plan.h"

namespace ingate::frame {

enum class KeyUse : uint8_t {
  /// -0.0 becomes 0.0.
  kCompare,
  /// The value comes back as it was.
  kCarry,
};

TypePtr KeyType(const TypePtr& type);
Result<ArrayPtr> ToKeys(const ArrayPtr& values, KeyUse use);
Result<ArrayPtr> FromKeys(const ArrayPtr& keys, const TypePtr& type);

/// The keys of each expression's values.
Result<std::vector<ArrayPtr>> EvaluateKeys(std::span<const expr::Bound> bounds, const Batch& batch,
                                           const expr::Moment& moment);

/// Refuses a type that holds a map, whose entries have no order.
Status CheckComparable(const arrow::DataType& type, std::string_view name,
                       std::string_view condition);

}  // namespace ingate::frame
