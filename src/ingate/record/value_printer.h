#pragma once

#include <optional>

#include "ingate/base/error.h"
#include "ingate/record/print_options.h"
#include "ingate/record/texts.h"
#include "ingate/value/datetime_printer.h"

namespace ingate {

/// Spells values that are not nested as CSV and JSON do, before any quoting. Safe to share.
class ValuePrinter {
 public:
  static Result<ValuePrinter> Make(const PrintOptions& options);

  /// Replaces `out` by a text for each value. That of a null is arbitrary.
  void Print(const Elements& values, Texts* out) const;

 private:
  struct Timestamps {
    DatetimePrinter usual;
    /// For the values of which `usual` would drop a part.
    std::optional<DatetimePrinter> exact;
    TimeZone zone;

    void Print(const Elements& values, Texts* out) const;
  };

  ValuePrinter(DatetimePrinter dates, Timestamps instants, Timestamps wall_times);

  DatetimePrinter dates_;
  Timestamps instants_;
  Timestamps wall_times_;
};

}  // namespace ingate
