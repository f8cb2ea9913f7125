// Files of CSV, JSON or plain lines. A row group is printed, encoded and compressed as one chunk.
#pragma once

#include <memory>
#include <string>

#include "ingate/base/error.h"
#include "ingate/parquet/file_format.h"
#include "ingate/sink/plan.h"

namespace ingate::sink {

Result<std::shared_ptr<const FileFormat>> MakeTextFiles(const WritePlan& plan);

}  // namespace ingate::sink
