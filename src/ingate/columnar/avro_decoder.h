// Avro's binary encoding.
#pragma once

#include <cstdint>
#include <string_view>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/columnar/avro_schema.h"

namespace ingate::columnar {

/// Reads values from the front of bytes that outlive it. It believes no size or count that the
/// bytes cannot hold.
class AvroDecoder {
 public:
  explicit AvroDecoder(std::string_view bytes = {});

  size_t remaining() const { return bytes_.size(); }

  Result<int64_t> ReadLong();
  Result<std::string_view> ReadFixed(int64_t size);
  Result<std::string_view> ReadBytes();

  /// Announces records or elements that are about to be read.
  Status Expect(int64_t items);

  /// How many elements the next block of an array or a map has; 0 at its end.
  Result<int64_t> ReadCount();

  /// Gives the record's rough size in memory. `builder` is of its Arrow type.
  Result<int64_t> ReadRecord(const AvroType& type, arrow::ArrayBuilder* builder);

 private:
  Status Read(const AvroType& type, arrow::ArrayBuilder* builder);
  Status ReadElements(const AvroType& type, arrow::ArrayBuilder* builder);
  Status ReadUnion(const AvroType& type, arrow::ArrayBuilder* builder);
  Result<size_t> ReadIndex(size_t choices);

  std::string_view bytes_;
  int64_t items_left_;
  /// In the present record. One byte may stand for a null record of many.
  int64_t values_ = 0;
};

}  // namespace ingate::columnar
