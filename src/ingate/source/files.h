// Which files a relation reads, and the columns that their folders stand for.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/batch.h"
#include "ingate/base/batch_sink.h"
#include "ingate/base/error.h"
#include "ingate/io/listing.h"
#include "ingate/source/options.h"

namespace ingate::source {

Result<std::vector<SourceFile>> ListFiles(const Options& options);

/// The partition columns. One that is among the `declared` columns has its name and type.
Result<arrow::FieldVector> PartitionColumns(const std::vector<SourceFile>& files,
                                            const arrow::FieldVector& declared,
                                            const Options& options, const Runtime& runtime);

/// A constant for each of the partition columns.
Result<std::vector<Column>> PartitionValues(const SourceFile& file, const arrow::Schema& partition,
                                            const Options& options);

/// "file:/data/a%20b.csv".
std::string UriOf(std::string_view path);

/// A constant of Relation::MetadataField.
Result<Column> MetadataOf(const SourceFile& file);

/// Succeeds, with a warning, where the options say to pass over a file that failed in this way.
/// Otherwise the failure comes back within FAILED_READ_FILE.
Status SkipOrFail(const SourceFile& file, const Status& failure, const Options& options,
                  const Runtime& runtime);

}  // namespace ingate::source
