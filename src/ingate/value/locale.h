// What Spark's `locale` option settles.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/error.h"

namespace ingate {

struct Locale {
  /// One name for each value, in order.
  struct Names {
    std::vector<std::string> abbreviated;
    std::vector<std::string> full;
  };

  char decimal_mark = '.';
  Names months;             ///< As they are written in a date.
  Names standalone_months;  ///< As they are written alone, which differs in Slavic languages.
  Names weekdays;           ///< From Monday.
  std::vector<std::string> half_days;  ///< AM and PM.
};

/// Spark's default, en-US.
Locale EnglishLocale();

/// Takes tags such as de-DE, de_DE, fr and pt-BR.
Result<Locale> FindLocale(std::string_view tag);

}  // namespace ingate
