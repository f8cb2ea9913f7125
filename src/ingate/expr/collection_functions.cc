#include "ingate/expr/function.h"

namespace ingate::expr {

Family CollectionFunctions() { return {}; }

}  // namespace ingate::expr
