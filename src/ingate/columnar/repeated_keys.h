// A stored map may hold a key twice, or come to when its keys are converted, as "01" and "1" do.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/record/column_builder.h"

namespace ingate::columnar {

struct RepeatedKey {
  int64_t entry;
  /// The first entry of the map with that key.
  int64_t earlier;
};

/// In ascending order. `ends` says where each map ends among the converted keys. A map with a null
/// key is passed over, as its record is bad already.
Result<std::vector<RepeatedKey>> FindRepeatedKeys(const ColumnBuilder& keys,
                                                  std::span<const int32_t> ends);

bool HasTwoValues(const arrow::Array& values, RepeatedKey repeat);

/// The entries without the repeats, and `ends` to match.
Result<std::shared_ptr<arrow::Array>> WithoutRepeats(const arrow::Array& entries,
                                                     std::span<const RepeatedKey> repeats,
                                                     std::span<int32_t> ends);

}  // namespace ingate::columnar
