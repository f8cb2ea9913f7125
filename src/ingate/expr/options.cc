#include "ingate/expr/options.h"

#include <fmt/core.h>

#include "ingate/record/texts.h"
#include "ingate/value/format.h"

namespace ingate::expr {

Result<OptionList> TakeOptions(Call& call, size_t index) {
  OptionList options;
  if (call.size() <= index) return options;
  const ArrayPtr map = call.args[index].constant;
  const auto refuse = [&](std::string_view condition) {
    return UsageError(condition, fmt::format("The options of {} must be a constant map of strings, "
                                             "such as map('timeZone', 'UTC').",
                                             call.name()));
  };
  if (!map || map->type->id() != arrow::Type::MAP || map->IsNull(0)) {
    return refuse("INVALID_OPTIONS.NON_MAP_FUNCTION");
  }
  const Elements entries = Elements{map.get(), 0, 1}.Items();
  const Elements names = entries.Field(0);
  const Elements values = entries.Field(1);
  for (int64_t i = 0; i < entries.count; ++i) {
    if (!IsString(names.type()) || !IsString(values.type()) || values.IsNull(i)) {
      return refuse("INVALID_OPTIONS.NON_STRING_TYPE");
    }
    options.emplace_back(FormatValue(*names.data, names.start + i),
                         FormatValue(*values.data, values.start + i));
  }
  call.args.pop_back();
  return options;
}

}  // namespace ingate::expr
