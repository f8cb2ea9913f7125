#include "ingate/expr/function.h"

namespace ingate::expr {

Family HashFunctions() { return {}; }

}  // namespace ingate::expr
