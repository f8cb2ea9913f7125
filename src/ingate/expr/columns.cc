#include "ingate/expr/columns.h"

#include <optional>
#include <utility>
#include <vector>

#include <arrow/array/array_nested.h>
#include <arrow/array/util.h>
#include <arrow/compute/cast.h>
#include <arrow/compute/exec.h>
#include <arrow/compute/initialize.h>
#include <arrow/datum.h>

#include "ingate/base/text.h"
#include "ingate/expr/rows.h"
#include "ingate/value/format.h"

namespace ingate::expr {
namespace {

// Arrow's own choice among texts goes through a builder, once for each piece.
Result<ArrayPtr> MergeTexts(std::span<const Piece> pieces, const TypePtr& type, int64_t rows) {
  std::vector<std::string_view> chosen(rows);
  Mask valid(rows, false);
  size_t size = 0;
  for (const Piece& piece : pieces) {
    const Reader<std::string_view> texts(piece.values);
    const Mask present = Mask::Valid(piece.values, rows) &= piece.rows;
    present.ForEach([&](int64_t row) { size += (chosen[row] = texts[row]).size(); });
    valid |= present;
  }
  if (size > INT32_MAX) return TooMuchText();
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr bytes, arrow::AllocateBuffer(size));
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr ends, arrow::AllocateBuffer((rows + 1) * sizeof(int32_t)));
  char* const start = bytes->mutable_data_as<char>();
  auto* end = ends->mutable_data_as<int32_t>();
  *end = 0;
  for (const std::string_view text : chosen) {
    end[1] = static_cast<int32_t>(std::ranges::copy(text, start + end[0]).out - start);
    ++end;
  }
  return arrow::ArrayData::Make(type, rows, {valid.ToBuffer(), ends, bytes});
}

}  // namespace

Status InitializeCompute() {
  static const Status kStatus = arrow::compute::Initialize();
  return kStatus;
}

Result<ArrayPtr> CallArrow(const std::string& function, std::span<const Column> args, int64_t rows,
                           const arrow::compute::FunctionOptions* options) {
  ARROW_RETURN_NOT_OK(InitializeCompute());
  std::vector<arrow::Datum> values;
  for (const Column& arg : args) {
    values.emplace_back(arg.data);
    if (!arg.constant || rows == 1) continue;
    ARROW_ASSIGN_OR_RAISE(values.back(), arrow::MakeArray(arg.data)->GetScalar(0));
  }
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum result,
                        arrow::compute::CallFunction(function, values, options));
  if (!result.is_scalar()) return result.array();
  ARROW_ASSIGN_OR_RAISE(const auto array, arrow::MakeArrayFromScalar(*result.scalar(), rows));
  return array->data();
}

Result<ArrayPtr> Expand(const Column& column, int64_t rows) {
  if (!column.constant || rows == 1) return column.data;
  const TypePtr& type = column.data->type;
  if (column.data->IsNull(0)) return NullArray(type, rows);
  if (IsNested(*type)) {
    const auto zeros = arrow::Buffer::FromVector(std::vector<int8_t>(rows + 1));
    return Take(column.data, arrow::ArrayData::Make(arrow::int8(), rows, {nullptr, zeros}, 0));
  }
  if (type->id() == arrow::Type::STRING || type->id() == arrow::Type::BINARY) {
    if (Reader<std::string_view>(column)[0].size() * rows > INT32_MAX) return TooMuchText();
  }
  ARROW_ASSIGN_OR_RAISE(const auto value, arrow::MakeArray(column.data)->GetScalar(0));
  ARROW_ASSIGN_OR_RAISE(const auto array, arrow::MakeArrayFromScalar(*value, rows));
  return Relabel(array->data(), type);
}

Result<ArrayPtr> ArrayOf(const arrow::Scalar& value) {
  ARROW_ASSIGN_OR_RAISE(const auto array, arrow::MakeArrayFromScalar(value, 1));
  return Relabel(array->data(), value.type);
}

