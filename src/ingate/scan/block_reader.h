#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <arrow/type_fwd.h>

#include "ingate/base/bytes.h"
#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/hive/path_columns.h"
#include "ingate/io/input.h"
#include "ingate/record/block_source.h"
#include "ingate/record/parsed_block.h"
#include "ingate/record/text_format.h"
#include "ingate/scan/digest.h"

namespace ingate {

struct Place {
  int64_t offset = 0;
  int64_t line = 1;
};

/// A file that is ready to be parsed.
struct TextSource {
  std::string path;
  std::shared_ptr<Input> input;
  std::shared_ptr<const TextFormat> format;
  /// After the header.
  Place start;
  /// Takes the place of `format` for a file that is not text.
  std::shared_ptr<BlockSource> blocks;
  /// Set for a file under key=value folders.
  std::shared_ptr<const hive::PathColumns> path_columns;
};

/// How far a file has been parsed for certain.
struct Cursor {
  Place place;
  /// See RecordExtent::unclosed_before.
  int64_t unclosed_before = 0;
};

/// Reads and parses one block after another into the same memory. Used by one thread.
class BlockReader {
 public:
  BlockReader(const arrow::Schema& schema, StopToken stop) : block_(schema), stop_(stop) {}

  /// Parses the whole records between two offsets, on the guess that one starts at `begin`.
  Status Parse(const TextSource& source, int64_t begin, int64_t end, int64_t unclosed_before = 0);

  /// Parses from the cursor to about `end`: at least one record, however long, unless the file has
  /// ended. The caller moves the cursor's place.
  Status ParseNext(const TextSource& source, Cursor* cursor, int64_t end);

  /// Reads the next block of a part of `source.blocks`, or returns false.
  Result<bool> ReadNext(const TextSource& source, const BlockSource::Part& part);

  const ParsedBlock& block() const { return block_; }

  /// Of the range last given to Parse.
  Digest DigestRange() const;

 private:
  Status ParseTooLarge(const TextSource& source, int64_t begin, const RecordExtent& extent);
  Result<std::string_view> Read(const TextSource& source, int64_t begin, int64_t end);

  ParsedBlock block_;
  StopToken stop_;
  std::shared_ptr<const TextFormat> format_;
  std::unique_ptr<BlockParser> parser_;
  Scratch<char> buffer_;
  int64_t begin_ = 0;
  int64_t end_ = 0;
};

}  // namespace ingate
