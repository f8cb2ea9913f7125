#include "ingate/expr/function.h"

namespace ingate::expr {

Family MathFunctions() { return {}; }

}  // namespace ingate::expr
