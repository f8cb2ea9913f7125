// Processor time, for explain("analyze").
#pragma once

#include <cstdint>
#include <ctime>

namespace ingate::frame {

/// Any thread may read it.
clockid_t ClockOfThisThread();
int64_t Nanoseconds(clockid_t clock);

int64_t ProcessNanoseconds();

/// This thread's, with what others spent on its behalf.
int64_t ThreadNanoseconds();
void ChargeThisThread(int64_t nanoseconds);

}  // namespace ingate::frame
