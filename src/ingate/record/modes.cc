#include "ingate/record/modes.h"

#include <algorithm>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/record/utf8.h"
#include "ingate/schema/nullable.h"
#include "ingate/schema/schema.h"

namespace ingate {
namespace {

// A JSON array has several. A record with none gives the place where they would be.
RowRange RowsOf(const ParsedBlock& block, const Fault& fault) {
  const std::span<const RecordSpan> rows = block.rows.span();
  const RecordSpan record = fault.record;
  if (fault.row == Fault::kNoRow) {
    const auto place = static_cast<uint32_t>(
        std::ranges::lower_bound(rows, record.begin, {}, &RecordSpan::begin) - rows.begin());
    return {place, place};
  }
  const auto shares = [&](uint32_t row) {
    return rows[row].begin == record.begin && rows[row].end == record.end;
  };
  RowRange range{fault.row, fault.row + 1};
  while (range.begin > 0 && shares(range.begin - 1)) --range.begin;
  while (range.end < rows.size() && shares(range.end)) ++range.end;
  return range;
}

}  // namespace

ModeRows::ModeRows(const ParsedBlock& block, ReadMode mode) : block_(block) {
  const auto end = static_cast<uint32_t>(block.rows.size());
  if (mode == ReadMode::kFailFast) {
    Add({0, block.faults.empty() ? end : RowsOf(block, block.faults[0]).begin});
    return;
  }
  uint32_t next = 0;
  ForEachBadRecord(block.faults, [&](std::span<const Fault> faults) {
    const RowRange own = RowsOf(block, faults[0]);
    Add({std::exchange(next, own.end), own.begin});
    if (mode == ReadMode::kDropMalformed) return;
    const int64_t first = size_;
    Add(own.begin < own.end ? own : kNullRow);
    bad_.push_back({faults[0].record, first, size_ - first});
  });
  Add({next, end});
}

void ModeRows::Add(RowRange rows) {
  if (rows.begin == rows.end) return;
  size_ += rows.end - rows.begin;
  if (!ranges_.empty() && ranges_.back().end == rows.begin) {
    ranges_.back().end = rows.end;
  } else {
    ranges_.push_back(rows);
  }
}

Result<Column> ModeRows::Values(const ColumnBuilder& column,
                                const std::shared_ptr<arrow::DataType>& type) const {
  if (column.nulls().size() == column.size()) return NullColumn(type);
  ARROW_ASSIGN_OR_RAISE(const auto data, column.Finish(ranges_));
  return Column{Relabel(data, type)};
}

Result<Column> ModeRows::CorruptRecords() const {
  constexpr size_t kMostBytes = size_t{1} << 30;
  if (bad_.empty()) return NullColumn(arrow::utf8());
  const bool constant = bad_[0].count == size_;
  ColumnBuilder texts(arrow::utf8());
  std::string spelled;
  for (const auto& [record, first, count] : bad_) {
    std::string_view text = block_.TextOf(record);
    if (!IsUtf8(text)) text = spelled = AsUtf8(text);
    while (std::ssize(texts) < first) texts.AddNull();
    if (!constant && texts.text().size() + (text.size() * count) > kMostBytes) {
      return Refusal("VALUES_TOO_LARGE",
                     fmt::format("A malformed record of {} gives {}, and the corrupt column would "
                                 "hold it in each. Leave that column out, and set badRecordsPath.",
                                 Counted(std::ssize(text), "byte"), Counted(count, "row")));
    }
    for (int64_t row = 0; row < (constant ? 1 : count); ++row) texts.AddText(text);
  }
  while (!constant && std::ssize(texts) < size_) texts.AddNull();
  ARROW_ASSIGN_OR_RAISE(auto data, texts.Finish());
  return Column{std::move(data), constant};
}

Result<Column> NullColumn(const std::shared_ptr<arrow::DataType>& type) {
  ARROW_ASSIGN_OR_RAISE(const auto null, arrow::MakeArrayOfNull(type, 1));
  return Column{null->data(), true};
}

Result<std::optional<int>> FindCorruptColumn(const arrow::FieldVector& fields,
                                             std::string_view name) {
  const auto found = std::ranges::find(fields, name, [](const auto& f) { return f->name(); });
  if (found == fields.end()) return std::nullopt;
  if ((*found)->type()->id() == arrow::Type::STRING)
    return static_cast<int>(found - fields.begin());
  return UsageError("INVALID_CORRUPT_RECORD_TYPE",
                    fmt::format("The column {} takes the text of malformed records, so it must be "
                                "a STRING, not {}.",
                                Printable(name), Printable(ToDdl(*(*found)->type()), 80)));
}

std::string DescribeFaults(const FaultMessages& messages, const ParsedBlock& block,
                           std::span<const Fault> faults) {
  constexpr size_t kMostFaults = 20;
  std::string words;
  messages.Append(block, faults.first(std::min(faults.size(), kMostFaults)), &words);
  if (faults.size() > kMostFaults)
    words += fmt::format("; and {} more", faults.size() - kMostFaults);
  return words;
}

Status MalformedRecord(Cause cause, std::string_view text) {
  const bool of_quote = cause == Cause::kUnclosedQuote || cause == Cause::kTextAfterQuote;
  return Refusal("MALFORMED_RECORD_IN_PARSING",
                 fmt::format("{}{}", InnerCondition(of_quote ? Cause::kFieldCount : cause), text));
}

}  // namespace ingate
