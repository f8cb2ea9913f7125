// Takes a part out of a nested value.
#pragma once

#include "ingate/expr/function.h"

namespace ingate::expr {

/// Whether `value[name]` is a field: of a struct, or of each struct in an array.
bool HasFields(const arrow::DataType& type);

/// `args[0][args[1]]`: a field by its name, an array's element from 0, or a map's value.
Result<Bound> BindExtraction(Call& call);

}  // namespace ingate::expr
