#include "table/faults.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <mutex>

namespace ingate {
namespace {

struct Plan {
  std::mutex mutex;
  bool armed = false;
  Fault fault = Fault::kNone;
  size_t step = 0;
  std::string call;
  std::vector<std::string> taken;
};

Plan plan;

bool Strikes(const std::string& call, const std::string& path) {
  const std::scoped_lock lock(plan.mutex);
  if (!plan.armed || !(plan.call.empty() || plan.call == call)) return false;
  const size_t step = plan.taken.size();
  plan.taken.push_back(call + " " + path);
  if (plan.fault == Fault::kNone || step < plan.step) return false;
  if (plan.fault == Fault::kDie) _exit(kDiedStatus);
  if (plan.fault == Fault::kFailOnce && step > plan.step) return false;
  errno = ENOSPC;
  return true;
}

template <typename Return, typename... Arguments>
Return Forward(const char* call, const std::string& path, Arguments... arguments) {
  if (Strikes(call, path)) return -1;
  return reinterpret_cast<Return (*)(Arguments...)>(dlsym(RTLD_NEXT, call))(arguments...);
}

std::string PathOf(int descriptor) {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
}

}  // namespace

void ArmFault(Fault fault, int step, const std::string& call) {
  plan.call = call;
  plan.armed = true;
  plan.fault = fault;
  plan.step = step;
  plan.taken.clear();
}

bool DisarmFault() {
  plan.armed = false;
  return plan.taken.size() > plan.step;
}

std::vector<std::string> StepsTaken() { return plan.taken; }

// NOLINTBEGIN(readability-*): the names are the C library's.
extern "C" {
int mkdir(const char* path, mode_t mode) { return Forward<int>("mkdir", path, path, mode); }
int rmdir(const char* path) { return Forward<int>("rmdir", path, path); }
int unlink(const char* path) { return Forward<int>("unlink", path, path); }
int remove(const char* path) { return Forward<int>("remove", path, path); }
int rename(const char* from, const char* to) { return Forward<int>("rename", to, from, to); }
int unlinkat(int folder, const char* path, int flags) {
  return Forward<int>("unlinkat", path, folder, path, flags);
}
ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) {
  return Forward<ssize_t>("pwrite", PathOf(file), file, bytes, size, offset);
}
// The end of a process loses nothing that it wrote, so the tests need not wait for the disk.
int fsync(int file) { return Strikes("fsync", PathOf(file)) ? -1 : 0; }
}
// NOLINTEND(readability-*)

}  // namespace ingate
