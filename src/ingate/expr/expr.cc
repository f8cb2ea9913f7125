#include "ingate/expr/expr.h"
