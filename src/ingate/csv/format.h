#pragma once

#include <memory>

#include "ingate/csv/layout.h"
#include "ingate/record/text_format.h"

namespace ingate::csv {

/// Refuses a nested column.
Status CheckFlat(const arrow::Schema& schema);

std::unique_ptr<TextFormat> MakeFormat(Layout layout);

}  // namespace ingate::csv
