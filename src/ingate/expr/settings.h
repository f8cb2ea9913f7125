#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "ingate/base/error.h"
#include "ingate/value/time_zone.h"

namespace ingate {

using Conf = std::map<std::string, std::string, std::less<>>;

/// A session's settings at one moment.
struct Settings {
  bool ansi = true;
  bool case_sensitive = false;
  /// Whether TIMESTAMP means TIMESTAMP_NTZ.
  bool timestamp_ntz = false;
  TimeZone time_zone;
  /// All of them by Spark's names, with the defaults filled in.
  Conf conf;

  /// For a setting that has a default, and so a value that was checked.
  const std::string& Text(std::string_view key) const;
  bool Flag(std::string_view key) const;

  /// Whether two names of columns or fields are the same.
  bool SameName(std::string_view a, std::string_view b) const;
};

/// Refuses a value that is wrong, and a setting that would change results but is not supported.
/// Settings that concern only a cluster are kept and ignored.
Result<Settings> ParseSettings(const Conf& conf);

}  // namespace ingate
