// The quote rules, as a plain state machine. It is the reference that the SIMD index is tested
// against, and reads every record that the index finds irregular.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ingate/base/bytes.h"
#include "ingate/csv/dialect.h"

namespace ingate::csv {

enum class RecordKind : uint8_t {
  kFields,
  kComment,
  // For these two, the record is its first line alone.
  kUnclosedQuote,
  kTextAfterQuote,
};

struct ScannedRecord {
  RecordKind kind = RecordKind::kFields;
  int64_t end = 0;
  /// Past the line end.
  int64_t next = 0;
  /// The last line counts whether or not it has a line end.
  int64_t lines = 1;
  /// For a quote fault: the fields before the faulty one.
  int64_t fields = 0;
};

/// Reads one record at a time, in as many pieces as it is given.
class RecordScanner {
 public:
  /// `dialect` outlives the scanner.
  explicit RecordScanner(const Dialect& dialect);

  void StartRecord(int64_t offset);

  /// As StartRecord, from a place inside a record that is outside quotes.
  void StartInsideField(int64_t offset);

  /// Reads on from position(). `text` starts at offset `base`. Appends each field's end to
  /// `field_ends`, unless that is null. Returns false if it needs the text from position() on.
  bool Scan(std::string_view text, int64_t base, bool at_end, Scratch<uint32_t>* field_ends);

  int64_t position() const { return position_; }
  const ScannedRecord& record() const { return record_; }

  /// See RecordExtent::unclosed_before. It outlasts the record.
  int64_t unclosed_before() const { return unclosed_before_; }
  void set_unclosed_before(int64_t offset) { unclosed_before_ = offset; }

 private:
  enum class State : uint8_t {
    kRecordStart,
    kFieldStart,
    kUnquoted,
    kQuoted,
    kAfterQuote,
    kRestOfLine,
    kDone,
  };
  enum class Token : uint8_t { kOther, kSeparator, kLineEnd, kEndOfFile, kCutOff };
  struct Lexeme {
    Token token;
    int64_t size;
  };

  std::string_view Rest() const { return text_.substr(position_ - base_); }
  void SkipOrdinary(uint8_t stop_at);
  Lexeme Peek() const;

  void StepOutsideQuotes(Lexeme next);
  bool StepInsideQuotes(Lexeme next);
  void OnTextAfterQuote();
  void EndField();
  void EndRecord(Lexeme line_end);
  void RejectFirstLine();

  const Dialect& dialect_;
  std::array<uint8_t, 256> marks_{};
  int64_t unclosed_before_ = 0;

  // The piece being read.
  std::string_view text_;
  int64_t base_ = 0;
  bool at_end_ = false;
  Scratch<uint32_t>* field_ends_ = nullptr;

  State state_ = State::kDone;
  int64_t position_ = 0;
  int64_t opening_quote_ = 0;
  int64_t lines_at_opening_quote_ = 0;
  ScannedRecord record_;
  /// What the record becomes if a quote that is open at its first line end fails to close.
  ScannedRecord first_line_;
};

}  // namespace ingate::csv
