#include "ingate/hive/partition_schema.h"

#include <algorithm>
#include <set>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/partition_path.h"
#include "ingate/record/value_parser.h"

namespace ingate::hive {
namespace {

enum class Kind : uint8_t { kInt, kBigint, kDecimal, kDouble, kDate, kTimestamp, kString };

struct Values {
  void Add(const std::string& text) { kinds.insert(KindOf(text)); }

  Kind KindOf(const std::string& text) {
    const auto fits = [&](const ValueParser& parser) { return FitOf(parser, text) == Fit::kFits; };
    if (fits(IntegerParser<int32_t>())) return Kind::kInt;
    if (fits(IntegerParser<int64_t>())) return Kind::kBigint;
    if (text.find('.') == std::string::npos) {
      for (int precision = 1; precision <= DecimalParser::kMaxPrecision; ++precision) {
        if (!fits(DecimalParser(precision, 0))) continue;
        digits = std::max(digits, precision);
        return Kind::kDecimal;
      }
    }
    if (fits(FloatParser<double>())) return Kind::kDouble;
    constexpr size_t kDateSize = 10;
    constexpr size_t kSecondsSize = 19;
    if (text.size() == kDateSize && fits(DateParser())) return Kind::kDate;
    const bool is_time = text.size() >= kSecondsSize && text[kDateSize] == ' ' &&
                         fits(TimestampParser(std::nullopt, std::nullopt));
    return is_time ? Kind::kTimestamp : Kind::kString;
  }

  std::shared_ptr<arrow::DataType> Type() const {
    if (kinds.empty()) return arrow::utf8();
    const bool has_times = *kinds.begin() >= Kind::kDate;
    switch (*kinds.rbegin()) {
      case Kind::kInt:
        return arrow::int32();
      case Kind::kBigint:
        return arrow::int64();
      case Kind::kDecimal: {
        // The precisions that Spark gives BIGINT and INT.
        const int least = kinds.contains(Kind::kBigint) ? 20 : 10;
        return arrow::decimal128(kinds.size() > 1 ? std::max(digits, least) : digits, 0);
      }
      case Kind::kDouble:
        // A DOUBLE would lose the digits of a longer whole number.
        return kinds.contains(Kind::kBigint) || kinds.contains(Kind::kDecimal) ? arrow::utf8()
                                                                               : arrow::float64();
      case Kind::kDate:
        return has_times ? arrow::date32() : arrow::utf8();
      case Kind::kTimestamp:
        return has_times ? arrow::timestamp(arrow::TimeUnit::MICRO, "UTC") : arrow::utf8();
      case Kind::kString:
        break;
    }
    return arrow::utf8();
  }

  std::set<Kind> kinds;
  int digits = 0;
};

}  // namespace

Result<std::shared_ptr<arrow::Schema>> InferPartitionSchema(std::span<const SourceFile> files) {
  const std::vector<PartitionKey> first = PartitionKeysOf(files.empty() ? "" : files[0].folders);
  std::vector<Values> columns(first.size());
  for (const SourceFile& file : files) {
    const std::vector<PartitionKey> keys = PartitionKeysOf(file.folders);
    const auto name = [](const PartitionKey& key) { return FoldCase(key.name); };
    if (!std::ranges::equal(keys, first, {}, name, name)) {
      return Refusal(
          "CONFLICTING_PARTITION_COLUMN_NAMES",
          fmt::format("{} and {} lie under different partition columns. Read them apart.",
                      Printable(files[0].path), Printable(file.path)));
    }
    for (size_t i = 0; i < keys.size(); ++i) {
      if (const auto& value = keys[i].value) columns[i].Add(*value);
    }
  }
  arrow::FieldVector fields;
  for (size_t i = 0; i < first.size(); ++i) {
    fields.push_back(arrow::field(first[i].name, columns[i].Type()));
  }
  return arrow::schema(std::move(fields));
}

}  // namespace ingate::hive
