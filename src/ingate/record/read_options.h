// Spark's reader options, checked and typed. One that is unset is left for the survey to work out,
// or for the caller's default.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/base/options.h"
#include "ingate/value/locale.h"
#include "ingate/value/numbers.h"
#include "ingate/value/pattern.h"
#include "ingate/value/time_zone.h"

namespace ingate {

enum class ReadMode : uint8_t { kPermissive, kDropMalformed, kFailFast };

/// Spark's unescapedQuoteHandling, and ingate's own default.
enum class StrayQuote : uint8_t {
  kStopAtClosingQuote,
  kBackToDelimiter,
  kStopAtDelimiter,
  kSkipValue,
  kRaiseError,
  kRejectLine,
};

/// Spark's allow... options for JSON, with its defaults.
struct JsonLeniency {
  bool comments = false;
  bool unquoted_field_names = false;
  bool single_quotes = true;
  bool numeric_leading_zeros = false;
  bool backslash_escaping_any_character = false;
  bool unquoted_control_chars = false;
  bool non_numeric_numbers = true;
};

struct ReadOptions {
  static constexpr int64_t kDefaultMaxRecordBytes = int64_t{64} << 20;

  ReadMode mode = ReadMode::kPermissive;
  int64_t max_record_bytes = kDefaultMaxRecordBytes;

  // Files
  std::string encoding;
  bool ignore_corrupt_files = false;
  std::optional<bool> recursive_file_lookup;
  std::string path_glob_filter;
  std::string base_path;

  // Lines
  std::string line_separator;
  std::optional<bool> multi_line;
  int64_t skip_rows = 0;

  // CSV. '\0' stands for no character, as in Spark.
  std::optional<std::string> separator;
  char quote = '"';
  std::optional<char> escape;
  char comment = '\0';
  StrayQuote stray_quote = StrayQuote::kRejectLine;
  std::optional<bool> header;
  std::optional<bool> enforce_schema;
  std::optional<bool> trim_leading;
  std::optional<bool> trim_trailing;
  std::optional<std::string> empty_value;

  JsonLeniency json;

  // Values
  std::optional<std::string> null_value;
  std::vector<std::string> null_values;
  /// The words for NaN and the infinities.
  NumberFormat number;
  std::optional<Locale> locale;
  std::optional<std::string> date_format;
  std::optional<std::string> timestamp_format;
  std::optional<std::string> timestamp_ntz_format;
  TimeZone time_zone;

  /// `null_values` and `null_value` together.
  std::vector<std::string> NullWordList() const;

  /// The pattern that was given for this DATE or TIMESTAMP type.
  const std::optional<std::string>& PatternFor(const arrow::DataType& type) const;

  /// In the locale. The pattern is known to be good, as those of the options are.
  DatetimePattern Compile(const std::string& pattern) const;
};

/// Names are Spark's, in any letter case. An unknown one is an error that names the nearest, which
/// may be among the `other_names` that the caller has dealt with.
Result<ReadOptions> ParseReadOptions(const OptionList& options,
                                     std::span<const std::string_view> other_names = {});

}  // namespace ingate
