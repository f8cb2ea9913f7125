// to_json and to_csv.
#include "ingate/expr/function.h"

namespace ingate::expr {

Family PrintingFunctions() { return {}; }

}  // namespace ingate::expr
