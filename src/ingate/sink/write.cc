#include "ingate/sink/write.h"
