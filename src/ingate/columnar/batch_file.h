// Parquet, ORC and Avro files as record batches, in bounded memory.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/io/input.h"

namespace ingate::columnar {

enum class Format : uint8_t { kParquet, kOrc, kAvro };

/// What a row group's statistics say of a top-level column. What they do not say is unset.
struct Bounds {
  int64_t rows = 0;
  std::optional<int64_t> nulls;
  /// NaN lies outside them. Their types are those that Parquet stores.
  std::shared_ptr<arrow::Scalar> min;
  std::shared_ptr<arrow::Scalar> max;
};

using BoundsOf = std::function<Bounds(const std::string& column)>;

struct Selection {
  /// The top-level columns to read, by their exact names; unset for all. They come in the file's
  /// order, and one that the file lacks is left out.
  std::optional<std::vector<std::string>> columns;
  /// If set, it is asked of each of those columns, in its stored type, whether to read it.
  std::function<bool(const arrow::Field&)> wants;
  /// A Parquet row group for which this is false is not read.
  std::function<bool(const BoundsOf&)> may_match;
  /// Whether Arrow's threads may share the columns of a Parquet row group that is too large to be
  /// one part.
  bool use_threads = false;

  /// The numbers of the columns to read.
  std::vector<int> ColumnsIn(const arrow::Schema& schema) const;
};

/// A larger section is not decoded by one thread as a whole.
inline constexpr int64_t kLargestPartBytes = 16 << 20;

/// Gives null after its last batch.
using BatchStream = std::function<Result<std::shared_ptr<arrow::RecordBatch>>()>;

/// A row group, a stripe, or some Avro blocks.
struct Section {
  int64_t offset = 0;
  int64_t rows = 0;
  /// A rough size in memory.
  int64_t bytes = 0;
  /// On any thread. The batches hold the selected columns.
  std::function<Result<BatchStream>(int64_t batch_rows)> open;

  double BytesInMemory(size_t columns) const;
};

/// What each format's reader gives.
struct Sections {
  /// Of the selected columns, in plain types. The batches may still differ from it.
  std::shared_ptr<arrow::Schema> schema;
  std::function<Result<std::optional<Section>>()> next;
};

/// Every failure to decode the file is Unreadable.
class BatchFile {
 public:
  /// Rows that one thread reads while others read other parts.
  struct Part {
    /// Of its section.
    int64_t offset = 0;
    BatchStream next;
  };

  static Result<BatchFile> Open(Format format, const std::string& path,
                                const std::shared_ptr<Input>& input,
                                const Selection& selection = {});

  /// In plain types: see PlainSchema.
  const std::shared_ptr<arrow::Schema>& schema() const { return sections_.schema; }

  /// In file order, and nothing after the last. A small section is one part, decoded by whoever
  /// reads it. A large one is decoded here, a batch for each part, so that no part is large.
  Result<std::optional<Part>> NextPart();

 private:
  BatchStream Read(Section section) const;

  /// Such as "a.orc cannot be read as ORC".
  std::string failure_;
  Sections sections_;
  /// The large section that is being read.
  Part streamed_;
};

}  // namespace ingate::columnar
