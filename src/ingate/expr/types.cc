#include "ingate/expr/types.h"

#include <algorithm>

namespace ingate::expr {

const TypePtr& Timestamp() {
  static const TypePtr kType = arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
  return kType;
}

const TypePtr& TimestampNtz() {
  static const TypePtr kType = arrow::timestamp(arrow::TimeUnit::MICRO);
  return kType;
}

bool IsZoned(const arrow::DataType& type) {
  return type.id() == arrow::Type::TIMESTAMP &&
         !static_cast<const arrow::TimestampType&>(type).timezone().empty();
}

bool IsOrdered(const arrow::DataType& type) {
  return type.id() != arrow::Type::MAP && std::ranges::all_of(type.fields(), [](const auto& field) {
           return IsOrdered(*field->type());
         });
}

DecimalSize DecimalSizeOf(const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::INT8:
      return {3, 0};
    case arrow::Type::INT16:
      return {5, 0};
    case arrow::Type::INT32:
      return {10, 0};
    case arrow::Type::INT64:
      return {20, 0};
    case arrow::Type::FLOAT:
      return {14, 7};
    case arrow::Type::DOUBLE:
      return {30, 15};
    case arrow::Type::DECIMAL128: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(type);
      return {decimal.precision(), decimal.scale()};
    }
    default:
      return {38, 18};
  }
}

TypePtr BoundedDecimal(int precision, int scale) {
  return arrow::decimal128(std::min(precision, 38), std::min(scale, 38));
}

}  // namespace ingate::expr
