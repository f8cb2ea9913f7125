// Converts values of a plain type to a contract's type, only where nothing is lost.
#pragma once

#include <cstdint>
#include <functional>

#include <arrow/type_fwd.h>

#include "ingate/record/column_builder.h"
#include "ingate/record/value_parser.h"

namespace ingate::columnar {

struct LeafJob {
  const arrow::Array& from;
  /// Empty at first. It gets a row for each value.
  ColumnBuilder* to;
  /// For text.
  const ValueParser& parser;
  const NullWords& null_words;
  /// For a time without a zone that becomes a TIMESTAMP.
  const TimeZone& zone;
  /// Told, in order, of each value that does not fit, and with kExplicitNull of each null. It marks
  /// the row as null.
  std::function<void(int64_t index, Cause cause)> on_missing;
};

using LeafConverter = Status (*)(const LeafJob&);

/// Null if no value of `from` can be a `to`.
LeafConverter FindLeafConverter(const arrow::DataType& from, const arrow::DataType& to);

}  // namespace ingate::columnar
