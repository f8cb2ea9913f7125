// A grouped variance for Acero that rounds as Spark's does. Arrow's own differs in the last digits.
#pragma once

#include "ingate/frame/acero.h"

namespace ingate::frame {

/// For DOUBLEs. It is null for a group with no more values than `degrees_of_freedom`, 0 or 1.
Result<Reducer> Variance(int degrees_of_freedom, bool take_root);

}  // namespace ingate::frame
