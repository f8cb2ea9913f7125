// Parses files on all cores and hands on the blocks in file order, with exact line numbers.
//
// A block is cut where a record seems to start and parsed on that guess. The guess is checked when
// the block's turn comes: if the block before did not end there, it is parsed again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/record/parsed_block.h"
#include "ingate/scan/block_reader.h"
#include "ingate/scan/digest.h"

namespace ingate {

/// What a client keeps of a block.
class BlockOutput {
 public:
  virtual ~BlockOutput() = default;
};

/// What lies after a file's header, but for `text`, which covers the whole file.
struct FileTotals {
  int64_t records = 0;
  SkippedLines skipped;
  Digest text;
  Digest record_digest;
};

class ScanClient {
 public:
  virtual ~ScanClient() = default;

  /// On any thread, for several files at once.
  virtual Result<TextSource> Open(size_t file) = 0;

  /// On any thread. It has no side effects, as the block may rest on a wrong guess.
  virtual Result<std::unique_ptr<BlockOutput>> Convert(size_t file, const ParsedBlock& block) = 0;

  /// In file order, one call at a time. `place` is where the block starts.
  virtual Status Take(size_t file, BlockOutput* output, Place place) = 0;

  /// In file order, after the file's last block or its first failure. The scan goes on to the next
  /// file if this succeeds.
  virtual Status Close(size_t file, Result<FileTotals> totals) = 0;

  /// After each Take, on the same thread, while others take later blocks.
  virtual Status Work() = 0;
};

struct ScanOptions {
  int threads = 1;
  /// 0 suits the block to the cache and the schema.
  int64_t block_bytes = 0;
  StopToken stop;
  /// Without them, the digests in FileTotals are empty.
  bool digests = true;
};

/// `schema` is that of the parsed blocks.
Status Scan(size_t files, const arrow::Schema& schema, const ScanOptions& options,
            ScanClient* client);

}  // namespace ingate
