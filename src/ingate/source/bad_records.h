// badRecordsPath: one relation's malformed records as JSON Lines, each written once.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "ingate/base/error.h"
#include "ingate/record/fault.h"

namespace ingate::source {

struct BadRecord {
  /// From the start of its block.
  int64_t line;
  Cause cause;
  /// Empty if the fault is the whole record's.
  std::string column;
  std::string value;
  /// Whether that column is a DATE or a TIMESTAMP.
  bool is_time = false;
  std::string message;
  std::string text;
};

/// Every scan meets a file's bad records in the same order, so it is enough to know how many of
/// them have been written. Safe to share among threads.
class BadRecords {
 public:
  /// Nothing is made before the first record.
  explicit BadRecords(std::string root) : root_(std::move(root)) {}

  /// Call before reading a file. If it has changed since an earlier scan, its records are new.
  void Open(const std::string& path);

  /// `earlier` of the file's bad records come before these, whose block starts at `first_line`.
  Status Add(const std::string& path, int64_t earlier, int64_t first_line,
             std::span<const BadRecord> records);

  /// Makes what was added durable.
  Status Sync();

 private:
  struct Progress {
    std::pair<int64_t, int64_t> size_and_time;
    int64_t written = 0;
  };

  Status Append(std::string_view lines);

  const std::string root_;
  std::mutex mutex_;
  std::map<std::string, Progress> files_;
  std::string part_;
  int64_t size_ = 0;
  bool synced_ = true;
};

}  // namespace ingate::source
