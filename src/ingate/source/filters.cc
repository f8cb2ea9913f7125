#include "ingate/source/filters.h"

#include <algorithm>
#include <array>
#include <compare>
#include <span>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/scalar.h>
#include <fmt/format.h>

#include "ingate/base/text.h"
#include "ingate/expr/rows.h"
#include "ingate/value/format.h"

namespace ingate::source {
namespace {

using expr::Bound;
using Order = std::partial_ordering;

struct Comparison {
  std::string_view function;
  /// With its operands swapped.
  std::string_view mirrored;
  std::string_view spark_name;
};

constexpr auto kComparisons = std::to_array<Comparison>({{"=", "=", "EqualTo"},
                                                         {"<", ">", "LessThan"},
                                                         {"<=", ">=", "LessThanOrEqual"},
                                                         {">", "<", "GreaterThan"},
                                                         {">=", "<=", "GreaterThanOrEqual"},
                                                         {"!=", "!=", "EqualTo"}});

// A comparison with a constant, which is put on the right.
struct Compared {
  const Bound& operand;
  const Comparison& comparison;
  const Bound& constant;
};

std::optional<Compared> AsComparison(const Bound& condition) {
  const auto* found = std::ranges::find(kComparisons, condition.function, &Comparison::function);
  if (found == kComparisons.end() || condition.args.size() != 2) return std::nullopt;
  const Bound& left = condition.args[0];
  const Bound& right = condition.args[1];
  if (right.constant) return Compared{left, *found, right};
  if (!left.constant) return std::nullopt;
  return Compared{right, *std::ranges::find(kComparisons, found->mirrored, &Comparison::function),
                  left};
}

bool IsInList(const Bound& condition) {
  return condition.function == "in" && condition.args.size() > 1 &&
         std::ranges::all_of(std::span(condition.args).subspan(1),
                             [](const Bound& candidate) { return candidate.constant != nullptr; });
}

bool IsRandom(const Bound& bound) {
  return (bound.kernel && bound.kernel->traits().random) ||
         std::ranges::any_of(bound.args, IsRandom);
}

// Whether every value survives the cast, and keeps its order.
bool Widens(const arrow::DataType& from, const arrow::DataType& to) {
  if (!expr::IsNumeric(from) || !expr::IsNumeric(to)) return false;
  if (to.id() == arrow::Type::DOUBLE) return true;
  if (expr::IsFloating(from) || expr::IsFloating(to)) return false;
  if (expr::IsIntegral(to)) return expr::IsIntegral(from) && from.bit_width() <= to.bit_width();
  const expr::DecimalSize narrow = expr::DecimalSizeOf(from);
  const expr::DecimalSize wide = expr::DecimalSizeOf(to);
  return narrow.scale <= wide.scale &&
         narrow.precision - narrow.scale <= wide.precision - wide.scale;
}

// Of two constants. Unordered where nothing is known: for a null, a NaN or unlike types.
Order Compare(const Column& a, const Column& b) {
  if (!a.data || a.data->IsNull(0) || b.data->IsNull(0) || !a.data->type->Equals(b.data->type)) {
    return Order::unordered;
  }
  const auto as = [&]<typename T>(T /*zero*/) -> Order {
    return expr::Reader<T>(a)[0] <=> expr::Reader<T>(b)[0];
  };
  const arrow::DataType& type = *a.data->type;
  if (expr::IsIntegral(type) || expr::IsFloating(type)) return expr::VisitNumber(type, as);
  if (expr::IsDecimal(type)) return as(Int128());
  if (expr::IsString(type)) return as(std::string_view());
  if (type.id() == arrow::Type::DATE32) return as(int32_t{});
  if (type.id() == arrow::Type::TIMESTAMP) return as(int64_t{});
  return type.id() == arrow::Type::BOOL ? as(bool{}) : Order::unordered;
}

}  // namespace

Filters::Filters(const Dataset& dataset, const Request& request)
    : dataset_(dataset), request_(request) {
  for (const Bound& condition : request.filters) Add(condition);
}

void Filters::Add(const Bound& condition) {
  if (condition.function == "and") {
    for (const Bound& part : condition.args) Add(part);
    return;
  }
  std::vector<bool> read(dataset_.origins.size());
  MarkColumns(condition, &read);
  bool partitions_only = !IsRandom(condition) && std::ranges::count(read, true) > 0;
  for (size_t column = 0; column < read.size(); ++column) {
    partitions_only &= !read[column] || dataset_.origins[column].kind == Origin::Kind::kPartition;
  }
  (partitions_only ? on_partitions_ : on_data_).push_back(&condition);
}

std::vector<size_t> Filters::Files() const {
  const auto& values = dataset_.partition_values;
  std::vector<size_t> files;
  bool may_hold = true;
  for (size_t file = 0; file < values.size(); ++file) {
    if (file == 0 || values[file] != values[file - 1]) may_hold = MayHoldInPartition(file);
    if (may_hold) files.push_back(file);
  }
  return files;
}

bool Filters::MayHoldInPartition(size_t file) const {
  if (on_partitions_.empty()) return true;
  Batch row{.rows = 1};
  for (const Origin origin : dataset_.origins) {
    const bool is_partition = origin.kind == Origin::Kind::kPartition;
    row.columns.push_back(is_partition ? (*dataset_.partition_values[file])[origin.index]
                                       : Column());
  }
  // A failure is the caller's to meet, if a row gets that far.
  return std::ranges::all_of(on_partitions_, [&](const Bound* condition) {
    const Result<Column> holds = Evaluate(*condition, row, request_.moment);
    return !holds.ok() || expr::Reader<std::optional<bool>>(*holds)[0] == true;
  });
}

bool Filters::MayHoldIn(const Statistics& statistics) const {
  return std::ranges::all_of(on_data_, [&](const Bound* c) { return MayHold(*c, statistics); });
}

const Bound* Filters::DataColumnUnder(const Bound& operand) const {
  if (operand.function == "cast" && Widens(*operand.args[0].type, *operand.type)) {
    return DataColumnUnder(operand.args[0]);
  }
  const bool is_data =
      operand.column && dataset_.origins[*operand.column].kind == Origin::Kind::kData;
  return is_data ? &operand : nullptr;
}

bool Filters::MayHold(const Bound& condition, const Statistics& statistics) const {
  const std::string& function = condition.function;
  const auto may_hold = [&](const Bound& part) { return MayHold(part, statistics); };
  if (function == "and") return std::ranges::all_of(condition.args, may_hold);
  if (function == "or") return std::ranges::any_of(condition.args, may_hold);
  if (const auto compared = AsComparison(condition)) {
    return MayCompare(compared->operand, compared->comparison.function, compared->constant,
                      statistics);
  }
  if (IsInList(condition)) {
    return std::ranges::any_of(std::span(condition.args).subspan(1), [&](const Bound& candidate) {
      return MayCompare(condition.args[0], "=", candidate, statistics);
    });
  }
  if (function != "isnull" && function != "isnotnull") return true;
  const Bound* column = DataColumnUnder(condition.args[0]);
  if (column == nullptr) return true;
  const columnar::Bounds bounds = statistics(dataset_.origins[*column->column].index);
  return bounds.nulls != (function == "isnull" ? 0 : bounds.rows);
}

// A writer may have shortened the bounds, but only outwards.
bool Filters::MayCompare(const Bound& operand, std::string_view comparison, const Bound& constant,
                         const Statistics& statistics) const {
  const Bound* column = DataColumnUnder(operand);
  if (column == nullptr) return true;
  const columnar::Bounds bounds = statistics(dataset_.origins[*column->column].index);
  if (bounds.nulls == bounds.rows) return false;
  const auto against_constant = [&](const std::shared_ptr<arrow::Scalar>& bound) {
    if (!bound || !bound->type->Equals(column->type)) return Order::unordered;
    const auto stored = arrow::MakeArrayFromScalar(*bound, 1);
    if (!stored.ok()) return Order::unordered;
    Batch row{1, std::vector<Column>(dataset_.origins.size())};
    row.columns[*column->column] = {(*stored)->data(), true};
    return Compare(Evaluate(operand, row, request_.moment).ValueOr(Column()),
                   {constant.constant, true});
  };
  const Order least = against_constant(bounds.min);
  const Order most = against_constant(bounds.max);
  if (comparison == "=") return !(least > 0) && !(most < 0);
  if (comparison == "<") return !(least >= 0);
  if (comparison == "<=") return !(least > 0);
  // NaN is greater than any number, and the bounds leave it out.
  if (comparison == "!=" || expr::IsFloating(*column->type)) return true;
  return comparison == ">" ? !(most <= 0) : !(most < 0);
}

// Empty for a condition that Spark would not push down.
std::string Filters::InSparksWords(const Bound& condition) const {
  const std::string& function = condition.function;
  const auto value = [&](const Bound& constant) {
    return Printable(FormatValue(*constant.constant, 0, {dataset_.options.read.time_zone}));
  };
  if (function == "and" || function == "or" || function == "not") {
    std::vector<std::string> parts;
    for (const Bound& part : condition.args) {
      if (parts.emplace_back(InSparksWords(part)).empty()) return "";
    }
    return fmt::format("{}({})",
                       function == "and"  ? "And"
                       : function == "or" ? "Or"
                                          : "Not",
                       fmt::join(parts, ","));
  }
  const auto compared = AsComparison(condition);
  if (condition.args.empty()) return "";
  const Bound* column = DataColumnUnder(compared ? compared->operand : condition.args[0]);
  if (column == nullptr) return "";
  const std::string name = AsSql(*column);
  if (compared) {
    const std::string words =
        fmt::format("{}({},{})", compared->comparison.spark_name, name, value(compared->constant));
    return function == "!=" ? fmt::format("Not({})", words) : words;
  }
  if (function == "isnull") return fmt::format("IsNull({})", name);
  if (function == "isnotnull") return fmt::format("IsNotNull({})", name);
  if (!IsInList(condition)) return "";
  std::vector<std::string> values;
  for (const Bound& candidate : std::span(condition.args).subspan(1))
    values.push_back(value(candidate));
  return fmt::format("In({}, [{}])", name, fmt::join(values, ","));
}

std::string Filters::AsSql(const Bound& condition) const {
  if (condition.column) return Printable(dataset_.schema->field(*condition.column)->name());
  if (condition.constant) {
    return Printable(FormatValue(*condition.constant, 0, {dataset_.options.read.time_zone}));
  }
  std::vector<std::string> args;
  args.reserve(condition.args.size());
  for (const Bound& arg : condition.args) args.push_back(AsSql(arg));
  const std::string& function = condition.function;
  if (function == "cast") return args[0];
  const bool is_infix = args.size() == 2 && (function == "and" || function == "or" ||
                                             function.find_first_of("=<>+-*/%") == 0);
  return is_infix ? fmt::format("({} {} {})", args[0], function, args[1])
                  : fmt::format("{}({})", function, fmt::join(args, ", "));
}

std::vector<std::string> Filters::DescribePushed() const {
  std::vector<std::string> all;
  all.reserve(on_data_.size());
  for (const Bound* condition : on_data_) all.push_back(InSparksWords(*condition));
  std::erase(all, "");
  return all;
}

std::vector<std::string> Filters::DescribePartition() const {
  std::vector<std::string> all;
  all.reserve(on_partitions_.size());
  for (const Bound* condition : on_partitions_) all.push_back(AsSql(*condition));
  return all;
}

}  // namespace ingate::source
