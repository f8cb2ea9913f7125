#include "ingate/frame/exact_sums.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include <arrow/compute/cast.h>
#include <arrow/datum.h>
#include <arrow/util/decimal.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/rows.h"
#include "ingate/schema/schema.h"
#include "ingate/value/digits.h"

namespace ingate::frame {
namespace {

using arrow::Decimal256;
using Results = std::span<const ArrayPtr>;

// Spark allows a sum so many more digits than its terms have.
constexpr int kSumDigits = 10;
constexpr int kMeanDigits = 4;

Measure WideSum(const expr::Bound& input) {
  const auto [precision, scale] = expr::DecimalSizeOf(*input.type);
  const TypePtr wide = precision + kSumDigits > arrow::Decimal128Type::kMaxPrecision
                           ? arrow::decimal256(arrow::Decimal256Type::kMaxPrecision, scale)
                           : arrow::decimal128(precision, scale);
  return {{"hash_sum"}, input, [wide](const ArrayPtr& values) -> Result<ArrayPtr> {
            ARROW_ASSIGN_OR_RAISE(const arrow::Datum cast, arrow::compute::Cast(values, wide));
            return cast.array();
          }};
}

Decimal256 ValueOf(expr::Cell cell) {
  const int width = cell.data->type->byte_width();
  const auto* bytes = cell.data->GetValues<uint8_t>(1, (cell.data->offset + cell.index) * width);
  return width == sizeof(Decimal256) ? Decimal256(bytes) : Decimal256(arrow::Decimal128(bytes));
}

// Gives a wide value as a BIGINT or a DECIMAL.
struct Narrowing {
  TypePtr type;
  bool fail;
  std::string sql;

  template <typename T>
  Result<std::optional<T>> To(const Decimal256& value) const {
    T narrow = 0;
    std::memcpy(&narrow, value.native_endian_bytes(), sizeof narrow);
    const bool fits = expr::IsDecimal(*type)
                          ? value.FitsInPrecision(expr::DecimalSizeOf(*type).precision)
                          : value == Decimal256(static_cast<int64_t>(narrow));
    if (fits) return narrow;
    if (!fail) return std::nullopt;
    return Refusal("ARITHMETIC_OVERFLOW",
                   fmt::format("{} does not fit in a {}. try_sum and try_avg give NULL instead.",
                               Printable(sql), ToDdl(*type)));
  }
};

template <typename Row>
Result<ArrayPtr> MapGroups(Results results, const TypePtr& type, const Row& function) {
  std::vector<Column> columns;
  for (const ArrayPtr& result : results) columns.push_back({result});
  return expr::MapRows({results[0]->length, columns, type, {}}, function);
}

template <typename T>
Aggregation ExactSum(const expr::Bound& input, const Narrowing& narrowing) {
  return {narrowing.type, true, {WideSum(input)}, [narrowing](Results results) {
            return MapGroups(results, narrowing.type,
                             [&](expr::Cell sum) { return narrowing.To<T>(ValueOf(sum)); });
          }};
}

Aggregation PlainSum(const char* function, const expr::Bound& input, TypePtr type) {
  return {std::move(type), true, {{{function}, input}}, [](Results results) -> Result<ArrayPtr> {
            return results[0];
          }};
}

}  // namespace

Result<Aggregation> Sum(expr::Call& call, OnOverflow on_overflow) {
  ARROW_RETURN_NOT_OK(call.Expect({expr::kNumeric}));
  const expr::Bound& input = call.args[0];
  const bool fail = on_overflow == OnOverflow::kFail;
  if (expr::IsFloating(*input.type)) return PlainSum("hash_sum", input, arrow::float64());
  if (expr::IsDecimal(*input.type)) {
    const auto [precision, scale] = expr::DecimalSizeOf(*input.type);
    return ExactSum<Int128>(
        input, {expr::BoundedDecimal(precision + kSumDigits, scale), fail, ToSql(call.expr())});
  }
  if (input.type->id() != arrow::Type::INT64 || on_overflow == OnOverflow::kWrap) {
    return PlainSum("hash_sum", input, arrow::int64());
  }
  return ExactSum<int64_t>(input, {arrow::int64(), fail, ToSql(call.expr())});
}

Result<Aggregation> Mean(expr::Call& call, bool fail_on_overflow) {
  ARROW_RETURN_NOT_OK(call.Expect({expr::kNumeric}));
  if (!expr::IsDecimal(*call.type(0))) ARROW_RETURN_NOT_OK(call.Cast(0, arrow::float64()));
  const expr::Bound& input = call.args[0];
  if (!expr::IsDecimal(*input.type)) return PlainSum("hash_mean", input, arrow::float64());
  const auto [precision, scale] = expr::DecimalSizeOf(*input.type);
  const Narrowing narrowing{expr::BoundedDecimal(precision + kMeanDigits, scale + kMeanDigits),
                            fail_on_overflow, ToSql(call.expr())};
  const int added = expr::DecimalSizeOf(*narrowing.type).scale - scale;
  const auto divide = [narrowing, added](expr::Cell sum, int64_t count) {
    // One digit more, to round half up by.
    const Decimal256 mean = ValueOf(sum).IncreaseScaleBy(added + 1) / Decimal256(count);
    return narrowing.To<Int128>(mean.ReduceScaleBy(1, true));
  };
  return Aggregation{narrowing.type,
                     true,
                     {WideSum(input), {{"hash_count"}, input}},
                     [type = narrowing.type, divide](Results results) {
                       return MapGroups(results, type, divide);
                     }};
}

}  // namespace ingate::frame
