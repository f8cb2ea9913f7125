// The columns of files that come without a schema, as Spark finds them.
#pragma once

#include <optional>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/batch_sink.h"
#include "ingate/base/error.h"
#include "ingate/io/listing.h"
#include "ingate/source/options.h"

namespace ingate::source {

struct FoundColumns {
  arrow::FieldVector fields;
  /// The one that takes the text of malformed records.
  std::optional<int> corrupt;
};

Result<FoundColumns> InferColumns(const std::vector<SourceFile>& files, const Options& options,
                                  const Runtime& runtime);

}  // namespace ingate::source
