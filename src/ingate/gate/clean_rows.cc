#include "ingate/gate/clean_rows.h"

#include <utility>

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/schema/lineage.h"
#include "ingate/value/calendar.h"

namespace ingate {
namespace {

std::shared_ptr<arrow::DataType> IngestTimeType() {
  return arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
}

Result<Column> Constant(const ColumnBuilder& builder) {
  ARROW_ASSIGN_OR_RAISE(auto data, builder.Finish());
  return Column{std::move(data), true};
}

template <typename T>
Result<Column> ConstantValue(std::shared_ptr<arrow::DataType> type, T value) {
  ColumnBuilder builder(std::move(type));
  *builder.AddValues<T>(1) = value;
  return Constant(builder);
}

// Only flat columns are ever constant.
Result<Column> ConstantNull(std::shared_ptr<arrow::DataType> type) {
  if (arrow::is_nested(type->id())) return Column();
  ColumnBuilder builder(std::move(type));
  builder.AddNull();
  return Constant(builder);
}

Result<Column> Lines(const ParsedBlock& block, std::span<const RowRange> rows, int64_t count) {
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer,
                        arrow::AllocateBuffer(count * int64_t{sizeof(int64_t)}));
  auto* line = buffer->mutable_data_as<int64_t>();
  for (const auto [begin, end] : rows) {
    for (size_t row = begin; row < end; ++row) *line++ = block.rows[row].line;
  }
  return Column{arrow::ArrayData::Make(arrow::int64(), count, {nullptr, std::move(buffer)}, 0)};
}

}  // namespace

Result<std::shared_ptr<arrow::Schema>> WithLineage(const arrow::Schema& schema) {
  const auto [time, date, path, line, rescued] = kLineageNames;
  const arrow::FieldVector lineage = {arrow::field(std::string(time), IngestTimeType(), false),
                                      arrow::field(std::string(date), arrow::date32(), false),
                                      arrow::field(std::string(path), arrow::utf8(), false),
                                      arrow::field(std::string(line), arrow::int64(), false),
                                      arrow::field(std::string(rescued), arrow::utf8())};
  arrow::FieldVector fields = schema.fields();
  for (const auto& added : lineage) {
    for (const auto& field : schema.fields()) {
      if (!AsciiEqualsIgnoreCase(field->name(), added->name())) continue;
      return UsageError("COLUMN_ALREADY_EXISTS",
                        fmt::format("ingate adds the column {} itself. Give yours another name, "
                                    "with this one as its alias.",
                                    added->name()));
    }
    fields.push_back(added);
  }
  return arrow::schema(std::move(fields));
}

Result<Column> ConstantText(std::string_view text) {
  ColumnBuilder builder(arrow::utf8());
  builder.AddText(AsUtf8(text));
  return Constant(builder);
}

Result<CleanRows> CleanRows::Make(const arrow::Schema& schema, int64_t started) {
  CleanRows made;
  for (const auto& field : schema.fields()) {
    ARROW_ASSIGN_OR_RAISE(made.nulls_.emplace_back(), ConstantNull(field->type()));
  }
  ARROW_ASSIGN_OR_RAISE(made.nulls_.emplace_back(), ConstantNull(arrow::utf8()));
  ARROW_ASSIGN_OR_RAISE(made.ingest_ts_, ConstantValue(IngestTimeType(), started));
  const auto day = static_cast<int32_t>(started / kMicrosPerSecond / kSecondsPerDay);
  ARROW_ASSIGN_OR_RAISE(made.ingest_date_, ConstantValue(arrow::date32(), day));
  return made;
}

Result<Batch> CleanRows::Build(const ParsedBlock& block, std::span<const RowRange> rows,
                               const Column& path) const {
  Batch batch;
  for (const auto [begin, end] : rows) batch.rows += end - begin;
  if (batch.rows == 0) return batch;
  const auto add = [&](const ColumnBuilder& values, const Column& null) -> Status {
    Column& column = batch.columns.emplace_back();
    if (values.nulls().size() < values.size() || !null.data)
      return values.Finish(rows).Value(&column.data);
    column = null;
    return Status::OK();
  };
  batch.columns.reserve(nulls_.size() + 4);
  for (size_t i = 0; i + 1 < nulls_.size(); ++i) {
    ARROW_RETURN_NOT_OK(add(block.columns[i], nulls_[i]));
  }
  batch.columns.insert(batch.columns.end(), {ingest_ts_, ingest_date_, path});
  ARROW_ASSIGN_OR_RAISE(batch.columns.emplace_back(), Lines(block, rows, batch.rows));
  ARROW_RETURN_NOT_OK(add(block.rescued, nulls_.back()));
  return batch;
}

void CleanRows::SetFirstLine(int64_t line, Batch* batch) {
  if (batch->rows == 0) return;
  arrow::ArrayData& lines = *batch->columns[batch->columns.size() - 2].data;
  for (int64_t& value : std::span(lines.GetMutableValues<int64_t>(1), batch->rows)) value += line;
}

}  // namespace ingate
