#pragma once

#include <memory>

#include "ingate/csv/layout.h"
#include "ingate/record/text_format.h"

namespace ingate::csv {

std::unique_ptr<TextFormat> MakeFormat(Layout layout);

}  // namespace ingate::csv
