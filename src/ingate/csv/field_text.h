// From a field as it stands in the file to the text that it means.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "ingate/base/text.h"
#include "ingate/csv/dialect.h"

namespace ingate::csv {

inline std::string_view TrimField(const Dialect& dialect, std::string_view raw) {
  while (!raw.empty() && dialect.trim_leading && dialect.IsPadding(raw.front()))
    raw.remove_prefix(1);
  while (!raw.empty() && dialect.trim_trailing && dialect.IsPadding(raw.back()))
    raw.remove_suffix(1);
  return raw;
}

/// Writes the text of a trimmed field that starts with a quote to `out`, which has room for the
/// whole field. Returns its end, or null if unescapedQuoteHandling skips the value.
char* Unquote(const Dialect& dialect, std::string_view field, char* out);

/// The field's text, in `raw` or in `buffer`; none if the field is empty and unquoted.
std::optional<std::string_view> FieldText(const Dialect& dialect, std::string_view raw,
                                          std::string* buffer);

}  // namespace ingate::csv
