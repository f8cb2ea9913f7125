#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <arrow/type_fwd.h>

namespace ingate {

struct Column {
  /// Null in a DataFrame's batch if nothing downstream reads the column.
  std::shared_ptr<arrow::ArrayData> data;
  /// If set, `data` has one element, which stands for every row. Lineage costs nothing this way.
  bool constant = false;
};

/// Rows on their way to a table. The schema is kept by whoever takes them.
struct Batch {
  int64_t rows = 0;
  std::vector<Column> columns;
};

}  // namespace ingate
