#include "ingate/infer/column_type.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/schema/schema.h"

namespace ingate::infer {
namespace {

// The digits of the DECIMAL that Spark takes each for.
constexpr int kIntDigits = 10;
constexpr int kLongDigits = 20;

bool IsInteger(Kind kind) { return kind >= Kind::kInt && kind <= Kind::kHugeInteger; }

}  // namespace

ColumnType::ColumnType(std::string path, const Profile& profile, const Census& census,
                       const Settings& settings)
    : path_(std::move(path)), profile_(profile), census_(census), settings_(settings) {
  for (const auto& [value, seen] : profile.classes) {
    has_fractions_ |= value.kind == Kind::kFraction;
    has_timestamps_ |= value.kind == Kind::kTimestamp && FamilyOf(value) == Family::kTime;
  }
  FindMajority();
}

Family ColumnType::FamilyOf(const ValueClass& value) const {
  const bool plain_only = settings_.spark || !distrust_.empty();
  const bool as_text = census_.is_json ? settings_.primitives_as_string : !settings_.infer_schema;
  const auto if_trusted = [&](bool trusted, Family family) {
    return trusted && !as_text ? family : Family::kText;
  };
  switch (value.kind) {
    case Kind::kNull:
    case Kind::kEmptyText:
      return Family::kNone;
    case Kind::kNullLike:
      return settings_.spark ? Family::kText : Family::kNone;
    case Kind::kText:
      return Family::kText;
    case Kind::kBoolean:
      return if_trusted(true, Family::kBoolean);
    case Kind::kInt:
    case Kind::kLong:
    case Kind::kHugeInteger:
    case Kind::kExponent:
    case Kind::kCode:
      return if_trusted(true, Family::kNumber);
    case Kind::kFraction:
      return if_trusted(distrust_.empty(), Family::kNumber);
    case Kind::kSpelledNumber:
      return if_trusted(!plain_only, Family::kNumber);
    case Kind::kDate:
    case Kind::kTimestamp:
      return if_trusted((!census_.is_json || settings_.infer_timestamp) &&
                            (!plain_only || value.readings == SetOf(0)),
                        Family::kTime);
    case Kind::kArray:
      return Family::kArray;
    case Kind::kObject:
      break;
  }
  return Family::kObject;
}

void ColumnType::FindMajority() {
  std::map<Family, int64_t> counts;
  int64_t total = 0;
  for (const auto& [value, seen] : profile_.classes) {
    if (FamilyOf(value) == Family::kNone) continue;
    counts[FamilyOf(value)] += seen.count;
    total += seen.count;
  }
  const bool has_words = Has(Kind::kNullLike) || (Has(Kind::kEmptyText) && !settings_.spark);
  majority_ = total > 0 || has_words ? Family::kText : Family::kNone;
  for (const auto& [family, count] : counts) {
    if (2 * count > total) majority_ = family;
  }
  reading_ = 0;
  ChooseNumberType();
}

bool ColumnType::Has(Kind kind) const {
  return std::ranges::any_of(profile_.classes,
                             [&](const auto& entry) { return entry.first.kind == kind; });
}

bool ColumnType::IsValue(const ValueClass& value) const {
  if (value.kind == Kind::kNullLike) return !null_words_[value.word];
  return value.kind != Kind::kNull && (value.kind != Kind::kEmptyText || !settings_.spark);
}

bool ColumnType::IsCode(const ValueClass& value) const {
  return value.kind == Kind::kCode || (value.kind == Kind::kExponent && !has_fractions_);
}

bool ColumnType::Fits(const ValueClass& value) const {
  if (majority_ == Family::kText) return true;
  if (FamilyOf(value) != majority_ || IsCode(value)) return false;
  // A user's pattern reads dates or timestamps, not both.
  const bool has_pattern = settings_.read.date_format || settings_.read.timestamp_format;
  if (value.kind == Kind::kDate && has_timestamps_ && has_pattern) return false;
  return value.readings == 0 || (value.readings & SetOf(reading_)) != 0;
}

bool ColumnType::Votes(const ValueClass& value) const {
  return value.readings != 0 && FamilyOf(value) == family();
}

Sighting ColumnType::Misfits() const {
  return profile_.Sum([&](const ValueClass& value) { return IsValue(value) && !Fits(value); });
}

Sighting ColumnType::Codes() const {
  if (majority_ != Family::kNumber) return {};
  return profile_.Sum(std::bind_front(&ColumnType::IsCode, this));
}

bool ColumnType::MostValuesFit() const {
  return 2 * Misfits().count < profile_.Sum(std::bind_front(&ColumnType::IsValue, this)).count;
}

Family ColumnType::family() const {
  const bool falls_back = !fall_back_.empty() ||
                          (rounded_.count > 0 && number_type_->id() == arrow::Type::DOUBLE) ||
                          Codes().count > 0 || (settings_.spark && Misfits().count > 0);
  return falls_back ? Family::kText : majority_;
}

void ColumnType::DistrustSpelling(std::string why) {
  if (!distrust_.empty()) fall_back_ = "its spelling is open";
  distrust_ = std::move(why);
  FindMajority();
}

void ColumnType::FallBack(std::string why) { fall_back_ = std::move(why); }

std::shared_ptr<arrow::DataType> ColumnType::ExactType() const {
  const bool all_long = settings_.spark && census_.is_json;
  Kind widest = all_long ? Kind::kLong : Kind::kInt;
  int whole_digits = 0;
  int scale = 0;
  for (const auto& [value, seen] : profile_.classes) {
    if (FamilyOf(value) != Family::kNumber || IsCode(value)) continue;
    int digits = value.whole_digits;
    if (value.kind == Kind::kInt) digits = census_.is_json ? kLongDigits : kIntDigits;
    if (value.kind == Kind::kLong) digits = kLongDigits;
    if (digits + value.scale == 0) return nullptr;
    widest = std::max(widest, value.kind);
    whole_digits = std::max(whole_digits, digits);
    scale = std::max<int>(scale, value.scale);
  }
  if (widest <= Kind::kLong) return widest == Kind::kInt ? arrow::int32() : arrow::int64();
  if (whole_digits + scale > DecimalParser::kMaxPrecision) return nullptr;
  return arrow::decimal128(whole_digits + scale, scale);
}

Sighting ColumnType::Numbers(Precision precision) const {
  return profile_.Sum([&](const ValueClass& value) {
    return value.precision == precision && FamilyOf(value) == Family::kNumber && !IsCode(value);
  });
}

void ColumnType::ChooseNumberType() {
  // Programs that do not look for the closest digits miss them far less often than this.
  constexpr int64_t kKeptForEachDoubtful = 50;
  rounded_ = {};
  if (majority_ != Family::kNumber) return;
  const std::shared_ptr<arrow::DataType> exact = number_type_ = ExactType();
  const bool only_integers = std::ranges::all_of(profile_.classes, [&](const auto& entry) {
    return FamilyOf(entry.first) != Family::kNumber || IsCode(entry.first) ||
           IsInteger(entry.first.kind);
  });
  if (exact && (only_integers || (settings_.prefers_decimal && census_.is_json))) return;
  rounded_ = Numbers(Precision::kLost);
  const Sighting doubtful = Numbers(Precision::kDoubtful);
  if (doubtful.count * kKeptForEachDoubtful > Numbers(Precision::kKept).count) rounded_ += doubtful;
  if (!exact || rounded_.count == 0) number_type_ = arrow::float64();
}

std::shared_ptr<arrow::DataType> ColumnType::MajorityType() const {
  if (majority_ == Family::kBoolean) return arrow::boolean();
  if (majority_ == Family::kNumber) return number_type_;
  if (majority_ != Family::kTime) return arrow::utf8();
  const bool wants_date = settings_.prefer_date && !(settings_.spark && census_.is_json);
  const bool is_date = !has_timestamps_ && (wants_date || settings_.read.date_format);
  return is_date ? arrow::date32() : arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
}

std::shared_ptr<arrow::DataType> ColumnType::ScalarType() const {
  return family() == majority_ ? MajorityType() : arrow::utf8();
}

std::string ColumnType::MajorityName() const {
  if (majority_ == Family::kArray) return "ARRAY";
  if (majority_ == Family::kObject) return profile_.members ? "MAP" : "STRUCT";
  return ToDdl(*MajorityType());
}

std::string ColumnType::Example(const Sighting& values) const {
  return fmt::format("{} at {}{}", Quoted(values.example), census_.PlaceOf(values),
                     values.count > 1 ? " and " + WithCommas(values.count - 1) + " more" : "");
}

// Rounded down, so that 100.0% means all.
std::string ColumnType::Share(int64_t count) const {
  const int64_t tenths =
      1000 * count / profile_.Sum(std::bind_front(&ColumnType::IsValue, this)).count;
  return fmt::format("{}.{}%", tenths / 10, tenths % 10);
}

void ColumnType::ExplainWidening(std::vector<std::string>* lines) const {
  const auto is_narrow = [](Kind kind) { return IsInteger(kind) || kind == Kind::kDate; };
  const Sighting narrow =
      profile_.Sum([&](const ValueClass& v) { return Fits(v) && is_narrow(v.kind); });
  const Sighting wide =
      profile_.Sum([&](const ValueClass& v) { return Fits(v) && !is_narrow(v.kind); });
  if (wide.count == 0 || narrow.count <= wide.count) return;
  const std::string_view name = majority_ == Family::kTime ? "DATE"
                                : Has(Kind::kLong)         ? "BIGINT"
                                                           : "INT";
  lines->push_back(fmt::format("{} {}, {} because of {}", Share(narrow.count), name, MajorityName(),
                               Example(wide)));
}

void ColumnType::ExplainRounding(std::vector<std::string>* lines) const {
  if (rounded_.count > 0) {
    lines->push_back(
        fmt::format("{}, as DOUBLE would round {}", ToDdl(*ScalarType()), Example(rounded_)));
  } else if (family() == Family::kNumber && number_type_->id() == arrow::Type::DOUBLE) {
    const Sighting doubtful = Numbers(Precision::kDoubtful);
    if (doubtful.count == 0) return;
    lines->push_back("taken for printed doubles, though DOUBLE changes the last digit of " +
                     Example(doubtful));
  }
}

std::vector<std::string> ColumnType::Explain() const {
  std::vector<std::string> lines;
  const Family answer = family();
  if (answer == Family::kNone) lines.emplace_back("no values");
  if (!distrust_.empty()) lines.push_back(distrust_);
  if (const Sighting misfits = Misfits(); misfits.count > 0) {
    const int64_t fitting =
        profile_.Sum([&](const ValueClass& value) { return IsValue(value) && Fits(value); }).count;
    lines.push_back(
        (fitting > 0 ? fmt::format("{} {}, ", Share(fitting), MajorityName()) : std::string()) +
        "STRING because of " + Example(misfits));
  }
  if (const Sighting codes = Codes(); codes.count > 0) {
    lines.push_back(fmt::format("stays STRING, as a number would not keep {} as it is written",
                                Quoted(codes.example)));
  } else if (!fall_back_.empty()) {
    lines.push_back("stays STRING, as " + fall_back_);
  }
  ExplainRounding(&lines);
  if (answer == Family::kNumber || answer == Family::kTime) ExplainWidening(&lines);
  if (answer == Family::kTime && reading_ != 0) {
    lines.push_back(fmt::format("dates are written {}", Readings::Describe(reading_).date_pattern));
  }
  if (answer == Family::kNumber && reading_ >= kComma) lines.emplace_back("has decimal commas");
  if (answer == Family::kObject && profile_.members) {
    lines.push_back(fmt::format("MAP, as it has more than {} different keys",
                                WithCommas(static_cast<int64_t>(settings_.most_keys()))));
  }
  for (std::string& line : lines) line = fmt::format("{}: {}", Printable(path_), line);
  return lines;
}

}  // namespace ingate::infer
