#include "ingate/source/relation.h"
