#include "ingate/record/read_options.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "ingate/base/text.h"
#include "ingate/value/datetime.h"

namespace ingate {
namespace {

constexpr int64_t kLargestRecordLimit = int64_t{1} << 30;

struct Given {
  std::string_view name;
  const std::string& value;
};

template <typename Member, typename T>
Status Assign(Member* member, Result<T> value) {
  ARROW_ASSIGN_OR_RAISE(*member, std::move(value));
  return Status::OK();
}

template <auto kMember>
Status SetText(Given given, ReadOptions* options) {
  options->*kMember = given.value;
  return Status::OK();
}

template <auto kMember>
Status SetNumberWord(Given given, ReadOptions* options) {
  options->number.*kMember = given.value;
  return Status::OK();
}

template <auto kMember>
Status SetFlag(Given given, ReadOptions* options) {
  return Assign(&(options->*kMember), ParseFlag(given.name, given.value));
}

template <auto kMember>
Status SetLeniency(Given given, ReadOptions* options) {
  return Assign(&(options->json.*kMember), ParseFlag(given.name, given.value));
}

// Shells and YAML make control characters hard to type, so \t and its like are taken as Spark's
// `sep` takes them.
std::string Unescape(std::string_view text) {
  constexpr auto kEscapes = std::to_array<std::pair<std::string_view, char>>({{"\\t", '\t'},
                                                                              {"\\r", '\r'},
                                                                              {"\\n", '\n'},
                                                                              {"\\b", '\b'},
                                                                              {"\\f", '\f'},
                                                                              {"\\\\", '\\'},
                                                                              {"\\\"", '"'},
                                                                              {"\\'", '\''},
                                                                              {"\\u0000", '\0'},
                                                                              {"\\u0001", '\1'}});
  std::string out;
  while (!text.empty()) {
    const auto* escape =
        std::ranges::find_if(kEscapes, [&](const auto& e) { return text.starts_with(e.first); });
    out += escape != kEscapes.end() ? escape->second : text[0];
    text.remove_prefix(escape != kEscapes.end() ? escape->first.size() : 1);
  }
  return out;
}

template <auto kMember>
Status SetToken(Given given, ReadOptions* options) {
  constexpr size_t kLongestToken = 64;
  if (given.value.empty()) return BadOption(given.name, given.value, "cannot be empty.");
  if (given.value.size() > kLongestToken) return BadOption(given.name, given.value, "is too long.");
  options->*kMember = Unescape(given.value);
  return Status::OK();
}

template <auto kMember>
Status SetCharacter(Given given, ReadOptions* options) {
  const std::string text = Unescape(given.value);
  if (text.size() > 1) return BadOption(given.name, given.value, "is not one ASCII character.");
  options->*kMember = text.empty() ? '\0' : text[0];
  return Status::OK();
}

Status SetMode(Given given, ReadOptions* options) {
  return Assign(&options->mode, ParseEnum<ReadMode>(given.name, given.value,
                                                    {"PERMISSIVE", "DROPMALFORMED", "FAILFAST"}));
}

Status SetStrayQuote(Given given, ReadOptions* options) {
  return Assign(&options->stray_quote,
                ParseEnum<StrayQuote>(given.name, given.value,
                                      {"STOP_AT_CLOSING_QUOTE", "BACK_TO_DELIMITER",
                                       "STOP_AT_DELIMITER", "SKIP_VALUE", "RAISE_ERROR"}));
}

Status SetMaxRecordBytes(Given given, ReadOptions* options) {
  return Assign(&options->max_record_bytes,
                ParseCount(given.name, given.value, 1, kLargestRecordLimit));
}

Status SetSkipRows(Given given, ReadOptions* options) {
  return Assign(&options->skip_rows, ParseCount(given.name, given.value, 0, 10'000));
}

Status SetLocale(Given given, ReadOptions* options) {
  return Assign(&options->locale, FindLocale(given.value));
}

Status SetTimeZone(Given given, ReadOptions* options) {
  return Assign(&options->time_zone, TimeZone::Find(given.value));
}

Status SetNullValues(Given given, ReadOptions* options) {
  if (!given.value.starts_with('[')) {
    options->null_values = SplitAtCommas(given.value);
    return Status::OK();
  }
  // Not with simdjson's parser: libparquet exports another version of it under the same names.
  const auto list = nlohmann::json::parse(given.value, nullptr, /*allow_exceptions=*/false);
  if (!list.is_array() || !std::ranges::all_of(list, &nlohmann::json::is_string)) {
    return BadOption(given.name, given.value, R"(is not a list of strings such as ["NA", "-"].)");
  }
  options->null_values = list.get<std::vector<std::string>>();
  return Status::OK();
}

// For options that only steer inference or size the buffers of Spark's parser.
Status NoEffect(Given /*given*/, ReadOptions* /*options*/) { return Status::OK(); }

Status Unsupported(Given given, ReadOptions* /*options*/) {
  return UsageError("UNSUPPORTED_OPTION",
                    fmt::format("The option {} is not supported.", given.name));
}

Status NotInGate(Given given, ReadOptions* /*options*/) {
  return UsageError("UNSUPPORTED_OPTION",
                    fmt::format("The option {} has no use here: bad records go to the quarantine, "
                                "and unknown columns to _rescued_data.",
                                given.name));
}

struct Option {
  std::string_view name;
  Status (*set)(Given, ReadOptions*);
};

constexpr auto kOptions = std::to_array<Option>({
    {"mode", SetMode},
    {"maxRecordBytes", SetMaxRecordBytes},
    {"encoding", SetText<&ReadOptions::encoding>},
    {"charset", SetText<&ReadOptions::encoding>},
    {"ignoreCorruptFiles", SetFlag<&ReadOptions::ignore_corrupt_files>},
    {"recursiveFileLookup", SetFlag<&ReadOptions::recursive_file_lookup>},
    {"pathGlobFilter", SetText<&ReadOptions::path_glob_filter>},
    {"basePath", SetText<&ReadOptions::base_path>},
    {"mergeSchema", NoEffect},
    {"lineSep", SetToken<&ReadOptions::line_separator>},
    {"multiLine", SetFlag<&ReadOptions::multi_line>},
    {"skipRows", SetSkipRows},
    {"sep", SetToken<&ReadOptions::separator>},
    {"delimiter", SetToken<&ReadOptions::separator>},
    {"quote", SetCharacter<&ReadOptions::quote>},
    {"escape", SetCharacter<&ReadOptions::escape>},
    {"comment", SetCharacter<&ReadOptions::comment>},
    {"unescapedQuoteHandling", SetStrayQuote},
    {"header", SetFlag<&ReadOptions::header>},
    {"enforceSchema", SetFlag<&ReadOptions::enforce_schema>},
    {"ignoreLeadingWhiteSpace", SetFlag<&ReadOptions::trim_leading>},
    {"ignoreTrailingWhiteSpace", SetFlag<&ReadOptions::trim_trailing>},
    {"emptyValue", SetText<&ReadOptions::empty_value>},
    {"allowComments", SetLeniency<&JsonLeniency::comments>},
    {"allowUnquotedFieldNames", SetLeniency<&JsonLeniency::unquoted_field_names>},
    {"allowSingleQuotes", SetLeniency<&JsonLeniency::single_quotes>},
    {"allowNumericLeadingZeros", SetLeniency<&JsonLeniency::numeric_leading_zeros>},
    {"allowBackslashEscapingAnyCharacter",
     SetLeniency<&JsonLeniency::backslash_escaping_any_character>},
    {"allowUnquotedControlChars", SetLeniency<&JsonLeniency::unquoted_control_chars>},
    {"allowNonNumericNumbers", SetLeniency<&JsonLeniency::non_numeric_numbers>},
    {"nullValue", SetText<&ReadOptions::null_value>},
    {"nullValues", SetNullValues},
    {"nanValue", SetNumberWord<&NumberFormat::nan>},
    {"positiveInf", SetNumberWord<&NumberFormat::positive_infinity>},
    {"negativeInf", SetNumberWord<&NumberFormat::negative_infinity>},
    {"locale", SetLocale},
    {"dateFormat", SetText<&ReadOptions::date_format>},
    {"timestampFormat", SetText<&ReadOptions::timestamp_format>},
    {"timestampNTZFormat", SetText<&ReadOptions::timestamp_ntz_format>},
    {"timeZone", SetTimeZone},
    {"inferSchema", NoEffect},
    {"samplingRatio", NoEffect},
    {"preferDate", NoEffect},
    {"primitivesAsString", NoEffect},
    {"prefersDecimal", NoEffect},
    {"dropFieldIfAllNull", NoEffect},
    {"inferTimestamp", NoEffect},
    {"maxColumns", NoEffect},
    {"maxCharsPerColumn", NoEffect},
    {"inputBufferSize", NoEffect},
    {"charToEscapeQuoteEscaping", Unsupported},
    {"enableDateTimeParsingFallback", Unsupported},
    {"ignoreMissingFiles", Unsupported},
    {"modifiedAfter", Unsupported},
    {"modifiedBefore", Unsupported},
    {"badRecordsPath", NotInGate},
    {"columnNameOfCorruptRecord", NotInGate},
    {"rescuedDataColumn", NotInGate},
});

Status UnknownOption(std::string_view name, std::span<const std::string_view> other_names) {
  std::vector<std::string_view> names(other_names.begin(), other_names.end());
  for (const Option& option : kOptions) names.push_back(option.name);
  return UsageError("UNKNOWN_OPTION", fmt::format("There is no reader option {}.{}", Quoted(name),
                                                  DidYouMean(name, names)));
}

}  // namespace

std::vector<std::string> ReadOptions::NullWordList() const {
  std::vector<std::string> words = null_values;
  if (null_value) words.push_back(*null_value);
  return words;
}

const std::optional<std::string>& ReadOptions::PatternFor(const arrow::DataType& type) const {
  if (type.id() == arrow::Type::DATE32) return date_format;
  const bool zoned = !static_cast<const arrow::TimestampType&>(type).timezone().empty();
  return zoned ? timestamp_format : timestamp_ntz_format;
}

DatetimePattern ReadOptions::Compile(const std::string& pattern) const {
  return (locale ? DatetimePattern::Compile(pattern, *locale) : DatetimePattern::Compile(pattern))
      .ValueOrDie();
}

Result<ReadOptions> ParseReadOptions(const OptionList& options,
                                     std::span<const std::string_view> other_names) {
  ReadOptions parsed;
  for (const auto& given : options) {
    const auto* option = std::ranges::find_if(
        kOptions, [&](const Option& o) { return AsciiEqualsIgnoreCase(o.name, given.first); });
    if (option == kOptions.end()) return UnknownOption(given.first, other_names);
    ARROW_RETURN_NOT_OK(option->set({option->name, given.second}, &parsed));
  }
  for (const auto& pattern :
       {parsed.date_format, parsed.timestamp_format, parsed.timestamp_ntz_format}) {
    if (!pattern) continue;
    ARROW_RETURN_NOT_OK(
        DatetimePattern::Compile(*pattern, parsed.locale.value_or(EnglishLocale())));
  }
  return parsed;
}

}  // namespace ingate
