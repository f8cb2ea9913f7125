#include "ingate/survey/opening.h"

#include <algorithm>

#include <arrow/type.h>

namespace ingate {

std::vector<int32_t> Expectation::ColumnsNotInPath() const {
  std::vector<int32_t> columns;
  for (int32_t column = 0; column < schema->num_fields(); ++column) {
    if (std::ranges::count(in_path, column) == 0) columns.push_back(column);
  }
  return columns;
}

}  // namespace ingate
