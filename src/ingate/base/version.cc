#include "ingate/base/version.h"

namespace ingate {

std::string_view Version() { return INGATE_VERSION; }

}  // namespace ingate
