#include "ingate/record/parsed_block.h"

#include <algorithm>
#include <tuple>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/schema/nodes.h"

namespace ingate {

Status FailureOf(const FileProblem& problem, std::string_view path, int64_t first_line) {
  return (problem.unreadable ? Unreadable : Refusal)(
      problem.condition,
      fmt::format("{}:{}: {}", Printable(path), first_line + problem.line, problem.text));
}

ParsedBlock::ParsedBlock(const arrow::Schema& schema) : rescued(arrow::utf8()) {
  const std::vector<SchemaNode> nodes = NodesOf(schema);
  columns.reserve(nodes.size());
  for (const SchemaNode& node : nodes) {
    columns.emplace_back(node.field->type());
    parents_.push_back(node.parent);
  }
  for (size_t i = 0; i < nodes.size(); ++i) {
    columns[i].set_children(std::span(columns).subspan(nodes[i].first_child, nodes[i].children));
  }
  ranks_.resize(nodes.size() + 1);
  int32_t rank = 0;
  const auto number = [&](const auto& self, int32_t first, int32_t count) -> void {
    for (int32_t node = first; node < first + count; ++node) {
      ranks_[node + 1] = ++rank;
      self(self, nodes[node].first_child, nodes[node].children);
    }
  };
  number(number, 0, schema.num_fields());
}

size_t ParsedBlock::RowOf(int32_t node, size_t index) const {
  for (node = parents_[node]; node != SchemaNode::kNoParent; node = parents_[node]) {
    index = columns[node].RowOfChild(index);
  }
  return index;
}

void ParsedBlock::Reset(std::string_view new_text) {
  text = new_text;
  consumed = lines = records = 0;
  rows.Clear();
  for (ColumnBuilder& column : columns) column.Clear();
  rescued.Clear();
  arrays.clear();
  unknown_keys.clear();
  keys_seen.clear();
  conflicts.clear();
  faults.clear();
  fault_text.clear();
  skipped = {};
  problem.reset();
}

void ParsedBlock::AddFault(Fault fault, std::string_view value, std::string_view path) {
  fault.value_begin = fault_text.size();
  fault.value_size = value.size();
  fault.path_size = path.size();
  fault_text += value;
  fault_text += path;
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
  std::ranges::sort(faults, {}, [&](const Fault& fault) {
    return std::tuple(fault.record.begin, std::min(fault.cause, Cause::kSpelling),
                      ranks_[fault.column + 1], fault.value_begin);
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
