// Spark's datetime patterns, such as "dd.MM.yyyy HH:mm".
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "ingate/base/error.h"
#include "ingate/value/locale.h"

namespace ingate {

/// Longer text is no date or time.
inline constexpr size_t kMaxDatetimeSize = 1024;

/// A date and a time of day, as a value spells them.
struct WrittenTime {
  int32_t days = 0;
  int32_t seconds = 0;
  uint32_t micros = 0;
  bool has_offset = false;  ///< Whether the value names a zone or an offset.
  int32_t offset = 0;
};

struct PatternProgram;

/// Compiled once. Cheap to copy and safe to share. A pattern must match the whole text; what it
/// leaves out is taken from 1970-01-01 00:00:00.
class DatetimePattern {
 public:
  static Result<DatetimePattern> Compile(std::string_view pattern,
                                         const Locale& locale = EnglishLocale());

  const PatternProgram& program() const { return *program_; }

 private:
  explicit DatetimePattern(std::shared_ptr<const PatternProgram> program)
      : program_(std::move(program)) {}

  std::shared_ptr<const PatternProgram> program_;
};

}  // namespace ingate
