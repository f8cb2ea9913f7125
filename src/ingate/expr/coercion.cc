#include "ingate/expr/coercion.h"

#include <algorithm>
#include <vector>

#include "ingate/value/numbers.h"

namespace ingate::expr {
namespace {

using arrow::DataType;
using arrow::Type;

bool IsAtomic(const DataType& type) { return !IsNested(type) && !IsVoid(type); }
bool Is(const DataType& type, Type::type id) { return type.id() == id; }

// Arrays, maps and structs of the same size, whose children are all alike by `test`.
template <typename Test>
bool ChildrenAll(const DataType& a, const DataType& b, Test test) {
  return a.id() == b.id() &&
         std::ranges::equal(a.fields(), b.fields(), [&](auto& x, auto& y) { return test(*x, *y); });
}

// Whether every number of one type is also of the other.
bool Holds(const DataType& decimal, const DataType& exact) {
  const DecimalSize wide = DecimalSizeOf(decimal);
  const DecimalSize narrow = DecimalSizeOf(exact);
  return wide.scale >= narrow.scale &&
         wide.precision - wide.scale >= narrow.precision - narrow.scale;
}

TypePtr CommonNumber(const TypePtr& a, const TypePtr& b, bool ansi) {
  if (IsIntegral(*a) && IsIntegral(*b)) return a->bit_width() > b->bit_width() ? a : b;
  if (IsFloating(*a) || IsFloating(*b)) {
    const bool single = !ansi && ((Is(*a, Type::FLOAT) && IsIntegral(*b)) ||
                                  (Is(*b, Type::FLOAT) && IsIntegral(*a)));
    return single ? arrow::float32() : arrow::float64();
  }
  const DecimalSize x = DecimalSizeOf(*a);
  const DecimalSize y = DecimalSizeOf(*b);
  const int whole = std::max(x.precision - x.scale, y.precision - y.scale);
  const int scale = std::min(std::max(x.scale, y.scale), DecimalParser::kMaxPrecision - whole);
  return arrow::decimal128(whole + scale, scale);
}

TypePtr CommonWithText(const TypePtr& other, bool ansi) {
  if (!IsAtomic(*other)) return nullptr;
  if (!ansi) return Is(*other, Type::BOOL) || Is(*other, Type::BINARY) ? nullptr : arrow::utf8();
  if (IsNumeric(*other)) return IsIntegral(*other) ? arrow::int64() : arrow::float64();
  return IsInterval(*other) ? nullptr : other;
}

TypePtr CommonNested(const TypePtr& a, const TypePtr& b, const Settings& settings) {
  if (a->num_fields() != b->num_fields()) return nullptr;
  const auto common = [&](const auto& x, const auto& y) -> std::shared_ptr<arrow::Field> {
    const TypePtr type = CommonType(x->type(), y->type(), settings);
    if (!type) return nullptr;
    return arrow::field(x->name(), type,
                        x->nullable() || y->nullable() ||
                            CastGivesNull(*x->type(), *type, CastMode::kAnsi) ||
                            CastGivesNull(*y->type(), *type, CastMode::kAnsi));
  };
  if (Is(*a, Type::MAP)) {
    const auto& x = static_cast<const arrow::MapType&>(*a);
    const auto& y = static_cast<const arrow::MapType&>(*b);
    const auto key = common(x.key_field(), y.key_field());
    const auto item = common(x.item_field(), y.item_field());
    return key && item && !key->nullable() ? arrow::map(key->type(), item) : nullptr;
  }
  arrow::FieldVector fields;
  for (int i = 0; i < a->num_fields(); ++i) {
    if (Is(*a, Type::STRUCT) && !settings.SameName(a->field(i)->name(), b->field(i)->name())) {
      return nullptr;
    }
    if (!fields.emplace_back(common(a->field(i), b->field(i)))) return nullptr;
  }
  return Is(*a, Type::LIST) ? arrow::list(fields[0]) : arrow::struct_(fields);
}

bool HasText(const DataType& type) {
  return IsString(type) || (Is(type, Type::LIST) && HasText(*type.field(0)->type()));
}

// Whether text on one side meets something else on the other, at any depth.
bool MixesText(const DataType& a, const DataType& b) {
  if (!IsNested(a)) return IsString(a) != IsString(b) && !IsVoid(a) && !IsVoid(b);
  return a.id() == b.id() &&
         !ChildrenAll(a, b, [](auto& x, auto& y) { return !MixesText(*x.type(), *y.type()); });
}

struct Wanted {
  bool accepted;
  /// What other types are cast to.
  TypePtr standard;
};

Wanted Match(const DataType& type, Parameter::Kind kind, const Settings& settings) {
  using Kind = Parameter::Kind;
  const auto only = [&](const TypePtr& wanted) { return Wanted{wanted->Equals(type), wanted}; };
  switch (kind) {
    case Kind::kNone:
    case Kind::kAny:
      break;
    case Kind::kBoolean:
      return only(arrow::boolean());
    case Kind::kInt:
      return only(arrow::int32());
    case Kind::kLong:
      return only(arrow::int64());
    case Kind::kDouble:
      return only(arrow::float64());
    case Kind::kString:
      return only(arrow::utf8());
    case Kind::kBinary:
      return only(arrow::binary());
    case Kind::kDate:
      return only(arrow::date32());
    case Kind::kTimestamp:
      return only(Timestamp());
    case Kind::kAnyTimestamp:
      return {Is(type, Type::TIMESTAMP), settings.timestamp_ntz ? TimestampNtz() : Timestamp()};
    case Kind::kNumeric:
      return {IsNumeric(type), arrow::float64()};
    case Kind::kIntegral:
      return {IsIntegral(type), IsVoid(type) ? arrow::int32() : nullptr};
    case Kind::kDecimal:
      return {IsDecimal(type),
              BoundedDecimal(DecimalSizeOf(type).precision, DecimalSizeOf(type).scale)};
    case Kind::kInterval:
      return {IsInterval(type),
              IsVoid(type) ? Interval({IntervalField::kDay, IntervalField::kSecond}) : nullptr};
    case Kind::kArray:
      return {Is(type, Type::LIST), arrow::list(arrow::null())};
    case Kind::kMap:
      return {Is(type, Type::MAP), arrow::map(arrow::null(), arrow::null())};
    case Kind::kStruct:
      return {Is(type, Type::STRUCT), arrow::struct_(arrow::FieldVector())};
  }
  return {kind == Kind::kAny};
}

// The casts that lose nothing, for which TRY_CAST adds no nulls.
bool Widens(const DataType& from, const DataType& to) {
  if (IsString(to)) return IsAtomic(from);
  if (IsDecimal(to)) return (IsIntegral(from) || IsDecimal(from)) && Holds(to, from);
  if (IsDatetime(from)) return Is(to, Type::TIMESTAMP) || (IsZoned(from) && Is(to, Type::INT64));
  if (IsIntegral(from) && IsFloating(to)) return true;
  const bool alike = (IsIntegral(from) && IsIntegral(to)) || (IsFloating(from) && IsFloating(to));
  return alike ? from.bit_width() < to.bit_width() : IsInterval(from) && from.id() == to.id();
}

}  // namespace

bool IsSameType(const DataType& a, const DataType& b) {
  if (&a == &b) return true;
  if (!IsNested(a)) return a.Equals(b) && (!IsInterval(a) || FieldsOf(a) == FieldsOf(b));
  return ChildrenAll(a, b, [](auto& x, auto& y) {
    return x.name() == y.name() && x.nullable() == y.nullable() && IsSameType(*x.type(), *y.type());
  });
}

bool IsSameShape(const DataType& a, const DataType& b) {
  if (!IsNested(a)) return a.Equals(b);
  return ChildrenAll(a, b, [](auto& x, auto& y) { return IsSameShape(*x.type(), *y.type()); });
}

TypePtr CommonType(const TypePtr& a, const TypePtr& b, const Settings& settings) {
  if (IsVoid(*b) || IsSameType(*a, *b)) return a;
  if (IsVoid(*a)) return b;
  if (IsString(*a) || IsString(*b)) return CommonWithText(IsString(*a) ? b : a, settings.ansi);
  if (IsNumeric(*a) && IsNumeric(*b)) return CommonNumber(a, b, settings.ansi);
  if (IsDatetime(*a) && IsDatetime(*b)) {
    return IsZoned(*a) || IsZoned(*b) ? Timestamp() : TimestampNtz();
  }
  if (a->id() != b->id()) return nullptr;
  if (IsNested(*a)) return CommonNested(a, b, settings);
  const IntervalFields x = FieldsOf(*a);
  const IntervalFields y = FieldsOf(*b);
  return Interval({std::min(x.first, y.first), std::max(x.last, y.last)});
}

TypePtr CommonType(std::span<const TypePtr> types, const Settings& settings) {
  std::vector<TypePtr> ordered(types.begin(), types.end());
  // With ANSI off, text takes in types that have nothing in common but that.
  if (!settings.ansi)
    std::ranges::stable_partition(ordered, [](auto& type) { return HasText(*type); });
  TypePtr common = arrow::null();
  for (const TypePtr& type : ordered) {
    if (common) common = CommonType(common, type, settings);
  }
  return common;
}

TypePtr OperandType(const TypePtr& a, const TypePtr& b, const Settings& settings) {
  if (!MixesText(*a, *b)) return CommonType(a, b, settings);
  if (!IsString(*a) && !IsString(*b)) return nullptr;
  const TypePtr& other = IsString(*a) ? b : a;
  if (settings.ansi || !IsAtomic(*other)) return CommonWithText(other, true);
  return IsDecimal(*other) ? arrow::float64() : other;
}

bool CastsImplicitly(const DataType& from, const DataType& to, const Settings& settings) {
  if (IsVoid(from) || IsSameShape(from, to)) return true;
  if (!IsAtomic(from) || !IsAtomic(to)) return false;
  if (IsString(from)) return settings.ansi || !(Is(to, Type::BOOL) || IsInterval(to));
  return IsString(to) || (IsNumeric(from) && IsNumeric(to)) || (IsDatetime(from) && IsDatetime(to));
}

TypePtr ImplicitType(const TypePtr& from, Parameter parameter, const Settings& settings) {
  TypePtr first;
  for (const Parameter::Kind kind : parameter.kinds) {
    const Wanted wanted = Match(*from, kind, settings);
    if (wanted.accepted) return from;
    if (!first && wanted.standard && CastsImplicitly(*from, *wanted.standard, settings)) {
      first = wanted.standard;
    }
  }
  return first;
}

bool CanCast(const DataType& from, const DataType& to, CastMode mode) {
  if (IsVoid(from) || IsString(to)) return true;
  if (IsNested(from)) {
    return ChildrenAll(from, to, [&](auto& x, auto& y) {
      const bool adds_null = mode != CastMode::kAnsi && !IsNested(*x.type()) &&
                             CastGivesNull(*x.type(), *y.type(), mode);
      return CanCast(*x.type(), *y.type(), mode) && (y.nullable() || !(x.nullable() || adds_null));
    });
  }
  if (!IsAtomic(to)) return false;
  if (IsString(from) || from.id() == to.id() || (IsDatetime(from) && IsDatetime(to))) return true;
  const auto either_way = [&](auto test) { return test(from, to) || test(to, from); };
  if (either_way([](auto& x, auto& y) {
        return IsNumeric(x) && (IsNumeric(y) || Is(y, Type::BOOL) || IsZoned(y) ||
                                (IsInterval(y) && !IsFloating(x)));
      })) {
    return true;
  }
  return mode == CastMode::kLegacy &&
         ((IsIntegral(from) && Is(to, Type::BINARY)) ||
          (Is(from, Type::DATE32) && (IsNumeric(to) || Is(to, Type::BOOL))) ||
          either_way([](auto& x, auto& y) { return IsZoned(x) && Is(y, Type::BOOL); }));
}

bool CastGivesNull(const DataType& from, const DataType& to, CastMode mode) {
  if (IsVoid(from) || IsSameShape(from, to)) return false;
  if (IsString(from)) return !Is(to, Type::BINARY);
  if (mode == CastMode::kTry) return !Widens(from, to);
  if (IsString(to)) return false;
  if (IsZoned(from) && IsIntegral(to)) return !Is(to, Type::INT64);
  if (Is(to, Type::DATE32)) return !IsZoned(from);
  if (Is(from, Type::DATE32)) return !IsZoned(to);
  if (IsDecimal(to)) {
    const DecimalSize size = DecimalSizeOf(to);
    if (Is(from, Type::BOOL)) return size.precision == size.scale;
    if (!IsIntegral(from) && !IsDecimal(from)) return true;
    const DecimalSize source = DecimalSizeOf(from);
    return !Holds(to, from) && size.precision - size.scale <= source.precision - source.scale;
  }
  return (IsFloating(from) && IsZoned(to)) ||
         ((IsFloating(from) || IsDecimal(from)) && IsIntegral(to));
}

}  // namespace ingate::expr
