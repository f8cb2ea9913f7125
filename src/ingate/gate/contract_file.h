#pragma once

#include <string>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/gate/load_options.h"

namespace ingate {

struct ContractFile {
  LoadOptions settings;
  /// Empty if the contract gives a schema instead, or neither.
  arrow::FieldVector columns;
  /// For each column, the other names under which a file may carry it.
  std::vector<std::vector<std::string>> aliases;
};

/// Every mistake in the file is a usage error that names its line.
Result<ContractFile> ReadContractFile(const std::string& path);

}  // namespace ingate
