#pragma once

#include <cstddef>

#include "ingate/base/options.h"
#include "ingate/expr/function.h"

namespace ingate::expr {

/// Takes away the argument at `index`, the last, which is a constant MAP<STRING,STRING> if it is
/// there at all.
Result<OptionList> TakeOptions(Call& call, size_t index);

}  // namespace ingate::expr
