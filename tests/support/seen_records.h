// What a parser found, as text that a test can compare.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/record/parsed_block.h"
#include "ingate/value/format.h"
#include "support/testing.h"

namespace ingate {

struct SeenRecord {
  int64_t line;
  int64_t begin;
  int64_t end;
  /// "1|text|null" for a clean row, or "!" and its reasons.
  std::string outcome;

  bool operator==(const SeenRecord&) const = default;
};

inline void PrintTo(const SeenRecord& record, std::ostream* out) {
  *out << fmt::format("line {} [{}, {}) {}", record.line, record.begin, record.end, record.outcome);
}

/// Nested values read as {a,b} and [a,b], and a map as [{key,value}].
inline std::string Show(const arrow::ArrayData& data, int64_t index) {
  if (data.IsNull(index)) return "null";
  if (data.child_data.empty()) return FormatValue(data, index);
  std::string text;
  if (data.type->id() == arrow::Type::STRUCT) {
    for (const auto& field : data.child_data) text += ',' + Show(*field, index);
    return '{' + text.substr(1) + '}';
  }
  const auto* offsets = data.GetValues<int32_t>(1);
  for (int32_t i = offsets[index]; i < offsets[index + 1]; ++i) {
    text += (i > offsets[index] ? "," : "") + Show(*data.child_data[0], i);
  }
  return '[' + text + ']';
}

/// In file order. Lines and offsets count from the start of the block.
inline std::vector<SeenRecord> RecordsOf(const ParsedBlock& block, size_t top_columns) {
  std::map<uint32_t, SeenRecord> records;
  const auto at = [&](RecordSpan span) -> std::string& {
    return records.try_emplace(span.begin, span.line, span.begin, span.end).first->second.outcome;
  };
  for (const Fault& fault : block.faults) {
    at(fault.record) += fmt::format("!{}", ReasonName(fault.cause));
    if (fault.path_size > 0) {
      at(fault.record) += fmt::format("@{}", block.PathOf(fault));
    } else if (fault.cause == Cause::kSyntax) {
      at(fault.record) += fmt::format(" {}", block.ValueOf(fault));
    } else if (fault.column != Fault::kNoColumn) {
      at(fault.record) += fmt::format("@{}", fault.column);
    }
  }
  const std::vector<RowRange> clean = block.RowsWithoutFaults();
  for (const ColumnBuilder& column : std::span(block.columns).first(top_columns)) {
    const auto data = Must(column.Finish(clean));
    int64_t index = 0;
    for (const auto [begin, end] : clean) {
      for (uint32_t row = begin; row < end; ++row, ++index) {
        if (&column != block.columns.data()) at(block.rows[row]) += '|';
        at(block.rows[row]) += Show(*data, index);
      }
    }
  }
  for (const auto [begin, end] : clean) {
    for (uint32_t row = begin; row < end && block.rescued.size() > 0; ++row) {
      if (!block.rescued.TextAt(row).empty())
        at(block.rows[row]) += fmt::format(" +{}", block.rescued.TextAt(row));
    }
  }
  std::vector<SeenRecord> in_order;
  in_order.reserve(records.size());
  for (auto& [begin, record] : records) in_order.push_back(std::move(record));
  return in_order;
}

}  // namespace ingate
