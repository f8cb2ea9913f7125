#include "ingate/gate/total_row.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <string_view>
#include <type_traits>

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

constexpr size_t kLongestLabel = 64;
constexpr auto kTotalWords = std::to_array<std::string_view>(
    {"total",  "totals", "subtotal", "sum",    "totale", "totales", "totaal",      "totalt",
     "totaux", "summe",  "gesamt",   "somme",  "suma",   "summa",   "gesamtsumme", "gesamtergebnis",
     "soma",   "razem",  "celkem",   "toplam", "итого",  "всего",   "итог",        "разом",
     "합계",   "총계",   "총합계",   "合計",   "総計",   "合计",    "总计",        "總計"});

bool IsTotalLabel(std::string_view text) {
  if (text.size() > kLongestLabel) return false;
  const std::string folded = FoldCase(text);
  for (size_t begin = 0; begin < folded.size();) {
    const size_t end = std::min(folded.find_first_of(" :*=()\"", begin), folded.size());
    const std::string_view word = std::string_view(folded).substr(begin, end - begin);
    if (std::ranges::find(kTotalWords, word) != kTotalWords.end()) return true;
    begin = end + 1;
  }
  return false;
}

template <typename T>
double SumValues(const ColumnBuilder& column, size_t begin, size_t end) {
  const std::span<const T> values = column.values<T>().subspan(begin, end - begin);
  if constexpr (std::is_floating_point_v<T>) {
    return std::reduce(values.begin(), values.end(), 0.0, std::plus<double>());
  } else if constexpr (sizeof(T) <= sizeof(int32_t)) {
    return static_cast<double>(std::accumulate(values.begin(), values.end(), int64_t{0}));
  } else {
    // Unsigned, so that an overflow of 38-digit numbers only misses a total.
    unsigned __int128 sum = 0;
    for (const T value : values) sum += value;
    return static_cast<double>(static_cast<__int128>(sum));
  }
}

// Decimals stay unscaled. Null rows hold zero.
double SumRows(const ColumnBuilder& column, size_t begin, size_t end) {
  if (column.size() == 0) return 0;
  switch (column.type()->id()) {
    case arrow::Type::INT8:
      return SumValues<int8_t>(column, begin, end);
    case arrow::Type::INT16:
      return SumValues<int16_t>(column, begin, end);
    case arrow::Type::INT32:
      return SumValues<int32_t>(column, begin, end);
    case arrow::Type::INT64:
      return SumValues<int64_t>(column, begin, end);
    case arrow::Type::FLOAT:
      return SumValues<float>(column, begin, end);
    case arrow::Type::DOUBLE:
      return SumValues<double>(column, begin, end);
    default:
      return SumValues<__int128>(column, begin, end);
  }
}

}  // namespace

void ColumnSums::Add(const ColumnSums& other) {
  all_rows.resize(other.all_rows.size());
  bad_rows.resize(other.bad_rows.size());
  std::ranges::transform(all_rows, other.all_rows, all_rows.begin(), std::plus());
  std::ranges::transform(bad_rows, other.bad_rows, bad_rows.begin(), std::plus());
}

TotalRows::TotalRows(const arrow::Schema& schema) {
  for (int32_t column = 0; column < schema.num_fields(); ++column) {
    const arrow::Type::type id = schema.field(column)->type()->id();
    if (id == arrow::Type::STRING) text_columns_.push_back(column);
    if (arrow::is_numeric(id) || arrow::is_decimal(id)) number_columns_.push_back(column);
  }
}

ColumnSums TotalRows::Sum(const ParsedBlock& block) const {
  ColumnSums sums;
  for (const int32_t column : number_columns_) {
    const ColumnBuilder& values = block.columns[column];
    sums.all_rows.push_back(SumRows(values, 0, block.rows.size()));
    double& bad = sums.bad_rows.emplace_back();
    ForEachBadRecord(block.faults, [&](std::span<const Fault> faults) {
      if (faults[0].row != Fault::kNoRow) bad += SumRows(values, faults[0].row, faults[0].row + 1);
    });
  }
  return sums;
}

std::optional<int32_t> TotalRows::FindLabel(const ParsedBlock& block, size_t row) const {
  const auto label = std::ranges::find_if(text_columns_, [&](int32_t column) {
    return block.columns[column].size() > 0 && IsTotalLabel(block.columns[column].TextAt(row));
  });
  if (label != text_columns_.end()) return *label;
  const bool rescued = block.rescued.size() > 0 && IsTotalLabel(block.rescued.TextAt(row));
  return rescued ? std::optional(Fault::kNoColumn) : std::nullopt;
}

std::vector<double> TotalRows::NumbersOf(const ParsedBlock& block, size_t row) const {
  std::vector<double> numbers;
  numbers.reserve(number_columns_.size());
  for (const int32_t column : number_columns_) {
    numbers.push_back(SumRows(block.columns[column], row, row + 1));
  }
  return numbers;
}

bool TotalRows::HoldsSum(const std::vector<double>& numbers, const ColumnSums& sums) {
  // Wide enough for the rounding of FLOAT.
  constexpr double kTolerance = 1e-6;
  for (size_t i = 0; i < numbers.size(); ++i) {
    const double others = sums.all_rows[i] - numbers[i];
    for (const double sum : {others, others - sums.bad_rows[i]}) {
      if (std::abs(sum - numbers[i]) < kTolerance * std::abs(numbers[i])) return true;
    }
  }
  return false;
}

}  // namespace ingate
