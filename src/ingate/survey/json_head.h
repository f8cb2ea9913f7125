#pragma once

#include <string>

#include "ingate/base/error.h"
#include "ingate/io/input.h"
#include "ingate/json/syntax.h"
#include "ingate/record/read_options.h"
#include "ingate/scan/block_reader.h"

namespace ingate {

struct JsonHead {
  json::Syntax syntax;
  /// Where the records start.
  Place start;
};

/// Tells JSON Lines from a top-level array and from documents that span lines, unless the option
/// multiLine says.
Result<JsonHead> ReadJsonHead(const std::string& path, Input* input, const ReadOptions& options);

}  // namespace ingate
