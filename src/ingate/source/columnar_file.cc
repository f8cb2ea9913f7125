#include "ingate/source/columnar_file.h"

#include <algorithm>
#include <map>
#include <utility>

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/columnar/binding.h"
#include "ingate/columnar/plain_types.h"
#include "ingate/record/utf8.h"
#include "ingate/schema/nullable.h"
#include "ingate/schema/schema.h"

namespace ingate::source {
namespace {

using arrow::Type;

// Whether values of the stored type need no conversion and, but for their text, no check.
bool FitsAsStored(const arrow::Field& stored, const arrow::Field& wanted) {
  return AsNullable(wanted)->Equals(wanted) && AsNullable(stored)->type()->Equals(wanted.type());
}

bool HoldsOnlyUtf8(const arrow::ArrayData& data) {
  if (data.type->id() != Type::STRING || data.length == 0) {
    return std::ranges::all_of(data.child_data, [](const auto& c) { return HoldsOnlyUtf8(*c); });
  }
  const std::span starts(data.GetValues<int32_t>(1), data.length);
  const char* text = data.GetValues<char>(2, 0);
  return AreUtf8({text + starts[0], text + data.GetValues<int32_t>(1)[data.length]}, starts);
}

// Hands on a batch's own arrays where they all fit, and converts it otherwise.
class Blocks final : public BlockSource {
 public:
  Blocks(columnar::BatchFile file, columnar::Binding binding, const arrow::Schema& schema)
      : file_(std::move(file)), binding_(std::move(binding)), schema_(schema) {
    for (int column = 0; column < schema.num_fields(); ++column) {
      const int field = binding_.bound[column].field;
      fits_ &= field == columnar::NodeBinding::kAbsent ||
               FitsAsStored(*file_.schema()->field(field), *schema.field(column));
    }
  }

  Result<std::optional<Part>> NextPart() override {
    ARROW_ASSIGN_OR_RAISE(auto part, file_.NextPart());
    if (!part) return std::nullopt;
    return Part{part->offset,
                [this, next = std::move(part->next),
                 text = std::string()](ParsedBlock* out) mutable -> Result<bool> {
                  ARROW_ASSIGN_OR_RAISE(const auto batch, next());
                  if (batch) ARROW_RETURN_NOT_OK(Fill(*batch, &text, out));
                  return batch != nullptr;
                }};
  }

 private:
  Status Fill(const arrow::RecordBatch& batch, std::string* text, ParsedBlock* out) const {
    const auto is_utf8 = [](const auto& column) { return HoldsOnlyUtf8(*column); };
    if (!fits_ || schema_.num_fields() == 0 || !std::ranges::all_of(batch.column_data(), is_utf8)) {
      return FillBlock(binding_, batch, text, out);
    }
    out->Reset({});
    out->records = batch.num_rows();
    for (int column = 0; column < schema_.num_fields(); ++column) {
      const int field = binding_.bound[column].field;
      out->arrays.push_back(field == columnar::NodeBinding::kAbsent
                                ? nullptr
                                : Relabel(batch.column_data(field), schema_.field(column)->type()));
    }
    return Status::OK();
  }

  columnar::BatchFile file_;
  columnar::Binding binding_;
  const arrow::Schema& schema_;
  bool fits_ = binding_.unknown_fields.empty();
};

Result<columnar::BatchFile> OpenBatches(const SourceFile& file, const Options& options,
                                        const columnar::Selection& selection, StopToken stop,
                                        TextSource* source) {
  source->path = file.path;
  ARROW_ASSIGN_OR_RAISE(source->input, Input::Open(file, "", stop));
  return columnar::BatchFile::Open(*ColumnarFormatOf(options.format), file.path, source->input,
                                   selection);
}

}  // namespace

Result<columnar::FileSchema> ReadSchema(const SourceFile& file, const Options& options,
                                        StopToken stop) {
  TextSource source;
  ARROW_ASSIGN_OR_RAISE(const auto batches, OpenBatches(file, options, {}, stop, &source));
  arrow::FieldVector fields;
  for (const auto& field : batches.schema()->fields()) {
    const auto type = columnar::SparkType(field->type());
    if (!type.ok()) {
      return UsageError(
          "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
          fmt::format("{}: {} is {}, for which a DataFrame has no type. Give a schema "
                      "that reads it as STRING, or leaves it out.",
                      Printable(file.path), Quoted(field->name()),
                      Printable(ToDdl(*field->type()), 80)));
    }
    fields.push_back(AsNullable(*field->WithType(*type)));
  }
  return columnar::FileSchema{file.path, arrow::schema(std::move(fields))};
}

Result<OpenedFile> OpenColumnarFile(const SourceFile& file, const Dataset& dataset,
                                    const Projection& projection, const Filters& filters,
                                    const Runtime& runtime,
                                    std::atomic<int64_t>* skipped_row_groups) {
  const Options& options = dataset.options;
  const arrow::Schema& schema = *projection.schema;
  const ColumnNames names(dataset.data->fields(), options.case_sensitive);
  // By their data column, the file's names for those whose statistics speak of the same values.
  const auto comparable = std::make_shared<std::map<int, std::string>>();
  const auto unknown = std::make_shared<std::vector<std::string>>();
  columnar::Selection selection{.use_threads = runtime.threads > 1};
  selection.wants = [&, names, comparable, unknown](const arrow::Field& stored) {
    const std::optional<int32_t> column = names.Find(stored.name());
    if (!column || !options.FindColumn({dataset.data->field(*column)}, stored.name())) {
      if (std::ranges::count(*unknown, stored.name()) == 0) unknown->push_back(stored.name());
      return projection.rescue;
    }
    const int place = projection.places[*column];
    if (place == Projection::kUnread) return false;
    const bool fits = FitsAsStored(stored, *schema.field(place));
    if (fits) comparable->emplace(*column, stored.name());
    return projection.wanted[place] || !fits || !options.bad_records_path.empty();
  };
  if (options.bad_records_path.empty()) {
    selection.may_match = [&filters, comparable,
                           skipped_row_groups](const columnar::BoundsOf& bounds) {
      const bool may_hold = filters.MayHoldIn([&](int column) {
        const auto name = comparable->find(column);
        return name == comparable->end() ? columnar::Bounds() : bounds(name->second);
      });
      *skipped_row_groups += may_hold ? 0 : 1;
      return may_hold;
    };
  }

  OpenedFile opened;
  ARROW_ASSIGN_OR_RAISE(auto batches,
                        OpenBatches(file, options, selection, runtime.stop, &opened.source));
  // Files under one schema may differ freely in their columns, so none is taken for a rename.
  ARROW_ASSIGN_OR_RAISE(columnar::Binding binding,
                        columnar::Bind(file.path, *batches.schema(), schema,
                                       ColumnNames(schema.fields(), options.case_sensitive), {},
                                       /*refuse_renames=*/false));
  binding.parsers = projection.spellings.parsers;
  binding.zone = options.read.time_zone;
  // Who gives a schema for such files means to leave the other columns out.
  if (dataset.inferred) {
    opened.unknown = *unknown;
    std::ranges::copy(binding.unknown, std::back_inserter(opened.unknown));
  }
  opened.source.blocks = std::make_shared<Blocks>(std::move(batches), std::move(binding), schema);
  return opened;
}

}  // namespace ingate::source
