#pragma once

#include <string>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/gate/load_options.h"
#include "ingate/survey/column_names.h"

namespace ingate {

struct ContractFile {
  LoadOptions settings;
  /// Empty if the contract gives a schema instead, or neither.
  arrow::FieldVector columns;
  Aliases aliases;
};

/// Every mistake in the file is a usage error that names its line.
Result<ContractFile> ReadContractFile(const std::string& path);

}  // namespace ingate
