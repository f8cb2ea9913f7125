#include "ingate/gate/rejects.h"

#include <array>
#include <string_view>

#include <arrow/array/data.h>
#include <arrow/type.h>

#include "ingate/base/text.h"
#include "ingate/record/utf8.h"

namespace ingate {
namespace {

// The quarantine's columns after run_id and path.
enum : uint8_t { kLine, kOffset, kReason, kColumn, kValue, kMessage, kRecord, kRaw, kColumns };

void AddAsUtf8(std::string_view bytes, bool may_be_invalid, ColumnBuilder* column) {
  if (may_be_invalid && !IsUtf8(bytes)) {
    column->AddText(AsUtf8(bytes));
  } else {
    column->AddText(bytes);
  }
}

std::string_view TextAt(const Column& column, size_t row) {
  const auto* offsets = column.data->GetValues<int32_t>(1);
  const auto* text = column.data->GetValues<char>(2);
  return {text + offsets[row], text + offsets[row + 1]};
}

}  // namespace

std::shared_ptr<arrow::Schema> QuarantineSchema() {
  static const auto kSchema = arrow::schema({
      arrow::field("run_id", arrow::utf8(), false),
      arrow::field("path", arrow::utf8(), false),
      arrow::field("line", arrow::int64(), false),
      arrow::field("offset", arrow::int64(), false),
      arrow::field("reason", arrow::utf8(), false),
      arrow::field("column", arrow::utf8()),
      arrow::field("value", arrow::utf8()),
      arrow::field("message", arrow::utf8(), false),
      arrow::field("record", arrow::utf8(), false),
      arrow::field("raw", arrow::binary(), false),
  });
  return kSchema;
}

Result<Rejects> Rejects::Make(const ParsedBlock& block, std::span<const Fault> faults,
                              const arrow::Schema& schema, const FaultMessages& messages) {
  Rejects rejects;
  if (faults.empty()) return rejects;
  std::vector<ColumnBuilder> columns;
  columns.reserve(kColumns);
  for (const auto& field : std::span(QuarantineSchema()->fields()).last(kColumns)) {
    columns.emplace_back(field->type());
  }
  std::string message;
  ForEachBadRecord(faults, [&](std::span<const Fault> record_faults) {
    const Fault& first = rejects.first_faults_.emplace_back(record_faults[0]);
    const bool may_be_invalid = first.cause <= Cause::kEncoding;
    *columns[kLine].AddValues<int64_t>(1) = first.record.line;
    *columns[kOffset].AddValues<int64_t>(1) = first.record.begin;
    columns[kReason].AddText(ReasonName(first.cause));
    if (first.column == Fault::kNoColumn) {
      columns[kColumn].AddNull();
    } else {
      columns[kColumn].AddText(first.path_size > 0
                                   ? block.PathOf(first)
                                   : std::string_view(schema.field(first.column)->name()));
    }
    if (first.value_size == 0 || first.cause == Cause::kSyntax) {
      columns[kValue].AddNull();
    } else {
      AddAsUtf8(block.ValueOf(first), may_be_invalid, &columns[kValue]);
    }
    message.clear();
    messages.Append(block, record_faults, &message);
    columns[kMessage].AddText(message);
    AddAsUtf8(block.TextOf(first.record), may_be_invalid, &columns[kRecord]);
    columns[kRaw].AddText(block.TextOf(first.record));
  });
  for (const ColumnBuilder& column : columns) {
    ARROW_ASSIGN_OR_RAISE(rejects.columns_.emplace_back().data, column.Finish());
  }
  return rejects;
}

Status Rejects::Locate(const TextSource& source, Place block_start) {
  if (size() == 0) return Status::OK();
  auto* lines = columns_[kLine].data->GetMutableValues<int64_t>(1);
  auto* offsets = columns_[kOffset].data->GetMutableValues<int64_t>(1);
  for (size_t i = 0; i < size(); ++i) {
    lines[i] += block_start.line;
    offsets[i] = block_start.offset + (source.blocks ? 0 : offsets[i]);
  }
  if (!source.input->decoded()) return Status::OK();
  ColumnBuilder raw(arrow::binary());
  for (size_t i = 0; i < size(); ++i) {
    const RecordSpan record = first_faults_[i].record;
    ARROW_ASSIGN_OR_RAISE(
        const Input::Original original,
        source.input->Undecode(offsets[i], offsets[i] + record.end - record.begin));
    offsets[i] = original.offset;
    raw.AddText(original.bytes);
  }
  return raw.Finish().Value(&columns_[kRaw].data);
}

RejectSample Rejects::Sample(size_t index, const std::string& path) const {
  const auto text = [&](int column) {
    return std::string(FirstBytes(TextAt(columns_[column], index), ParsedBlock::kTooLargeHead));
  };
  return {.path = path,
          .line = columns_[kLine].data->GetValues<int64_t>(1)[index],
          .reason = text(kReason),
          .column = text(kColumn),
          .value = text(kValue),
          .message = text(kMessage),
          .record = text(kRecord)};
}

Batch Rejects::ToBatch(const Column& run_id, const Column& path) const {
  Batch batch{static_cast<int64_t>(size()), {run_id, path}};
  batch.columns.insert(batch.columns.end(), columns_.begin(), columns_.end());
  return batch;
}

}  // namespace ingate
