// CAST and TRY_CAST: what is refused, what a failure becomes, and the way into nested values.

#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/coercion.h"
#include "ingate/expr/columns.h"
#include "ingate/expr/conversions.h"
#include "ingate/expr/evaluate.h"
#include "ingate/expr/registry.h"
#include "ingate/expr/rows.h"
#include "ingate/schema/schema.h"
#include "ingate/schema/spark_types.h"
#include "ingate/value/cast_text.h"
#include "ingate/value/civil.h"

namespace ingate::expr {
namespace {

Status Impossible(const arrow::DataType& from, const arrow::DataType& to, CastMode mode) {
  const bool without_ansi = mode == CastMode::kAnsi && CanCast(from, to, CastMode::kLegacy);
  return UsageError(without_ansi ? "DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION"
                                 : "DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION",
                    fmt::format("{} cannot be cast to {}{}.", Printable(ToDdl(from), 200),
                                Printable(ToDdl(to), 200),
                                without_ansi ? " unless spark.sql.ansi.enabled is false" : ""));
}

// Empty if null is the result even in ANSI mode.
std::string_view ConditionOf(const Column& values, int64_t row, const arrow::DataType& to) {
  const arrow::DataType& from = *values.data->type;
  if (IsString(from)) {
    if (IsInterval(to)) return "INVALID_INTERVAL_FORMAT";
    const std::string_view text = Reader<std::string_view>(values)[row];
    Int128 whole = 0;
    const Fit fit = IsDecimal(to) ? CastToDecimal(text, 38, 0, &whole) : Fit::kSpelling;
    if (fit == Fit::kSpelling) return "CAST_INVALID_INPUT";
    if (fit == Fit::kRange) return "NUMERIC_OUT_OF_SUPPORTED_RANGE";
  }
  const bool finite = !IsFloating(from) || VisitFloating(from, [&]<typename T>(T) {
    return std::isfinite(Reader<T>(values)[row]);
  });
  if (IsDecimal(to)) return finite ? "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION" : "";
  return !finite && IsZoned(to) ? "CAST_INVALID_INPUT" : "CAST_OVERFLOW";
}

Compute Strict(Compute compute, const TimeZone& zone) {
  return FailingOnNull(std::move(compute), [zone](const Input& input, int64_t row) {
    const Column& values = input.args[0];
    const std::string_view condition = ConditionOf(values, row, *input.type);
    if (condition.empty()) return Status::OK();
    const bool misspelled = condition.find("INVALID") != std::string_view::npos;
    return Refusal(
        condition,
        fmt::format("The {} {} {} {}. Correct it, or use try_cast to get null.",
                    ToDdl(*values.data->type), Shown(values, row, zone),
                    misspelled ? "cannot be read as" : "does not fit in", ToDdl(*input.type)));
  });
}

// A constant such as 'today'.
std::optional<Bound> SpecialTime(const Bound& value, const TypePtr& type,
                                 const Settings& settings) {
  if (!value.constant || value.constant->IsNull(0) || !IsString(*value.type) ||
      !IsDatetime(*type)) {
    return std::nullopt;
  }
  const std::string word(Reader<std::string_view>({value.constant})[0]);
  if (!IsSpecialDatetime(word)) return std::nullopt;
  const auto compute = [word, zone = settings.time_zone](const Input& input) -> Result<ArrayPtr> {
    const bool zoned = IsZoned(*input.type);
    const int64_t now = zone.ToLocal(input.moment.now);
    const int64_t local = SpecialDatetime(word, now, zoned ? zone.ToLocal(0) : 0);
    ARROW_ASSIGN_OR_RAISE(Output out, Output::Make(input));
    if (input.type->id() == arrow::Type::DATE32) {
      out.Set(0, static_cast<int32_t>(FloorDiv(local, kMicrosPerDay)));
    } else {
      out.Set(0, !zoned ? local : local == now ? input.moment.now : zone.ToInstant(local));
    }
    return out.Finish();
  };
  return Bound{.type = type,
               .kernel = EagerKernel(compute, {.can_fail = false, .timely = true}),
               .function = "cast"};
}

// Drops the elements that no row refers to, as they must raise no error.
Result<ArrayPtr> Compacted(const ArrayPtr& lists) {
  const auto* ends = lists->GetValues<int32_t>(1);
  if (lists->GetNullCount() == 0 && ends[lists->length] - ends[0] == lists->child_data[0]->length) {
    return lists;
  }
  std::vector<int64_t> all(lists->length);
  std::iota(all.begin(), all.end(), 0);
  return Take(lists, arrow::ArrayData::Make(arrow::int64(), lists->length,
                                            {nullptr, arrow::Buffer::FromVector(std::move(all))}));
}

// `casts` has one for each child.
Result<ArrayPtr> CastChildren(const Input& input, std::span<const Bound> casts) {
  ArrayPtr whole = input.args[0].data;
  const bool is_struct = whole->type->id() == arrow::Type::STRUCT;
  if (!is_struct) {
    ARROW_ASSIGN_OR_RAISE(whole, Compacted(whole));
  }
  arrow::ArrayDataVector children = whole->child_data;
  for (int i = 0; i < std::ssize(children); ++i) {
    if (is_struct) {
      ARROW_ASSIGN_OR_RAISE(children[i], FieldOf(whole, i));
    }
    const Batch batch{children[i]->length, {{children[i]}}};
    ARROW_ASSIGN_OR_RAISE(const Column cast, Evaluate(casts[i], batch, input.moment));
    ARROW_ASSIGN_OR_RAISE(children[i], Expand(cast, batch.rows));
  }
  if (is_struct) {
    const auto validity =
        whole->MayHaveNulls() ? Mask::Valid({whole}, input.rows).ToBuffer() : nullptr;
    return arrow::ArrayData::Make(input.type, input.rows, {validity}, std::move(children));
  }
  return arrow::ArrayData::Make(input.type, input.rows, whole->buffers, std::move(children),
                                whole->null_count, whole->offset);
}

Result<Conversion> Plan(const TypePtr& from, const TypePtr& to, CastMode mode,
                        const Settings& settings) {
  if (IsVoid(*from)) {
    return Conversion{[](const Input& input) { return NullArray(input.type, input.rows); }};
  }
  if (IsNested(*to)) {
    std::vector<Bound> casts(to->num_fields());
    for (int i = 0; i < to->num_fields(); ++i) {
      ARROW_ASSIGN_OR_RAISE(casts[i], BindCast(ColumnAt(0, from->field(i)->type()),
                                               to->field(i)->type(), settings, mode));
    }
    if (std::ranges::all_of(casts, [](const Bound& cast) { return cast.column.has_value(); })) {
      return Conversion{[](const Input& input) { return input.args[0].data; }};
    }
    return Conversion{[casts](const Input& input) { return CastChildren(input, casts); },
                      std::ranges::any_of(casts, CanFail)};
  }
  const Conversion conversion =
      FindConversion(from, to, mode == CastMode::kLegacy, settings.time_zone);
  // Intervals came to Spark with ANSI, and follow it whatever the setting.
  const bool strict =
      mode == CastMode::kAnsi ||
      (mode == CastMode::kLegacy && (IsInterval(*to) || (IsInterval(*from) && IsIntegral(*to))));
  if (!conversion.partial || !strict) return Conversion{conversion.compute};
  return Conversion{Strict(conversion.compute, settings.time_zone), true};
}

// As in int(x).
Result<Bound> BindTypeName(Call& call) {
  ARROW_ASSIGN_OR_RAISE(
      const TypePtr type,
      ParseAnyType(call.name(), {.timestamp_ntz = call.settings().timestamp_ntz}));
  call.args[0].literal = false;
  return BindCast(std::move(call.args[0]), type, call.settings());
}

constexpr Function TypeName(std::string_view signature) {
  return {.signature = signature,
          .bind = BindTypeName,
          .show = [](std::span<const std::string> args) { return args[0]; },
          .sql_only = true};
}

constexpr std::array kFunctions = {
    TypeName("boolean(x)"),   TypeName("tinyint(x)"), TypeName("smallint(x)"),
    TypeName("int(x)"),       TypeName("bigint(x)"),  TypeName("float(x)"),
    TypeName("double(x)"),    TypeName("decimal(x)"), TypeName("date(x)"),
    TypeName("timestamp(x)"), TypeName("binary(x)"),  TypeName("string(x)"),
};

}  // namespace

Family CastFunctions() { return kFunctions; }

Result<Bound> BindCast(Bound value, const TypePtr& type, const Settings& settings,
                       std::optional<CastMode> mode) {
  const TypePtr from = value.type;
  if (IsSameType(*from, *type)) return value;
  if (!mode) mode = settings.ansi ? CastMode::kAnsi : CastMode::kLegacy;
  if (!CanCast(*from, *type, *mode)) return Impossible(*from, *type, *mode);
  if (std::optional<Bound> special = SpecialTime(value, type, settings)) return *std::move(special);
  ARROW_ASSIGN_OR_RAISE(Conversion conversion, Plan(from, type, *mode, settings));

  const bool nullable = value.nullable || CastGivesNull(*from, *type, *mode);
  std::vector<Bound> args;
  args.push_back(std::move(value));
  const Expr unwritten = Expr::Call("cast", {});
  return Call(unwritten, "cast", std::move(args), settings)
      .Returns(type, std::move(conversion.compute),
               {.nullable = nullable, .can_fail = conversion.partial});
}

}  // namespace ingate::expr
