#include "ingate/record/print_options.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

constexpr auto kShared = std::to_array<std::string_view>(
    {"sep", "delimiter", "quote", "escape", "comment", "header", "nullValue", "emptyValue",
     "lineSep", "encoding", "charset", "ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace",
     "locale", "timeZone",
     // Programs pass one set of options to both sides. As in Spark, these do nothing here.
     "multiLine", "inferSchema", "enforceSchema", "nanValue", "positiveInf", "negativeInf",
     "maxColumns", "maxCharsPerColumn"});

template <auto kMember>
Status SetFlag(std::string_view name, const std::string& value, PrintOptions* options) {
  ARROW_ASSIGN_OR_RAISE(options->*kMember, ParseFlag(name, value));
  return Status::OK();
}

// Some patterns can be printed but not parsed, so these pass the reader's check by.
template <auto kMember>
Status SetPattern(std::string_view /*name*/, const std::string& value, PrintOptions* options) {
  options->shared.*kMember = value;
  return Status::OK();
}

Status SetEscapeEscape(std::string_view name, const std::string& value, PrintOptions* options) {
  if (value.size() > 1) return BadOption(name, value, "is not one ASCII character.");
  if (!value.empty()) options->escape_escape = value[0];
  return Status::OK();
}

struct Option {
  std::string_view name;
  Status (*set)(std::string_view name, const std::string& value, PrintOptions*);
};

constexpr auto kOwn = std::to_array<Option>({
    {"quoteAll", SetFlag<&PrintOptions::quote_all>},
    {"escapeQuotes", SetFlag<&PrintOptions::escape_quotes>},
    {"charToEscapeQuoteEscaping", SetEscapeEscape},
    {"ignoreNullFields", SetFlag<&PrintOptions::ignore_null_fields>},
    {"pretty", SetFlag<&PrintOptions::pretty>},
    {"writeNonAsciiCharacterAsCodePoint", SetFlag<&PrintOptions::ascii_only>},
    {"dateFormat", SetPattern<&ReadOptions::date_format>},
    {"timestampFormat", SetPattern<&ReadOptions::timestamp_format>},
    {"timestampNTZFormat", SetPattern<&ReadOptions::timestamp_ntz_format>},
});

bool IsAmong(std::string_view name, std::span<const std::string_view> names) {
  return std::ranges::any_of(
      names, [&](std::string_view known) { return AsciiEqualsIgnoreCase(known, name); });
}

}  // namespace

Result<PrintOptions> ParsePrintOptions(const OptionList& options, const TimeZone& session_zone,
                                       std::span<const std::string_view> callers) {
  std::vector<std::string_view> names(callers.begin(), callers.end());
  names.insert(names.end(), kShared.begin(), kShared.end());
  for (const Option& option : kOwn) names.push_back(option.name);

  OptionList shared;
  bool has_zone = false;
  for (const auto& [name, value] : options) {
    if (!IsAmong(name, names)) {
      return UsageError("UNKNOWN_OPTION", fmt::format("There is no writer option {}.{}",
                                                      Quoted(name), DidYouMean(name, names)));
    }
    if (IsAmong(name, kShared)) shared.emplace_back(name, value);
    has_zone = has_zone || AsciiEqualsIgnoreCase(name, "timeZone");
  }
  PrintOptions parsed;
  ARROW_ASSIGN_OR_RAISE(parsed.shared, ParseReadOptions(shared));
  if (!has_zone) parsed.shared.time_zone = session_zone;
  for (const auto& [name, value] : options) {
    for (const Option& option : kOwn) {
      if (!AsciiEqualsIgnoreCase(option.name, name)) continue;
      ARROW_RETURN_NOT_OK(option.set(option.name, value, &parsed));
    }
  }
  return parsed;
}

}  // namespace ingate
