#include "ingate/expr/function.h"

namespace ingate::expr {

Family DatetimeFunctions() { return {}; }

}  // namespace ingate::expr
