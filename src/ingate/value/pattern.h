// Spark's datetime patterns, such as "dd.MM.yyyy HH:mm".
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "ingate/base/error.h"
#include "ingate/value/locale.h"

namespace ingate {

/// A date and a time of day, as a value spells them.
struct WrittenTime {
  int32_t days = 0;
  int32_t seconds = 0;
  uint32_t micros = 0;
  bool has_offset = false;  ///< Whether the value names a zone or an offset.
  int32_t offset = 0;
};

struct PatternProgram;

/// Compiled once. Cheap to copy and safe to share.
class DatetimePattern {
 public:
  static Result<DatetimePattern> Compile(std::string_view pattern,
                                         const Locale& locale = EnglishLocale());

  /// Returns false unless the pattern matches the whole text and that date and time exist. What
  /// the text leaves out is taken from 1970-01-01 00:00:00.
  bool Match(std::string_view padded_text, WrittenTime* out) const;

 private:
  explicit DatetimePattern(std::shared_ptr<const PatternProgram> program)
      : program_(std::move(program)) {}

  std::shared_ptr<const PatternProgram> program_;
};

}  // namespace ingate
