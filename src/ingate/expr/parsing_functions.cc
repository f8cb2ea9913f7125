// from_json and from_csv.
#include "ingate/expr/function.h"

namespace ingate::expr {

Family ParsingFunctions() { return {}; }

}  // namespace ingate::expr
