// What the tests of several folders share.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ingate/base/error.h"

namespace ingate {

/// Fails the test unless the operation succeeded.
inline void Must(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <typename T>
T Must(Result<T> result) {
  Must(result.status());
  return std::move(result).ValueUnsafe();
}

inline const Status& StatusOf(const Status& status) { return status; }

template <typename T>
const Status& StatusOf(const Result<T>& result) {
  return result.status();
}

/// Matches a Status or Result that failed with this kind and has `text` in its message.
MATCHER_P2(FailsWith, kind, text, "") {
  const Status& status = StatusOf(arg);
  *result_listener << status.ToString();
  return !status.ok() && KindOf(status) == kind && status.message().find(text) != std::string::npos;
}

inline std::string ReadFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

class TempFolder {
 public:
  TempFolder() : path_(std::filesystem::canonical(testing::TempDir()) / "ingate-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("no temporary folder");
  }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ + "/" + std::string(name); }

  /// Writes a file, and the folders above it, and returns its path.
  std::string Write(std::string_view name, std::string_view content) const {
    const std::filesystem::path file = *this / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file;
  }

 private:
  std::string path_;
};

}  // namespace ingate
