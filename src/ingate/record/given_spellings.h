#pragma once

#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/record/fault_message.h"
#include "ingate/record/read_options.h"
#include "ingate/record/value_parser.h"

namespace ingate {

/// How a schema's values are read where nothing is guessed: as the options say, else as in Spark.
struct GivenSpellings {
  static GivenSpellings Of(const arrow::Schema& schema, const ReadOptions& options);

  /// For each of NodesOf the schema.
  std::vector<ValueParser> parsers;
  FaultMessages messages;
};

}  // namespace ingate
