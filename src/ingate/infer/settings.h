#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "ingate/base/error.h"
#include "ingate/base/options.h"
#include "ingate/record/read_options.h"

namespace ingate::infer {

/// The options of one inference, checked and typed.
struct Settings {
  ReadOptions read;
  /// As the user gave them, less those that only steer inference.
  OptionList read_options;

  /// Spark's widening rather than the majority.
  bool spark = false;
  bool infer_schema = true;
  double sampling_ratio = 1;
  bool prefer_date = true;
  bool primitives_as_string = false;
  bool prefers_decimal = false;
  bool drop_field_if_all_null = false;
  bool infer_timestamp = true;
  /// Whether a time that names a zone counts as text.
  bool zoneless = false;
  std::string corrupt_column = "_corrupt_record";

  /// Past this many, the keys of a nested object count as data.
  size_t most_keys() const;
};

Result<Settings> ParseSettings(const OptionList& options, bool spark);

}  // namespace ingate::infer
