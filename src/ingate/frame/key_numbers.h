#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "ingate/frame/plan.h"

namespace arrow::compute {
class Grouper;
}

namespace ingate::frame {

/// Numbers the distinct rows of keys from 0, in Acero's hash table. Null equals null. One thread at
/// a time.
class KeyNumbers {
 public:
  static constexpr int64_t kUnknown = -1;

  /// For the keys of these expressions. With none, all rows are equal.
  static Result<KeyNumbers> Make(std::span<const expr::Bound> keys);

  Result<std::vector<int64_t>> Add(const std::vector<ArrayPtr>& keys, int64_t rows);
  Result<std::vector<int64_t>> Find(const std::vector<ArrayPtr>& keys, int64_t rows);
  int64_t size() const;

 private:
  Result<std::vector<int64_t>> Number(const std::vector<ArrayPtr>& keys, int64_t rows, bool add);

  std::shared_ptr<arrow::compute::Grouper> grouper_;
};

}  // namespace ingate::frame
