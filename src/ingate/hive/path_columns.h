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

  /// Reads the values, and refuses one that does not fit a column that the file `lacks`. Keys
  /// that the contract does not know join the file's `unknown` columns.
  Status Settle(const arrow::Schema& contract, const TimeZone& zone, std::span<const int32_t> lacks,
                std::vector<std::string>* unknown);

  /// Gives the path's values to the rows that lack them. A row with another value keeps its own,
  /// and the path's is rescued.
  void Fill(ParsedBlock* block) const;

 private:
  struct Value {
    int32_t column;
    std::optional<std::string> text;
    /// As a ColumnBuilder holds it. Unset if the text does not fit.
    std::optional<std::string> bytes;
    /// Whether the file may lack the column.
    bool fills = false;
    std::string name;
    /// As _rescued_data would hold it.
    std::string member;
  };

  struct UnknownKey {
    std::string name;
    std::optional<std::string> text;
    std::string member;
    /// The same without quotes around the value, as a record may have it.
    std::string bare_member;
  };

  Status Read(const arrow::Field& field, const TimeZone& zone, Value* value) const;
  static void FillColumn(const Value& value, ParsedBlock* block);
  /// Adds the value to the `members` of each good row that has another.
  static void FindConflicts(const Value& value, ParsedBlock* block,
                            std::vector<std::string>* members);
  void Rescue(const std::vector<std::string>& members, ParsedBlock* block) const;

  std::string path_;
  std::vector<Value> values_;
  std::vector<UnknownKey> unknown_;
};

}  // namespace ingate::hive
