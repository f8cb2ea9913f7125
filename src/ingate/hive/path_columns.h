// The columns that a file's key=value folders stand for.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/io/listing.h"
#include "ingate/record/parsed_block.h"
#include "ingate/record/value_parser.h"
#include "ingate/schema/column_names.h"

namespace ingate::hive {

/// Once settled, safe to share among threads.
class PathColumns {
 public:
  /// Refuses a path that gives one column twice.
  static Result<PathColumns> Find(const SourceFile& file, const ColumnNames& names);

  /// The contract's columns that the path can give.
  std::vector<int32_t> columns() const;

  /// Reads the values of the columns that the file `lacks`, and refuses one that does not fit. Keys
  /// that the contract does not know join the file's `unknown` columns.
  Status Settle(const arrow::Schema& contract, const TimeZone& zone, std::span<const int32_t> lacks,
                std::vector<std::string>* unknown);

  /// Gives the path's values to the rows that have none.
  void Fill(ParsedBlock* block) const;

 private:
  struct Value {
    int32_t column;
    std::optional<std::string> text;
    /// As a ColumnBuilder holds it.
    std::string bytes;
  };

  Status Read(const arrow::Field& field, const TimeZone& zone, Value* value) const;

  std::string path_;
  std::vector<Value> values_;
  std::vector<std::pair<std::string, std::optional<std::string>>> unknown_;
  /// The unknown keys, as members of a JSON object.
  std::string rescued_;
};

}  // namespace ingate::hive
