// Where a JSON file's records start and end. What is in them is the RecordReader's business.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "ingate/json/lexer.h"
#include "ingate/json/syntax.h"
#include "ingate/record/parsed_block.h"
#include "ingate/record/text_format.h"

namespace ingate::json {

class RecordReader {
 public:
  virtual ~RecordReader() = default;

  /// Reads the object at `at` with the framer's lexer, and returns its end or null. Either Keep or
  /// Forget follows.
  virtual const char* Read(const char* at) = 0;

  /// Returns whether the reader can take more records in this block.
  virtual bool Keep(RecordSpan record) = 0;

  /// `at` is what Read was given.
  virtual void Forget(const char* at) = 0;
};

/// Hands a block's well-formed objects to a reader, and notes the other records as faults.
class Framer {
 public:
  /// `syntax` outlives the framer.
  explicit Framer(const Syntax& syntax) : syntax_(syntax), lexer_(syntax) {}

  Lexer& lexer() { return lexer_; }

  /// Resets `out`, and fills in all but its rows and columns.
  void Split(const TextBlock& block, RecordReader* reader, ParsedBlock* out);

 private:
  struct Line {
    const char* end;
    const char* next;
  };

  void SplitLines();
  std::optional<Line> LineFrom(const char* at) const;
  bool TakeLine(const char* begin, const char* at, const char* stop, Line line);
  bool TakeArrayLine(const char* at);
  const char* SkipArrayOfObjects(const char* at);
  bool TakeArrayRecord(const char* begin, const char* at, const char* end);
  void SplitWhole();
  void SplitElements();
  const char* SkipGap(const char* at);
  const char* LeaveArray(const char* at);
  void Advance(const char* to);
  RecordSpan SpanOf(const char* begin, const char* end) const;

  /// `at` is the record's first token. `stop` is where the reader ended, or null.
  bool Take(const char* begin, const char* end, const char* at, const char* stop);
  void RejectSyntax(RecordSpan record, const char* at);
  void Refuse(FileProblem problem);

  const Syntax& syntax_;
  Lexer lexer_;
  // The block being split.
  const char* text_ = nullptr;
  const char* end_ = nullptr;
  bool at_end_ = false;
  bool valid_utf8_ = true;
  RecordReader* reader_ = nullptr;
  ParsedBlock* out_ = nullptr;
};

/// A TextFormat but for its parser.
class FramedFormat : public TextFormat {
 public:
  explicit FramedFormat(Syntax syntax) : syntax_(std::move(syntax)) {}

  std::optional<BoundaryGuess> GuessBoundary(std::string_view window) const override;
  Result<RecordExtent> Measure(int64_t begin, int64_t unclosed_before,
                               const ReadWindow& read) const override;
  int64_t max_record_bytes() const override { return syntax_.max_record_bytes; }

  const Syntax& syntax() const { return syntax_; }

 private:
  Result<RecordExtent> MeasureLine(int64_t begin, const ReadWindow& read) const;
  Result<RecordExtent> MeasureElement(int64_t begin, const ReadWindow& read) const;

  Syntax syntax_;
};

/// The file ends inside the record, or inside the array.
FileProblem CutShort(uint32_t line);

}  // namespace ingate::json
