#include "ingate/source/inference.h"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/parallel.h"
#include "ingate/base/text.h"
#include "ingate/infer/census.h"
#include "ingate/infer/counting.h"
#include "ingate/infer/typing.h"
#include "ingate/record/modes.h"
#include "ingate/schema/nesting.h"
#include "ingate/schema/nodes.h"
#include "ingate/schema/schema.h"
#include "ingate/source/columnar_file.h"
#include "ingate/source/csv_file.h"
#include "ingate/source/files.h"
#include "ingate/source/text_file.h"
#include "ingate/source/voids.h"

namespace ingate::source {
namespace {

using TypePointer = std::shared_ptr<arrow::DataType>;

Status NothingToInferFrom() {
  return UsageError("UNABLE_TO_INFER_SCHEMA",
                    "There is no file to take a schema from. Check the path, or give a schema.");
}

// `zoneless` is what the same values give where a time with a zone is text.
TypePointer PreferZoneless(const TypePointer& type, const TypePointer& zoneless) {
  if (zoneless->id() == arrow::Type::TIMESTAMP) return arrow::timestamp(arrow::TimeUnit::MICRO);
  if (type->id() != zoneless->id() || type->num_fields() != zoneless->num_fields()) return type;
  arrow::FieldVector fields = ChildrenOf(*type);
  const arrow::FieldVector others = ChildrenOf(*zoneless);
  for (size_t child = 0; auto& field : fields) {
    field = field->WithType(PreferZoneless(field->type(), others[child++]->type()));
  }
  return WithChildren(type, fields);
}

class Inferrer {
 public:
  Inferrer(const std::vector<SourceFile>& files, const Options& options, const Runtime& runtime)
      : files_(files), options_(options), runtime_(runtime) {
    plan_.on_failure = [this](const SourceFile& file, const Status& failure) {
      return Skip(file, failure);
    };
    plan_.stop = runtime.stop;
  }

  Result<FoundColumns> OfCsv() {
    ARROW_ASSIGN_OR_RAISE(arrow::FieldVector fields, ReadCsvNames());
    if (fields.size() == 1 && !options_.read.separator &&
        fields[0]->name().find_first_of(";\t|") != std::string::npos) {
      Warn(
          fmt::format("The only column is {}. If the file has another separator, set the option "
                      "sep.",
                      Quoted(fields[0]->name())));
    }
    if (!options_.inference.infer_schema) return FoundColumns{std::move(fields)};
    plan_.open = [&](const SourceFile& file, infer::Counting* counting,
                     infer::FileLayout* described) -> Result<TextSource> {
      ARROW_ASSIGN_OR_RAISE(const CsvFile csv, CsvFile::Open(file, options_, runtime_.stop));
      ARROW_ASSIGN_OR_RAISE(const ColumnMatch match, csv.Match(fields, /*inferred=*/true));
      described->csv.emplace();
      // The census joins the files' columns by name, so each goes by its number.
      for (const auto& column : match.columns) {
        described->names.push_back(std::to_string(column.value_or(std::ssize(fields))));
      }
      TextSource source = csv.source();
      source.format = MakeCountingFormat(csv.LayoutForInference(match.columns.size()), counting);
      return source;
    };
    ARROW_ASSIGN_OR_RAISE(const FoundColumns typed, Count());
    const arrow::Schema by_number(typed.fields);
    for (size_t column = 0; column < fields.size(); ++column) {
      const auto counted = by_number.GetFieldByName(std::to_string(column));
      if (counted) fields[column] = fields[column]->WithType(counted->type());
    }
    return FoundColumns{std::move(fields)};
  }

  Result<FoundColumns> OfJson() {
    plan_.open = [&](const SourceFile& file, infer::Counting* counting,
                     infer::FileLayout* described) {
      described->json = json::Framing::kLines;
      return OpenJsonFile(file, options_, runtime_.stop, [&](const json::Syntax& syntax) {
        return MakeCountingFormat(syntax, counting);
      });
    };
    ARROW_ASSIGN_OR_RAISE(FoundColumns found, Count());
    if (found.corrupt && found.fields.size() == 1 && !options_.read.multi_line) {
      Warn("No line is a JSON record. If the records span lines, set the option multiLine=true.");
    }
    return found;
  }

  Result<FoundColumns> OfColumnar() const {
    ARROW_ASSIGN_OR_RAISE(auto schemas, ReadSchemas(options_.merge_schema));
    if (schemas.empty()) return NothingToInferFrom();
    if (schemas.size() == 1) return TypeVoids(schemas[0].schema->fields());
    ARROW_ASSIGN_OR_RAISE(const auto merged, columnar::MergeSchemas(schemas));
    return FoundColumns{merged->fields()};
  }

 private:
  Result<std::vector<columnar::FileSchema>> ReadSchemas(bool all) const {
    std::vector<columnar::FileSchema> schemas;
    const auto read = [&](const SourceFile& file) {
      return ReadSchema(file, options_, runtime_.stop);
    };
    ARROW_RETURN_NOT_OK(Gather(all, read, [&](columnar::FileSchema schema) -> Result<bool> {
      schemas.push_back(std::move(schema));
      return true;
    }));
    return schemas;
  }

