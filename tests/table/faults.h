// The test program replaces the C library's calls that change files, so that the code under test
// needs no seam and no step can be overlooked.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ingate {

enum class Fault : uint8_t { kNone, kFailOnce, kFailFromThenOn, kDie };

inline constexpr int kDiedStatus = 77;

/// The fault strikes before the step with this index, counted from now. With `call`, only the
/// calls of that function are steps.
void ArmFault(Fault fault, int step, const std::string& call = "");

/// Whether the fault struck.
bool DisarmFault();

/// The steps since ArmFault, such as "fsync /a/b" or "rename /to".
std::vector<std::string> StepsTaken();

}  // namespace ingate
