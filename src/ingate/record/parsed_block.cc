#include "ingate/record/parsed_block.h"

#include <algorithm>
#include <tuple>

#include <arrow/type.h>

#include "ingate/base/text.h"

namespace ingate {

ParsedBlock::ParsedBlock(const arrow::Schema& schema) : rescued(arrow::utf8()) {
  columns.reserve(schema.num_fields());
  for (const auto& field : schema.fields()) columns.emplace_back(field->type());
}

void ParsedBlock::Reset(std::string_view new_text) {
  text = new_text;
  consumed = lines = records = 0;
  rows.Clear();
  for (ColumnBuilder& column : columns) column.Clear();
  rescued.Clear();
  faults.clear();
  fault_text.clear();
  skipped = {};
  problem.reset();
}

void ParsedBlock::AddFault(Fault fault, std::string_view value) {
  fault.value_begin = fault_text.size();
  fault.value_size = value.size();
  fault_text += value;
  faults.push_back(fault);
}

void ParsedBlock::AddValueFault(size_t row, int32_t column, Cause cause, std::string_view value) {
  AddFault(
      {.record = rows[row], .row = static_cast<uint32_t>(row), .column = column, .cause = cause},
      value);
}

void ParsedBlock::AddTooLarge(RecordSpan record, int64_t size, int64_t limit) {
  record.end = record.begin + FirstBytes(TextOf(record), kTooLargeHead).size();
  AddFault({.record = record, .cause = Cause::kTooLarge, .found = size, .expected = limit});
}

void ParsedBlock::SortFaults() {
  std::ranges::sort(faults, {}, [](const Fault& fault) {
    return std::tuple(fault.record.begin, std::min(fault.cause, Cause::kSpelling), fault.column);
  });
}

std::vector<RowRange> ParsedBlock::RowsWithoutFaults() const {
  const auto end = static_cast<uint32_t>(rows.size());
  std::vector<RowRange> ranges;
  uint32_t begin = 0;
  for (const Fault& fault : faults) {
    if (fault.row == Fault::kNoRow || fault.row < begin) continue;
    if (fault.row > begin) ranges.push_back({begin, fault.row});
    begin = fault.row + 1;
  }
  if (begin < end) ranges.push_back({begin, end});
  return ranges;
}

}  // namespace ingate
