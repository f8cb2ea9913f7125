#include "ingate/base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <fstream>
#include <mutex>
#include <new>
#include <thread>
#include <vector>

namespace ingate {

int AvailableCores() {
  cpu_set_t mask;
  int cores = sched_getaffinity(0, sizeof(mask), &mask) == 0
                  ? CPU_COUNT(&mask)
                  : static_cast<int>(std::thread::hardware_concurrency());
  int64_t quota = 0;
  int64_t period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && quota > 0 && period > 0) {
    cores = static_cast<int>(std::min<int64_t>(cores, (quota + period - 1) / period));
  }
  return std::max(cores, 1);
}

Status Guarded(const std::function<Status()>& task) {
  try {
    return task();
  } catch (const std::bad_alloc&) {
    return CouldNotRun("OUT_OF_MEMORY", "Memory ran out. Fewer threads need less.");
  } catch (const std::exception& error) {
    return CouldNotRun("INTERNAL_ERROR", error.what());
  }
}

Status ParallelFor(size_t count, int threads, const std::function<Status(size_t)>& task) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  Status first_failure;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) {
      const Status status = Guarded([&] { return task(index); });
      if (status.ok()) continue;
      next = count;
      const std::scoped_lock lock(mutex);
      first_failure &= status;
    }
  };
  {
    std::vector<std::jthread> others;
    for (size_t i = 1; i < std::min(count, static_cast<size_t>(threads)); ++i) {
      others.emplace_back(work);
    }
    work();
  }
  return first_failure;
}

}  // namespace ingate
