#include "ingate/expr/function.h"

namespace ingate::expr {

Family RegexFunctions() { return {}; }

}  // namespace ingate::expr
