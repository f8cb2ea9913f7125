// The helpers of function.h by which a function binds its arguments.

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include <arrow/compute/function_options.h>
#include <fmt/format.h>

#include "ingate/base/text.h"
#include "ingate/expr/coercion.h"
#include "ingate/expr/columns.h"
#include "ingate/expr/evaluate.h"
#include "ingate/expr/registry.h"
#include "ingate/expr/rows.h"
#include "ingate/expr/syntax.h"
#include "ingate/schema/schema.h"

namespace ingate::expr {
namespace {

// In the order of Parameter::Kind.
constexpr auto kKindNames = std::to_array<std::string_view>(
    {"", "any value", "a BOOLEAN", "an INT", "a BIGINT", "a DOUBLE", "a STRING", "a BINARY",
     "a DATE", "a TIMESTAMP", "a TIMESTAMP", "a number", "an integer", "a DECIMAL", "an INTERVAL",
     "an ARRAY", "a MAP", "a STRUCT"});

std::string NameOf(Parameter parameter) {
  std::vector<std::string_view> names;
  for (const Parameter::Kind kind : parameter.kinds) {
    if (kind != Parameter::Kind::kNone) names.push_back(kKindNames[static_cast<size_t>(kind)]);
  }
  return fmt::to_string(fmt::join(names, " or "));
}

bool IsFoldable(const Bound& bound) {
  if (!bound.kernel) return !bound.column;
  const Traits& traits = bound.kernel->traits();
  return !traits.timely && !traits.random && std::ranges::all_of(bound.args, IsFoldable);
}

// An argument that could not be computed when it was bound gives its error here.
Result<Column> ValueOf(const Call& call, size_t index) {
  if (IsFoldable(call.args[index])) return Evaluate(call.args[index], {.rows = 1}, {});
  return call.Mismatch("NON_FOLDABLE_INPUT",
                       fmt::format("Argument {} must be a constant, not a column.", index + 1));
}

}  // namespace

Status Call::Expect(std::initializer_list<Parameter> parameters) {
  for (size_t i = 0; i < args.size(); ++i) {
    const Parameter parameter = parameters.begin()[std::min(i, parameters.size() - 1)];
    const TypePtr wanted = ImplicitType(type(i), parameter, settings_);
    if (!wanted) return WrongType(i, NameOf(parameter));
    ARROW_RETURN_NOT_OK(Cast(i, wanted));
  }
  return Status::OK();
}

Status Call::Cast(size_t index, const TypePtr& type) {
  const TypePtr wanted = type;  // NOLINT(performance-*): it may be the argument's own, which moves.
  ARROW_ASSIGN_OR_RAISE(args[index], BindCast(std::move(args[index]), wanted, settings_));
  return Status::OK();
}

Result<TypePtr> Call::Unify(std::span<const size_t> indexes) {
  std::vector<TypePtr> types;
  types.reserve(indexes.size());
  for (const size_t index : indexes) types.push_back(type(index));
  TypePtr common = CommonType(types, settings_);
  if (!common) {
    std::vector<std::string> names;
    names.reserve(types.size());
    for (const TypePtr& each : types) names.push_back(Printable(ToDdl(*each), 80));
    return Mismatch("DATA_DIFF_TYPES",
                    fmt::format("{} have no type in common. Cast them to one.", Listed(names)));
  }
  for (const size_t index : indexes) ARROW_RETURN_NOT_OK(Cast(index, common));
  return common;
}

Result<TypePtr> Call::Unify() {
  std::vector<size_t> all(args.size());
  std::iota(all.begin(), all.end(), 0);
  return Unify(all);
}

Result<std::optional<std::string>> Call::ConstantText(size_t index) const {
  ARROW_ASSIGN_OR_RAISE(const Column value, ValueOf(*this, index));
  if (value.data->IsNull(0)) return std::nullopt;
  if (!IsString(*type(index))) return WrongType(index, "a STRING");
  return std::string(Reader<std::string_view>(value)[0]);
}

Result<std::optional<int64_t>> Call::ConstantInteger(size_t index) const {
  ARROW_ASSIGN_OR_RAISE(const Column value, ValueOf(*this, index));
  if (value.data->IsNull(0)) return std::nullopt;
  if (!IsIntegral(*type(index))) return WrongType(index, "an integer");
  return VisitInteger(*type(index), [&]<typename T>(T) { return int64_t{Reader<T>(value)[0]}; });
}

Status Call::Mismatch(std::string_view subclass, std::string_view problem) const {
  return UsageError(fmt::format("DATATYPE_MISMATCH.{}", subclass),
                    fmt::format("In {}: {}", Printable(ToSql(expr_), 200), problem));
}

Status Call::WrongType(size_t index, std::string_view wanted) const {
  return Mismatch("UNEXPECTED_INPUT_TYPE",
                  fmt::format("Argument {} must be {}, but its type is {}.", index + 1, wanted,
                              Printable(ToDdl(*type(index)), 200)));
}

Status Call::WrongCount(std::string_view wanted) const {
  return UsageError("WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                    fmt::format("{} was given {}, but takes {}.", Backticked(name_),
                                Counted(std::ssize(args), "argument"), wanted));
}

Bound Call::Returns(TypePtr type, Compute compute, Traits traits) {
  return Returns(std::move(type), EagerKernel(std::move(compute), traits));
}

Bound Call::Returns(TypePtr type, std::shared_ptr<const Kernel> kernel) {
  const Traits traits = kernel->traits();
  const bool folds = !traits.timely && !traits.random &&
                     std::ranges::all_of(args, [](auto& arg) { return arg.constant != nullptr; });
  Bound bound{.type = std::move(type),
              .nullable = traits.nullable.value_or(std::ranges::any_of(args, &Bound::nullable)),
              .kernel = std::move(kernel),
              .function = name_,
              .args = std::move(args)};
  if (!folds) return bound;
  const Result<Column> value = Evaluate(bound, {.rows = 1}, {});
  if (!value.ok()) return bound;
  return {.type = bound.type, .nullable = bound.nullable, .constant = value->data};
}

Bound Call::Arrow(TypePtr type, std::string function,
                  std::shared_ptr<const arrow::compute::FunctionOptions> options, Traits traits) {
  return Returns(
      std::move(type),
      [function = std::move(function), options = std::move(options)](const Input& input) {
        return CallArrow(function, input.args, input.rows, options.get());
      },
      traits);
}

Result<Bound> Call::Invoke(std::string name, std::vector<Bound> arguments) const {
  return BindFunction(expr_, std::move(name), std::move(arguments), settings_);
}

Bound NullOf(const TypePtr& type) { return ConstantOf(NullArray(type, 1).ValueOrDie()); }

Bound ConstantOf(ArrayPtr value) {
  return {.type = value->type, .nullable = value->IsNull(0), .constant = std::move(value)};
}

Bound ConstantOf(std::string_view text) {
  const auto ends = arrow::Buffer::FromVector<int32_t>({0, static_cast<int32_t>(text.size())});
  return ConstantOf(arrow::ArrayData::Make(
      arrow::utf8(), 1, {nullptr, ends, arrow::Buffer::FromString(std::string(text))}));
}

Bound ConstantOf(int32_t number) {
  return ConstantOf(arrow::ArrayData::Make(
      arrow::int32(), 1, {nullptr, arrow::Buffer::FromVector<int32_t>({number})}));
}

}  // namespace ingate::expr
