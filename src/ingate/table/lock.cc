#include "ingate/table/lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "ingate/io/disk.h"
#include "ingate/table/layout.h"

namespace ingate {
namespace {

bool StillHasItsName(const File& file) {
  struct stat opened{};
  struct stat named{};
  return fstat(file.descriptor(), &opened) == 0 && stat(file.path().c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino && opened.st_dev == named.st_dev;
}

Result<File> OpenLockFile(const std::string& table, std::vector<std::string>* made) {
  // The last holder may be removing the folder.
  constexpr int kAttempts = 8;
  for (int attempt = 1;; ++attempt) {
    ARROW_RETURN_NOT_OK(MakeFolders(PrivateFolder(table), made));
    auto file = File::Open(LockFile(table), O_RDWR | O_CREAT);
    if (file.ok() || attempt == kAttempts) return file;
  }
}

}  // namespace

Result<File> LockTable(const std::string& table, StopToken stop,
                       const std::function<void()>& on_wait, std::vector<std::string>* made) {
  bool waited = false;
  while (true) {
    ARROW_RETURN_NOT_OK(stop.Check());
    ARROW_ASSIGN_OR_RAISE(File file, OpenLockFile(table, made));
    while (flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK && errno != EINTR) return file.Failed("lock");
      if (!waited && on_wait) on_wait();
      waited = true;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      ARROW_RETURN_NOT_OK(stop.Check());
    }
    if (StillHasItsName(file)) return file;
  }
}

}  // namespace ingate
