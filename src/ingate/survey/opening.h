// What the start of a file shows of its layout, before its spellings are known.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/columnar/batch_file.h"
#include "ingate/io/input.h"
#include "ingate/record/read_options.h"
#include "ingate/record/text_format.h"
#include "ingate/record/value_parser.h"
#include "ingate/scan/block_reader.h"
#include "ingate/schema/column_names.h"
#include "ingate/survey/findings.h"

namespace ingate {

struct Opening {
  /// Where the records start, and the lines before them.
  Place start;
  SkippedLines skipped;
  Findings findings;
  /// For each node of the schema, whether the file may spell its values in its own way.
  std::vector<bool> may_vary;
  bool comma_separated = false;
  /// Whether it may come from a spreadsheet.
  bool may_end_in_total = false;
  /// The columns that the path gives, as the file may lack them.
  std::vector<int32_t> from_path;

  /// Reads the schema with every value as STRING. Only the nodes that are `wanted` need be read.
  std::function<std::shared_ptr<const TextFormat>(const arrow::Schema& text_schema,
                                                  const std::vector<bool>& wanted)>
      as_text;
  /// Takes a parser for each node.
  std::function<std::shared_ptr<const TextFormat>(std::vector<ValueParser>)> typed;
  /// In place of `typed`, for a file that is not text. It may be called once.
  std::function<std::shared_ptr<BlockSource>(std::vector<ValueParser>)> self_cutting;
};

/// What every format is opened with.
struct Expectation {
  const arrow::Schema* schema;
  const ColumnNames* names;
  const ReadOptions* options;
  /// The columns that the file's key=value folders name.
  std::vector<int32_t> in_path;

  std::vector<int32_t> ColumnsNotInPath() const;
};

Result<Opening> OpenCsv(const std::string& path, Input* input, const Expectation& expected);
Result<Opening> OpenJson(const std::string& path, Input* input, const Expectation& expected);
Result<Opening> OpenLines(const std::string& path, Input* input, const Expectation& expected);
Result<Opening> OpenColumnar(columnar::Format format, const std::string& path,
                             const std::shared_ptr<Input>& input, const Expectation& expected);

}  // namespace ingate
