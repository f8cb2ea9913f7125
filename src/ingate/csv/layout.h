#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/text.h"
#include "ingate/csv/dialect.h"
#include "ingate/record/read_options.h"
#include "ingate/record/value_parser.h"

namespace ingate::csv {

/// Where one field of each record goes.
struct Binding {
  size_t field;
  int32_t column;
  bool required;
  ValueParser parser;
};

struct RescuedField {
  size_t field;
  /// Its key in the JSON object.
  std::string name;
};

/// The lines that hold no record.
enum class Blank : uint8_t {
  kEmptyFields,  ///< Those whose fields are all empty.
  kSpaces,       ///< Those of nothing but spaces.
  kEmptyLine,
  kNone,  ///< None: an empty line is a row of nulls.
};

/// Under the rules that need no fields.
inline bool IsBlank(Blank rule, std::string_view line) {
  return rule != Blank::kNone && (rule == Blank::kSpaces ? Trim(line) : line).empty();
}

/// All that the parser needs to know of one file.
struct Layout {
  Dialect dialect;
  /// How many fields each record has.
  size_t fields = 0;
  /// How many of the last ones only come from a separator that ends the line, and must be empty.
  size_t trailing_fields = 0;
  std::vector<Binding> bindings;
  std::vector<RescuedField> rescued;
  /// The names in the header, so that it is known if it comes again. Empty without one.
  std::vector<std::string> header;
  /// Whether a line that is only like the header is a record as any other.
  bool exact_header_only = false;
  Blank blank = Blank::kEmptyFields;
  /// Whether a record with another number of fields, or with a stray quote, has a fault.
  bool check_fields = true;
  /// Whether a record with such a fault has a row of what can be read of it.
  bool partial_rows = false;
  /// A block ends once such rows have this many fields, as they take far more room than their text.
  size_t most_padded_fields = 2 << 20;
  SecondChance second_chance;
  NullWords null_words;
  /// What "" stands for.
  std::optional<std::string> empty_value;
  int64_t max_record_bytes = ReadOptions::kDefaultMaxRecordBytes;
  /// Cleared by the tests that compare with the scalar reference.
  bool simd = true;
};

}  // namespace ingate::csv
