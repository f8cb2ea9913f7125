// Spark's types as expressions meet them. See schema/schema.h for how Arrow holds them; VOID is
// Arrow's null type.
#pragma once

#include <cstdint>
#include <memory>

#include <arrow/type.h>

#include "ingate/schema/interval.h"

namespace ingate::expr {

using TypePtr = std::shared_ptr<arrow::DataType>;
using ArrayPtr = std::shared_ptr<arrow::ArrayData>;

const TypePtr& Timestamp();
const TypePtr& TimestampNtz();

inline bool IsIntegral(const arrow::DataType& type) {
  return type.id() == arrow::Type::INT8 || type.id() == arrow::Type::INT16 ||
         type.id() == arrow::Type::INT32 || type.id() == arrow::Type::INT64;
}
inline bool IsFloating(const arrow::DataType& type) {
  return type.id() == arrow::Type::FLOAT || type.id() == arrow::Type::DOUBLE;
}
inline bool IsDecimal(const arrow::DataType& type) { return type.id() == arrow::Type::DECIMAL128; }
inline bool IsNumeric(const arrow::DataType& type) {
  return IsIntegral(type) || IsFloating(type) || IsDecimal(type);
}
inline bool IsString(const arrow::DataType& type) { return type.id() == arrow::Type::STRING; }
inline bool IsVoid(const arrow::DataType& type) { return type.id() == arrow::Type::NA; }
inline bool IsDatetime(const arrow::DataType& type) {
  return type.id() == arrow::Type::DATE32 || type.id() == arrow::Type::TIMESTAMP;
}
inline bool IsInterval(const arrow::DataType& type) {
  return type.id() == arrow::Type::DURATION || type.id() == arrow::Type::INTERVAL_MONTHS;
}
inline bool IsNested(const arrow::DataType& type) {
  return type.id() == arrow::Type::STRUCT || type.id() == arrow::Type::LIST ||
         type.id() == arrow::Type::MAP;
}

/// True for TIMESTAMP, and false for TIMESTAMP_NTZ and all else.
bool IsZoned(const arrow::DataType& type);

/// Whether values can be compared: those of any type that holds no map.
bool IsOrdered(const arrow::DataType& type);

struct DecimalSize {
  int precision;
  int scale;
};

/// Of a DECIMAL, or of the DECIMAL that Spark takes for another number's type.
DecimalSize DecimalSizeOf(const arrow::DataType& type);

/// Past 38 digits, precision and scale are each cut to 38.
TypePtr BoundedDecimal(int precision, int scale);

/// Calls `visit` with a zero of the C++ type that holds an integer, a FLOAT or a DOUBLE.
template <typename Visit>
auto VisitInteger(const arrow::DataType& type, Visit visit) {
  if (type.id() == arrow::Type::INT8) return visit(int8_t{});
  if (type.id() == arrow::Type::INT16) return visit(int16_t{});
  return type.id() == arrow::Type::INT32 ? visit(int32_t{}) : visit(int64_t{});
}
template <typename Visit>
auto VisitFloating(const arrow::DataType& type, Visit visit) {
  return type.id() == arrow::Type::FLOAT ? visit(float{}) : visit(double{});
}
template <typename Visit>
auto VisitNumber(const arrow::DataType& type, Visit visit) {
  return IsFloating(type) ? VisitFloating(type, visit) : VisitInteger(type, visit);
}

}  // namespace ingate::expr
