// The reader of each format. They may throw, and fail with Arrow's own errors.
#pragma once

#include <cstdint>
#include <memory>

#include "ingate/columnar/batch_file.h"

namespace ingate::columnar {

using RandomAccess = std::shared_ptr<arrow::io::RandomAccessFile>;

Result<RandomAccess> AsArrowFile(const std::shared_ptr<Input>& input);

Result<Sections> OpenParquet(const RandomAccess& file, const Selection& selection);
Result<Sections> OpenOrc(const RandomAccess& file, const Selection& selection);
Result<Sections> OpenAvro(const RandomAccess& file, const Selection& selection);

}  // namespace ingate::columnar
