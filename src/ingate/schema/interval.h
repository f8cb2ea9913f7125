// Spark's two kinds of interval: years and months as Arrow's month interval, and days to seconds
// as its duration[us].
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/type_fwd.h>

namespace ingate {

enum class IntervalField : uint8_t { kYear, kMonth, kDay, kHour, kMinute, kSecond };

/// As in INTERVAL DAY TO SECOND.
struct IntervalFields {
  IntervalField first;
  IntervalField last;
  bool operator==(const IntervalFields&) const = default;
};

/// The type remembers its fields, though Arrow takes it for equal to any other of its kind.
std::shared_ptr<arrow::DataType> Interval(IntervalFields fields);

/// A type that came from Arrow has all the fields of its kind.
IntervalFields FieldsOf(const arrow::DataType& interval);

/// "DAY", "DAY TO SECOND".
std::string NameOf(IntervalFields fields);

/// By its name, in the singular or the plural and in any letter case.
std::optional<IntervalField> FindIntervalField(std::string_view name);

/// By the names on either side of TO.
std::optional<IntervalFields> FindIntervalFields(std::string_view first, std::string_view last);

/// In months or in microseconds.
int64_t UnitOf(IntervalField field);

/// As in '1-6' and '1 12:30:00'.
char SeparatorBefore(IntervalField field);

constexpr IntervalField Next(IntervalField field) {
  return static_cast<IntervalField>(static_cast<int>(field) + 1);
}

}  // namespace ingate
