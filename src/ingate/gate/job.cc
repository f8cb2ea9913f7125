#include "ingate/gate/job.h"

#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/parallel.h"
#include "ingate/base/text.h"
#include "ingate/csv/dialect.h"
#include "ingate/gate/clean_rows.h"
#include "ingate/gate/contract_file.h"
#include "ingate/io/files.h"
#include "ingate/io/input.h"
#include "ingate/schema/schema.h"

namespace ingate {
namespace {

template <typename T>
const T& Either(const T& given, const T& contract) {
  return given.empty() ? contract : given;
}

template <typename T>
T Either(const std::optional<T>& given, const std::optional<T>& contract, T otherwise) {
  return given.value_or(contract.value_or(otherwise));
}

Result<std::shared_ptr<arrow::Schema>> ChooseSchema(const LoadOptions& given,
                                                    const ContractFile& contract) {
  const std::string& text = Either(given.schema, contract.settings.schema);
  if (text.starts_with('@')) {
    const Result<std::string> content = ReadWholeFile(text.substr(1));
    if (!content.ok()) return UsageError("INVALID_SCHEMA", content.status().message());
    return ParseSchema(*content);
  }
  if (!text.empty()) {
    auto schema = ParseSchema(text);
    if (schema.ok() || !Exists(text)) return schema;
    return BadOption("schema", text, "is a file's name. Write @ before it to read the file.");
  }
  if (!contract.columns.empty()) return MakeSchema(contract.columns);
  return UsageError("SCHEMA_REQUIRED",
                    R"(Give a schema, such as "id INT, name STRING", or a contract with columns.)");
}

// The contract's aliases hold also where the caller gives the schema.
Result<ColumnNames> NamesOf(const arrow::Schema& schema, const ContractFile& contract) {
  ColumnNames names(schema.fields());
  for (size_t i = 0; i < contract.columns.size(); ++i) {
    const int column = schema.GetFieldIndex(contract.columns[i]->name());
    if (column >= 0) ARROW_RETURN_NOT_OK(names.AddAliases(column, contract.aliases[i]));
  }
  return names;
}

Status SetColumns(const LoadOptions& given, const ContractFile& contract, Job* job) {
  ARROW_ASSIGN_OR_RAISE(job->schema, ChooseSchema(given, contract));
  ARROW_ASSIGN_OR_RAISE(job->table_schema, WithLineage(*job->schema));
  ARROW_ASSIGN_OR_RAISE(job->names, NamesOf(*job->schema, contract));
  for (const std::string& name : Either(given.partition_by, contract.settings.partition_by)) {
    const std::optional<int32_t> column = job->names.Find(name);
    job->partition_by.push_back(column ? job->schema->field(*column)->name() : name);
  }
  return CheckPartitionColumns(*job->table_schema, job->partition_by);
}

Status SetReading(const LoadOptions& given, const LoadOptions& contract, Job* job) {
  if (const std::string& format = Either(given.format, contract.format); !format.empty()) {
    ARROW_ASSIGN_OR_RAISE(job->format, ParseSourceFormat(format));
  }
  job->options = contract.options;
  job->options.insert(job->options.end(), given.options.begin(), given.options.end());
  ARROW_ASSIGN_OR_RAISE(job->read, ParseReadOptions(job->options));
  if (!job->read.encoding.empty()) ARROW_RETURN_NOT_OK(CheckEncoding(job->read.encoding));
  return csv::MakeDialect(job->read).status();
}

Result<std::string> Locate(const std::string& path) {
  return IsUrl(path) ? path : AbsolutePath(path);
}

Status SetPlaces(const LoadOptions& given, const LoadOptions& contract, Job* job) {
  job->sources = Either(given.sources, contract.sources);
  if (job->sources.empty()) {
    return UsageError("SOURCE_REQUIRED",
                      "Name a file, a folder or a glob, or - for standard input.");
  }
  const std::string& to = Either(given.to, contract.to);
  if (to.empty()) {
    return job->dry_run ? Status::OK()
                        : UsageError("DESTINATION_REQUIRED",
                                     "Say where the table is with --to, or only check the files.");
  }
  ARROW_ASSIGN_OR_RAISE(job->destination, Locate(to));
  const std::string& quarantine = Either(given.quarantine, contract.quarantine);
  return Locate(quarantine.empty() ? job->destination + "_quarantine" : quarantine)
      .Value(&job->quarantine);
}

}  // namespace

Result<Job> MakeJob(const LoadOptions& options, bool dry_run) {
  ContractFile contract;
  if (!options.contract.empty()) {
    ARROW_ASSIGN_OR_RAISE(contract, ReadContractFile(options.contract));
  }
  const LoadOptions& stored = contract.settings;
  Job job{
      .dry_run = dry_run,
      .max_partitions =
          Either(options.max_partitions, stored.max_partitions, WriteOptions().max_partitions),
      .write_mode = Either(options.write_mode, stored.write_mode, WriteMode::kAppend),
      .warn_above = Either(options.warn_above, stored.warn_above, Budget::Percent(1)),
      .fail_above = Either(options.fail_above, stored.fail_above, Budget::Percent(50)),
      .on_change = Either(options.on_change, stored.on_change, OnKnown::kRefuse),
      .on_duplicate = Either(options.on_duplicate, stored.on_duplicate, OnKnown::kRefuse),
      .threads = std::max(1, Either(options.threads, stored.threads, AvailableCores())),
      .block_bytes = options.block_bytes,
      .stop = StopToken(options.stop),
      .on_progress = options.on_progress,
  };
  ARROW_RETURN_NOT_OK(SetPlaces(options, stored, &job));
  ARROW_RETURN_NOT_OK(SetColumns(options, contract, &job));
  ARROW_RETURN_NOT_OK(SetReading(options, stored, &job));
  return job;
}

}  // namespace ingate
