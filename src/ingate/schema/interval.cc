#include "ingate/schema/interval.h"

#include <array>

#include <arrow/type.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

struct FieldFacts {
  std::string_view name;
  int64_t unit;
  char separator;
};

constexpr auto kFields = std::to_array<FieldFacts>({
    {"YEAR", 12, ' '},
    {"MONTH", 1, '-'},
    {"DAY", 86'400'000'000, ' '},
    {"HOUR", 3'600'000'000, ' '},
    {"MINUTE", 60'000'000, ':'},
    {"SECOND", 1'000'000, ':'},
});

const FieldFacts& FactsOf(IntervalField field) { return kFields[static_cast<size_t>(field)]; }

template <typename Base>
class WithFields : public Base, public IntervalFields {
 public:
  template <typename... Args>
  explicit WithFields(IntervalFields fields, Args... args)
      : Base(args...), IntervalFields(fields) {}
  std::string ToString(bool) const override { return "INTERVAL " + NameOf({first, last}); }
};

using MonthsType = WithFields<arrow::MonthIntervalType>;
using MicrosType = WithFields<arrow::DurationType>;

}  // namespace

std::shared_ptr<arrow::DataType> Interval(IntervalFields fields) {
  if (fields.first < IntervalField::kDay) return std::make_shared<MonthsType>(fields);
  return std::make_shared<MicrosType>(fields, arrow::TimeUnit::MICRO);
}

IntervalFields FieldsOf(const arrow::DataType& interval) {
  if (const auto* fields = dynamic_cast<const IntervalFields*>(&interval)) return *fields;
  if (interval.id() == arrow::Type::DURATION) return {IntervalField::kDay, IntervalField::kSecond};
  return {IntervalField::kYear, IntervalField::kMonth};
}

std::string NameOf(IntervalFields fields) {
  std::string name(FactsOf(fields.first).name);
  if (fields.last != fields.first) name.append(" TO ").append(FactsOf(fields.last).name);
  return name;
}

std::optional<IntervalField> FindIntervalField(std::string_view name) {
  if (name.ends_with('s') || name.ends_with('S')) name.remove_suffix(1);
  for (size_t i = 0; i < kFields.size(); ++i) {
    if (AsciiEqualsIgnoreCase(name, kFields[i].name)) return static_cast<IntervalField>(i);
  }
  return std::nullopt;
}

std::optional<IntervalFields> FindIntervalFields(std::string_view first, std::string_view last) {
  const std::optional<IntervalField> from = FindIntervalField(first);
  const std::optional<IntervalField> to = FindIntervalField(last);
  if (!from || !to || *from >= *to) return std::nullopt;
  if (*from < IntervalField::kDay && *to >= IntervalField::kDay) return std::nullopt;
  return IntervalFields{*from, *to};
}

int64_t UnitOf(IntervalField field) { return FactsOf(field).unit; }

char SeparatorBefore(IntervalField field) { return FactsOf(field).separator; }

}  // namespace ingate
