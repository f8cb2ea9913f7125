#include "ingate/survey/table_shape.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>

#include "ingate/value/digits.h"

namespace ingate {
namespace {

using Fields = std::vector<std::string>;

// A number, a date or a time. Years often head columns.
bool LooksLikeValue(std::string_view field) {
  const bool is_year = field.size() == 4 && (field.starts_with("19") || field.starts_with("20")) &&
                       std::ranges::all_of(field, IsDigit);
  return !is_year && !field.starts_with('T') && !field.starts_with('Z') &&
         std::ranges::any_of(field, IsDigit) &&
         field.find_first_not_of("0123456789+-.,:/ TZ") == std::string_view::npos;
}

bool IsFilled(const std::string& field) { return !field.empty(); }

size_t CountFilled(const Fields& fields) { return std::ranges::count_if(fields, IsFilled); }

// Up to the last one that is filled.
size_t CountUsed(const Fields& fields) {
  size_t used = fields.size();
  while (used > 0 && !IsFilled(fields[used - 1])) --used;
  return used;
}

}  // namespace

bool TableShape::IsBetterThan(const TableShape& other) const {
  const auto rank = [](const TableShape& shape) {
    return std::tuple(shape.width > 1, shape.lines, shape.has_header, shape.width);
  };
  return width > 1 && rank(*this) > rank(other);
}

TableShape FindTableShape(std::span<const Fields> lines, std::optional<bool> header) {
  std::map<size_t, size_t> counts;
  for (const Fields& fields : lines) ++counts[fields.size()];
  TableShape shape;
  for (const auto& [width, count] : counts) {
    if (width > 0 && count >= shape.lines) shape = {width, count};
  }
  if (shape.width == 0 || header == false) return shape;

  size_t used = 0;
  for (const Fields& fields : lines) {
    if (fields.size() == shape.width) used = std::max(used, CountUsed(fields));
  }
  const auto is_full = [&](const Fields& fields) {
    return fields.size() >= used && CountUsed(fields) <= shape.width &&
           2 * CountFilled(fields) > used;
  };
  auto first = std::ranges::find_if(lines, is_full);
  if (first == lines.end()) first = std::ranges::find(lines, shape.width, &Fields::size);
  shape.first = first - lines.begin();
  shape.has_header = std::ranges::none_of(*first, LooksLikeValue);
  if (shape.has_header) return shape;

  // Above a record, a line of several names is a header even if it fits the records badly.
  for (size_t line = shape.first; line-- > 0;) {
    const Fields& fields = lines[line];
    if (fields.size() < 2 || std::ranges::any_of(fields, LooksLikeValue)) continue;
    return {shape.width, shape.lines, line, true};
  }
  // Without a header, a short first line may be a record, and must not vanish as a title.
  shape.has_header = header.value_or(false);
  if (!shape.has_header) shape.first = 0;
  return shape;
}

}  // namespace ingate
