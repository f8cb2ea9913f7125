#include "ingate/frame/data_frame.h"
