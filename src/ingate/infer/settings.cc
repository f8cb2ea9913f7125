#include "ingate/infer/settings.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "ingate/base/text.h"
#include "ingate/csv/dialect.h"
#include "ingate/io/input.h"
#include "ingate/schema/schema.h"
#include "ingate/value/numbers.h"

namespace ingate::infer {
namespace {

constexpr auto kFlags = std::to_array<std::pair<std::string_view, bool Settings::*>>({
    {"inferSchema", &Settings::infer_schema},
    {"preferDate", &Settings::prefer_date},
    {"primitivesAsString", &Settings::primitives_as_string},
    {"prefersDecimal", &Settings::prefers_decimal},
    {"dropFieldIfAllNull", &Settings::drop_field_if_all_null},
    {"inferTimestamp", &Settings::infer_timestamp},
});

Status Set(const std::string& name, const std::string& value, Settings* settings) {
  for (const auto& [flag, member] : kFlags) {
    if (AsciiEqualsIgnoreCase(name, flag))
      return ParseFlag(flag, value).Value(&(settings->*member));
  }
  if (AsciiEqualsIgnoreCase(name, "samplingRatio")) {
    double& ratio = settings->sampling_ratio;
    const bool is_number = FloatParser<double>().Parse(value, &ratio) == Fit::kFits;
    if (is_number && ratio > 0 && ratio <= 1) return Status::OK();
    return BadOption("samplingRatio", value, "is not a number above 0 and up to 1.");
  }
  if (settings->spark && AsciiEqualsIgnoreCase(name, "columnNameOfCorruptRecord")) {
    settings->corrupt_column = value;
  } else {
    settings->read_options.emplace_back(name, value);
  }
  return Status::OK();
}

}  // namespace

size_t Settings::most_keys() const {
  constexpr size_t kMostFieldsProposed = 1000;
  return spark ? kMaxColumns : kMostFieldsProposed;
}

Result<Settings> ParseSettings(const OptionList& options, bool spark) {
  Settings settings{.spark = spark, .infer_timestamp = !spark};
  for (const auto& [name, value] : options) ARROW_RETURN_NOT_OK(Set(name, value, &settings));
  ARROW_ASSIGN_OR_RAISE(settings.read, ParseReadOptions(settings.read_options));
  if (!settings.read.encoding.empty()) ARROW_RETURN_NOT_OK(CheckEncoding(settings.read.encoding));
  ARROW_RETURN_NOT_OK(csv::MakeDialect(settings.read));
  return settings;
}

}  // namespace ingate::infer
