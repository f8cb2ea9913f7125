#include "ingate/frame/work_clock.h"

#include <pthread.h>

namespace ingate::frame {
namespace {

thread_local int64_t charged = 0;

}  // namespace

clockid_t ClockOfThisThread() {
  clockid_t clock{};
  pthread_getcpuclockid(pthread_self(), &clock);
  return clock;
}

int64_t Nanoseconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

int64_t ProcessNanoseconds() { return Nanoseconds(CLOCK_PROCESS_CPUTIME_ID); }

int64_t ThreadNanoseconds() { return Nanoseconds(CLOCK_THREAD_CPUTIME_ID) + charged; }

void ChargeThisThread(int64_t nanoseconds) { charged += nanoseconds; }

}  // namespace ingate::frame
