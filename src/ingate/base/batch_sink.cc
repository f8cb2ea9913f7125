#include "ingate/base/batch_sink.h"

namespace ingate {

Status Enough() { return {arrow::StatusCode::AlreadyExists, "enough rows"}; }

bool IsEnough(const Status& status) { return status.Equals(Enough()); }

}  // namespace ingate