Result<ArrayPtr> NullArray(const TypePtr& type, int64_t rows) {
  ARROW_ASSIGN_OR_RAISE(const auto array, arrow::MakeArrayOfNull(type, rows));
  return array->data();
}

Result<ArrayPtr> Take(const ArrayPtr& values, const ArrayPtr& indexes) {
  return CallArrow("array_take", {{{values}, {indexes}}}, indexes->length);
}

Result<ArrayPtr> Spread(const ArrayPtr& values, const Mask& kept) {
  std::vector<int64_t> indexes(kept.rows());
  int64_t next = 0;
  kept.ForEach([&](int64_t row) { indexes[row] = next++; });
  return Take(values, arrow::ArrayData::Make(
                          arrow::int64(), kept.rows(),
                          {kept.ToBuffer(), arrow::Buffer::FromVector(std::move(indexes))}));
}

Result<ArrayPtr> FieldOf(const ArrayPtr& structs, int index) {
  const TypePtr& type = structs->type->field(index)->type();
  if (IsVoid(*type)) return NullArray(type, structs->length);
  ARROW_ASSIGN_OR_RAISE(const auto field, arrow::StructArray(structs).GetFlattenedField(index));
  return field->data();
}

Result<Column> Merge(std::span<const Piece> pieces, const TypePtr& type, int64_t rows) {
  if (pieces.size() == 1 && pieces[0].rows.Count() == rows) return pieces[0].values;
  if (type->id() == arrow::Type::STRING || type->id() == arrow::Type::BINARY) {
    ARROW_ASSIGN_OR_RAISE(ArrayPtr texts, MergeTexts(pieces, type, rows));
    return Column{std::move(texts)};
  }
  Mask covered(rows, false);
  for (const Piece& piece : pieces) covered |= piece.rows;
  Column merged{.constant = true};
  if (covered.Count() == rows) {
    merged = pieces.back().values;
    pieces = pieces.first(pieces.size() - 1);
  } else {
    ARROW_ASSIGN_OR_RAISE(merged.data, NullArray(type, 1));
  }
  for (const Piece& piece : pieces) {
    const Column values{Relabel(piece.values.data, type), piece.values.constant};
    merged.data = Relabel(merged.data, type);
    ARROW_ASSIGN_OR_RAISE(merged.data,
                          CallArrow("if_else", {{{piece.rows.ToArray()}, values, merged}}, rows));
    merged.constant = false;
  }
  return merged;
}

Result<Column> Convert(const Column& column, const TypePtr& type) {
  const auto options = arrow::compute::CastOptions::Unsafe(type);
  ARROW_ASSIGN_OR_RAISE(ArrayPtr data,
                        CallArrow("cast", {{{column.data}}}, column.data->length, &options));
  return Column{std::move(data), column.constant};
}

std::string Shown(const Column& column, int64_t row, const TimeZone& zone) {
  const std::string text = FormatValue(*column.data, column.constant ? 0 : row, {.zone = zone});
  return IsString(*column.data->type) ? Quoted(text) : Printable(text, 80);
}

Compute FailingOnNull(Compute compute, std::function<Status(const Input&, int64_t row)> explain) {
  return [compute = std::move(compute),
          explain = std::move(explain)](const Input& input) -> Result<ArrayPtr> {
    ARROW_ASSIGN_OR_RAISE(ArrayPtr result, compute(input));
    if (result->GetNullCount() == 0) return result;
    Mask failed = ~Mask::Valid({result}, input.rows);
    for (const Column& arg : input.args) failed &= Mask::Valid(arg, input.rows);
    Status status;
    failed.ForEach([&](int64_t row) {
      if (status.ok()) status = explain(input, row);
    });
    ARROW_RETURN_NOT_OK(status);
    return result;
  };
}

}  // namespace ingate::expr
