// Spark's options for writing CSV, JSON and text, checked and typed.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ingate/base/error.h"
#include "ingate/base/options.h"
#include "ingate/record/read_options.h"

namespace ingate {

inline constexpr std::string_view kIgnoreNullFieldsSetting =
    "spark.sql.jsonGenerator.ignoreNullFields";

struct PrintOptions {
  /// Those that reading has too.
  ReadOptions shared;

  /// Whether what is unset is as in Spark, even where that changes a value.
  bool spark_defaults = false;

  bool quote_all = false;
  bool escape_quotes = true;
  std::optional<char> escape_escape;

  std::optional<bool> ignore_null_fields;
  bool pretty = false;
  bool ascii_only = false;
};

/// Names are Spark's, in any letter case. Those in `callers` are passed over, and any other unknown
/// one is an error that names the nearest.
Result<PrintOptions> ParsePrintOptions(const OptionList& options, const TimeZone& session_zone,
                                       std::span<const std::string_view> callers = {});

}  // namespace ingate
