// What the scan needs to know of a text format. A format has no I/O and no threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "ingate/base/error.h"
#include "ingate/record/parsed_block.h"

namespace ingate {

/// Text that starts where a record may start.
struct TextBlock {
  /// Padded, and followed by a NUL. It does not end between a CR and its LF.
  std::string_view text;
  /// Whether the file ends with it. If not, a last record that may go on is left unconsumed.
  bool at_end = false;
  /// See RecordExtent::unclosed_before; here it counts from the start of the block.
  int64_t unclosed_before = 0;
};

/// Used by one thread.
class BlockParser {
 public:
  virtual ~BlockParser() = default;
  virtual void Parse(const TextBlock& block, ParsedBlock* out) = 0;
};

struct BoundaryGuess {
  size_t offset;
  /// Whether the window proved it, short of malformed text. If not, a wider one might.
  bool sure;
};

/// Offsets in the file.
struct RecordExtent {
  int64_t end = 0;
  /// Past the line end.
  int64_t next = 0;
  /// How far it had to look, if that is further.
  int64_t seen = 0;
  int64_t lines = 0;
  bool is_comment = false;
  /// A quote that is open at a line end before this offset does not close properly. Remembering
  /// that keeps a file full of stray quotes linear.
  int64_t unclosed_before = 0;
  std::optional<FileProblem> problem;
};

struct TextWindow {
  std::string_view text;
  bool at_end;
};

/// Gives the text from an offset on: some kilobytes, or all that is left. The next call ends its
/// life.
using ReadWindow = std::function<Result<TextWindow>(int64_t offset)>;

/// One file's format with every option settled. Shared among threads.
class TextFormat {
 public:
  virtual ~TextFormat() = default;

  virtual std::unique_ptr<BlockParser> MakeParser() const = 0;

  /// Where a record seems to start in a window from anywhere in the file. A wrong guess costs time,
  /// never a wrong result.
  virtual std::optional<BoundaryGuess> GuessBoundary(std::string_view window) const = 0;

  /// Follows the record at `begin` to its end, however far that is, in constant memory.
  virtual Result<RecordExtent> Measure(int64_t begin, int64_t unclosed_before,
                                       const ReadWindow& read) const = 0;

  virtual int64_t max_record_bytes() const = 0;
};

}  // namespace ingate
