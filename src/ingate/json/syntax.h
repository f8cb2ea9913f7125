#pragma once

#include <cstdint>
#include <string>

#include "ingate/record/read_options.h"

namespace ingate::json {

/// How a file holds its records.
enum class Framing : uint8_t {
  /// One on each line. A line that holds an array gives one for each element.
  kLines,
  /// The elements of a top-level array. The text starts after its "[".
  kArray,
  /// Objects one after another, each on as many lines as it likes.
  kDocuments,
  /// One value in all, which the parser is given in one block.
  kWhole,
};

struct Syntax {
  Framing framing = Framing::kLines;
  /// For kLines. Empty: LF, CR or CRLF.
  std::string line_separator;
  JsonLeniency allow;
  int64_t max_record_bytes = ReadOptions::kDefaultMaxRecordBytes;
  /// As in Spark: the elements of a line's array, or of the whole text's, are rows of one record.
  bool array_is_one_record = false;

  /// Whether LF and CR end a record rather than count as spaces.
  bool line_ends_record() const { return framing == Framing::kLines && line_separator.empty(); }
};

}  // namespace ingate::json
