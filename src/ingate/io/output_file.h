#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "ingate/base/error.h"

namespace ingate {

/// A new file that is written from front to back. It holds no descriptor between writes, so
/// thousands may be under way. SyncSet makes it durable.
class OutputFile {
 public:
  /// An append of this size goes straight to the disk, and waits for it.
  static constexpr int64_t kDirectBytes = 1 << 20;

  explicit OutputFile(std::string path) : path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  int64_t size() const { return size_; }

  Status Append(std::span<const std::string_view> pieces);

 private:
  std::string path_;
  int64_t size_ = 0;
};

}  // namespace ingate
