#include "ingate/expr/function.h"

namespace ingate::expr {

Family StringFunctions() { return {}; }

}  // namespace ingate::expr
