// How one scan parses its files.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/record/given_spellings.h"
#include "ingate/scan/block_reader.h"
#include "ingate/source/dataset.h"

namespace ingate::source {

struct Projection {
  static constexpr int kUnread = -1;

  /// `wanted` is as in a Request.
  static Projection Of(const Dataset& dataset, const std::vector<bool>& wanted);

  /// Of the parsed blocks: the data columns that are wanted, or that may make a record malformed.
  std::shared_ptr<arrow::Schema> schema;
  /// For each data column, its place in `schema`.
  std::vector<int> places;
  /// For each column of `schema`.
  std::vector<bool> wanted;
  bool rescue = false;
  GivenSpellings spellings;
};

struct OpenedFile {
  TextSource source;
  /// The file's columns that the schema lacks, and the schema's that the file lacks.
  std::vector<std::string> unknown;
  std::vector<std::string> absent;
};

/// For CSV, JSON and plain text.
Result<OpenedFile> OpenText(const SourceFile& file, const Dataset& dataset,
                            const Projection& projection, StopToken stop);

}  // namespace ingate::source
