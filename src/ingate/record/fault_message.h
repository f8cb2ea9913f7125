#pragma once

#include <span>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/record/parsed_block.h"
#include "ingate/record/value_parser.h"

namespace ingate {

/// Puts faults into words. Safe to share among threads.
class FaultMessages {
 public:
  /// `schema` is a NodeSchema, with a spelling for each field. `encoding` is empty for UTF-8.
  FaultMessages(const arrow::Schema& schema, std::span<const Spelling> spellings,
                const std::string& encoding);

  /// Appends all the faults of one record, as one line of UTF-8.
  void Append(const ParsedBlock& block, std::span<const Fault> faults, std::string* out) const;

 private:
  struct ColumnWords {
    std::string name;
    std::string type;
    /// Such as "a DATE written d/M/yyyy".
    std::string expected;
  };

  void Append(const ParsedBlock& block, const Fault& fault, std::string* out) const;

  std::vector<ColumnWords> columns_;
  std::string encoding_;
};

}  // namespace ingate
