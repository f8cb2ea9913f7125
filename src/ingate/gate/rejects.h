// The quarantine's rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/batch.h"
#include "ingate/base/error.h"
#include "ingate/gate/run_result.h"
#include "ingate/record/fault_message.h"
#include "ingate/record/parsed_block.h"
#include "ingate/scan/block_reader.h"

namespace ingate {

std::shared_ptr<arrow::Schema> QuarantineSchema();

/// Some rejected records of one block, in file order. A record goes by its first fault.
class Rejects {
 public:
  /// `faults` are sorted, and need not be the block's own. `schema` is the NodeSchema.
  static Result<Rejects> Make(const ParsedBlock& block, std::span<const Fault> faults,
                              const arrow::Schema& schema, const FaultMessages& messages);

  size_t size() const { return first_faults_.size(); }
  const Fault& fault(size_t index) const { return first_faults_[index]; }

  /// Fills in where the block lies. Call it once, in file order, before anything below.
  Status Locate(const TextSource& source, Place block_start);

  RejectSample Sample(size_t index, const std::string& path) const;
  Batch ToBatch(const Column& run_id, const Column& path) const;

 private:
  std::vector<Fault> first_faults_;
  /// From `line` to `raw`.
  std::vector<Column> columns_;
};

}  // namespace ingate