  // pandas stores a column of nulls as VOID, and the next file may have values in it.
  Result<FoundColumns> TypeVoids(arrow::FieldVector fields) const {
    arrow::FieldVector voids = fields;
    std::erase_if(voids, [](const auto& field) { return !HasVoid(*field->type()); });
    if (voids.empty()) return FoundColumns{std::move(fields)};
    ARROW_ASSIGN_OR_RAISE(auto schemas, ReadSchemas(/*all=*/true));
    for (columnar::FileSchema& file : schemas) {
      arrow::FieldVector own = file.schema->fields();
      std::erase_if(own, [&](const auto& f) { return !options_.FindColumn(voids, f->name()); });
      file.schema = arrow::schema(std::move(own));
    }
    ARROW_ASSIGN_OR_RAISE(const auto merged, columnar::MergeSchemas(schemas));
    for (const auto& field : merged->fields()) {
      if (const auto column = options_.FindColumn(fields, field->name())) fields[*column] = field;
    }
    return FoundColumns{std::move(fields)};
  }

  void Warn(const std::string& text) const {
    if (runtime_.warn) runtime_.warn(text);
  }

  // Each action names the files that it skips.
  Status Skip(const SourceFile& file, const Status& failure) const {
    return SkipOrFail(file, failure, options_, {});
  }

  // Reads the files on all threads and takes what they give in order: of `all`, or only up to the
  // first for which `take` is true.
  template <typename Read, typename Take>
  Status Gather(bool all, const Read& read, const Take& take) const {
    const size_t step = all ? 64 : 1;
    for (size_t begin = 0; begin < files_.size(); begin += step) {
      std::vector<std::optional<std::invoke_result_t<Read, SourceFile>>> results(
          std::min(step, files_.size() - begin));
      ARROW_RETURN_NOT_OK(ParallelFor(results.size(), runtime_.threads, [&](size_t i) {
        results[i].emplace(read(files_[begin + i]));
        return runtime_.stop.Check();
      }));
      for (size_t i = 0; i < results.size(); ++i) {
        auto& result = *results[i];
        const Result<bool> taken = result.ok() ? take(*std::move(result)) : result.status();
        if (!taken.ok()) ARROW_RETURN_NOT_OK(Skip(files_[begin + i], taken.status()));
        if (!all && taken.ValueOr(false)) return Status::OK();
      }
    }
    return Status::OK();
  }

  // The first file's, as in Spark, and those that later headers add.
  Result<arrow::FieldVector> ReadCsvNames() const {
    const ReadOptions& read = options_.read;
    arrow::FieldVector fields;
    const auto open = [&](const SourceFile& file) {
      return CsvFile::Open(file, options_, runtime_.stop);
    };
    const auto add = [&](const CsvFile& csv) -> Result<bool> {
      std::vector<std::string> names = csv.Names();
      ARROW_RETURN_NOT_OK(csv.CheckEncoding());
      if (!fields.empty()) {
        ARROW_ASSIGN_OR_RAISE(ColumnMatch match, csv.Match(fields, /*inferred=*/true));
        names = std::move(match.unknown);
      }
      for (const std::string& name : names) fields.push_back(arrow::field(name, arrow::utf8()));
      if (std::ssize(fields) > kMaxColumns) return MakeSchema(fields).status();
      return !fields.empty();
    };
    ARROW_RETURN_NOT_OK(Gather(*read.header && !read.enforce_schema, open, add));
    return fields;
  }

  Result<FoundColumns> Count() const {
    infer::Settings settings = options_.inference;
    if (!options_.bad_records_path.empty()) settings.read.mode = ReadMode::kDropMalformed;
    ARROW_ASSIGN_OR_RAISE(FoundColumns found, CountUnder(settings));
    const auto is_time = [](const SchemaNode& node) {
      return node.field->type()->id() == arrow::Type::TIMESTAMP;
    };
    if (!options_.timestamp_ntz ||
        (!settings.read.timestamp_ntz_format &&
         std::ranges::none_of(NodesOf(arrow::Schema(found.fields)), is_time))) {
      return found;
    }
    settings.zoneless = true;
    settings.read.timestamp_format = settings.read.timestamp_ntz_format;
    ARROW_ASSIGN_OR_RAISE(const FoundColumns zoneless, CountUnder(settings));
    found.fields =
        PreferZoneless(arrow::struct_(found.fields), arrow::struct_(zoneless.fields))->fields();
    return found;
  }

  Result<FoundColumns> CountUnder(const infer::Settings& settings) const {
    const bool is_json = options_.format == SourceFormat::kJson;
    infer::Census census;
    ARROW_RETURN_NOT_OK(
        TakeCensus(files_, {.format = is_json ? "json" : "csv", .threads = runtime_.threads},
                   settings, plan_, &census));
    infer::Typing typing = ChooseTypes(settings, &census);
    if (is_json) ARROW_RETURN_NOT_OK(ApplyMode(census, settings, &typing));
    FoundColumns found;
    for (const infer::TypedColumn& column : typing.columns) found.fields.push_back(column.field);
    // In files with no malformed record, a key of that name is data.
    if (is_json && !census.bad.empty() && settings.read.mode == ReadMode::kPermissive) {
      ARROW_ASSIGN_OR_RAISE(found.corrupt,
                            FindCorruptColumn(found.fields, settings.corrupt_column));
    }
    return found;
  }

  const std::vector<SourceFile>& files_;
  const Options& options_;
  const Runtime& runtime_;
  infer::CensusPlan plan_;
};

}  // namespace

Result<FoundColumns> InferColumns(const std::vector<SourceFile>& files, const Options& options,
                                  const Runtime& runtime) {
  if (options.format == SourceFormat::kText) {
    return FoundColumns{{arrow::field("value", arrow::utf8())}};
  }
  if (files.empty()) return NothingToInferFrom();
  Inferrer inferrer(files, options, runtime);
  if (options.is_columnar()) return inferrer.OfColumnar();
  return options.format == SourceFormat::kCsv ? inferrer.OfCsv() : inferrer.OfJson();
}

}  // namespace ingate::source
