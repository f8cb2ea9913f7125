#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/io/files.h"

namespace ingate {

/// Waits until no other run holds the table. The lock lasts as long as the file is open, so it
/// ends with its process. Its holder may delete the file. `made` gains the folders made for it.
Result<File> LockTable(const std::string& table, StopToken stop,
                       const std::function<void()>& on_wait, std::vector<std::string>* made);

}  // namespace ingate
