// Which of a file's columns and fields feeds each node of the contract.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/columnar/batch_file.h"
#include "ingate/columnar/leaf_converter.h"
#include "ingate/record/block_source.h"
#include "ingate/schema/column_names.h"
#include "ingate/schema/nodes.h"

namespace ingate::columnar {

struct NodeBinding {
  static constexpr int kAbsent = -1;

  /// Among the file's columns, or the fields of the parent's struct.
  int field = kAbsent;
  /// Null for a nested type.
  LeafConverter convert = nullptr;
  /// Of a struct.
  std::vector<int> unknown_fields;
};

struct Binding {
  std::vector<SchemaNode> nodes;
  std::vector<NodeBinding> bound;
  std::vector<int> unknown_fields;
  /// The paths of the drift.
  std::vector<std::string> unknown;
  std::vector<std::string> absent;

  /// For the caller to set. There is a parser for each node.
  std::vector<ValueParser> parsers;
  NullWords null_words;
  TimeZone zone;
};

/// Refuses a file whose names are unclear, or that has a type of which no value can fit.
Result<Binding> Bind(const std::string& path, const arrow::Schema& found,
                     const arrow::Schema& contract, const ColumnNames& names,
                     std::span<const int32_t> in_path, bool refuse_renames = true);

/// Checks one batch against the contract. `text` receives the bad rows, and the block refers to it.
Status FillBlock(const Binding& binding, const arrow::RecordBatch& batch, std::string* text,
                 ParsedBlock* out);

/// Checks each batch against the contract.
std::shared_ptr<BlockSource> MakeBlockSource(BatchFile file, Binding binding);

}  // namespace ingate::columnar
