#include "ingate/value/numbers.h"

#include <charconv>
#include <cmath>
#include <cstdlib>

#include <arrow/array/builder_binary.h>
#include <arrow/type_fwd.h>
#include <fmt/core.h>

#include "value/parsing.h"

namespace ingate {
namespace {

TEST(Boolean, ReadsOnlyTrueAndFalse) {
  ExpectCases(BooleanParser(), arrow::boolean(),
              {{"true", "true"}, {"TRUE", "true"}, {"false", "false"}, {"fAlse", "false"}});
  ExpectCases(BooleanParser(), arrow::boolean(),
              Misspelled({"", "1", "t", "yes", " true", "true ", "fals", "truee", "falsee"}));
}

TEST(Integer, ReadsSignsAndLimits) {
  ExpectCases(IntegerParser<int8_t>(), arrow::int8(),
              {{"127", "127"}, {"-128", "-128"}, {"128", "range"}, {"-129", "range"}});
  ExpectCases(IntegerParser<int16_t>(), arrow::int16(),
              {{"+5", "5"}, {"-0", "0"}, {"007", "7"}, {"-32768", "-32768"}, {"32768", "range"}});
  ExpectCases(IntegerParser<int64_t>(), arrow::int64(),
              {{"9223372036854775807", "9223372036854775807"},
               {"-9223372036854775808", "-9223372036854775808"},
               {"9223372036854775808", "range"},
               {"18446744073709551616", "range"},
               {std::string(200, '9'), "range"},
               {std::string(200, '0') + "42", "42"}});
  ExpectCases(IntegerParser<int32_t>(), arrow::int32(),
              Misspelled({"", "-", "+", "+-1", " 5", "5 ", "1.0", "1.", "1e3", "0x10", "1,000",
                          "5L", "99999999999x"}));
}

TEST(Integer, TakesOnlyStrictGroups) {
  const IntegerParser<int32_t> commas({.grouped = true});
  ExpectCases(commas, arrow::int32(),
              {{"1,000", "1000"},
               {"-123,456,789", "-123456789"},
               {"12,34,567", "1234567"},
               {"3,000,000,000", "range"}});
  ExpectCases(commas, arrow::int32(),
              Misspelled({"12,50", "1,2345", "1234,567", "0,123", ",123", "1,", "1,,234", "1 000",
                          "123,45,678", "1,234,56", "1,23,456,789", "1.000"}));
  ExpectCases(IntegerParser<int32_t>({.decimal_mark = ',', .grouped = true}), arrow::int32(),
              {{"1.234.567", "1234567"}, {"12.34.567", "spelling"}, {"1,000", "spelling"}});
  ExpectCases(IntegerParser<int32_t>({.spaced = true}), arrow::int32(),
              {{"1 234", "1234"},
               {"1\u00A0234", "1234"},
               {"1\u202F234\u202F567", "1234567"},
               {"1'234", "1234"},
               {"1\u2019234", "1234"},
               {"1 234'567", "spelling"},
               {"12 34", "spelling"},
               {"1,234", "spelling"}});
}

TEST(Integer, AgreesWithFromChars) {
  Dice dice;
  Checked parse((IntegerParser<int64_t>()));
  for (int i = 0; i < 20'000; ++i) {
    std::string text = (i % 3 == 0 ? "-" : "") + dice.Digits(dice.Between(1, 21));
    if (i % 2 == 0) text = dice.Mutated(text);
    if (text.starts_with('+')) continue;
    int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool fits = error == std::errc() && end == text.data() + text.size();
    ASSERT_EQ(parse(text), fits ? std::optional(value) : std::nullopt) << text;
    ASSERT_TRUE(!fits || text.size() > 19 || parse.took_fast_path()) << text;
  }
}

TEST(Float, ReadsJavasSpellings) {
  ExpectCases(FloatParser<double>(), arrow::float64(),
              {{"1.5", "1.5"},
               {"+3", "3.0"},
               {".5", "0.5"},
               {"5.", "5.0"},
               {"-0.0", "-0.0"},
               {" 2.5e+2\t", "250.0"},
               {"0.001", "0.001"},
               {"0.0001", "1.0E-4"},
               {"9999999", "9999999.0"},
               {"12345678.9", "1.23456789E7"},
               {"9007199254740993", "9.007199254740992E15"},
               {"9007199254740993.001", "9.007199254740994E15"},
               {"1.7976931348623157e308", "1.7976931348623157E308"},
               {"NaN", "NaN"},
               {"-Inf", "-Infinity"},
               {"+Infinity", "Infinity"},
               {"0e999999999999999999999", "0.0"},
               {"1e400", "range"},
               {"-1e-400", "range"}});
  ExpectCases(FloatParser<float>(), arrow::float32(),
              {{"0.1", "0.1"},
               {"16777217", "1.6777216E7"},
               {"16777217.00000001", "1.6777218E7"},
               {"1e39", "range"},
               {"1e-46", "range"}});
  ExpectCases(FloatParser<double>(), arrow::float64(),
              Misspelled({"", " ", ".", "-", "-.", "e5", "1e", "1.2.3", "--1", "nan", "inf", "1.5d",
                          "1.5f", "0x1p3", "1,5", "1,000"}));
}

TEST(Float, FollowsTheFormat) {
  ExpectCases(FloatParser<double>({.decimal_mark = ','}), arrow::float64(),
              {{"1,5", "1.5"}, {"1,5e3", "1500.0"}, {"1.5", "spelling"}, {"1.234,5", "spelling"}});
  ExpectCases(FloatParser<double>({.decimal_mark = ',', .grouped = true}), arrow::float64(),
              {{"-1.234,5", "-1234.5"}, {"1.250", "1250.0"}, {"1.25", "spelling"}});
  ExpectCases(FloatParser<double>({.nan = "-999", .positive_infinity = "+oo"}), arrow::float64(),
              {{"-999", "NaN"},
               {"-998", "-998.0"},
               {"NaN", "NaN"},
               {"+oo", "Infinity"},
               {"Inf", "spelling"}});
}

TEST(Float, AgreesWithStrtod) {
  Dice dice;
  Checked as_double((FloatParser<double>()));
  Checked as_float((FloatParser<float>()));
  for (int i = 0; i < 30'000; ++i) {
    std::string text = (i % 3 == 0 ? "-" : "") + dice.Digits(dice.Between(1, 17));
    if (i % 7 != 0) text += "." + dice.Digits(dice.Between(0, 19));
    if (i % 5 == 0) text += "e" + std::to_string(dice.Between(-15, 15));
    ASSERT_EQ(as_double(text), std::strtod(text.c_str(), nullptr)) << text;
    ASSERT_EQ(as_float(text), std::strtof(text.c_str(), nullptr)) << text;
    as_double(dice.Mutated(text));
  }
}

TEST(Float, RoundsOnceNearHalfway) {
  Dice dice;
  Checked parse((FloatParser<float>()));
  for (int i = 0; i < 10'000; ++i) {
    const float below = static_cast<float>(dice.Between(1 << 23, 1 << 24)) / (1 << 23);
    const double halfway = (double{below} + std::nextafter(below, 3.0F)) / 2;
    const std::string text = fmt::format("{:.{}f}", halfway, dice.Between(15, 18));
    ASSERT_EQ(parse(text), std::strtof(text.c_str(), nullptr)) << text;
    ASSERT_TRUE(parse.took_fast_path());
  }
}

TEST(Decimal, NeverRounds) {
  ExpectCases(DecimalParser(5, 2), arrow::decimal128(5, 2),
              {{"1", "1.00"},
               {"-.5", "-0.50"},
               {"+5.", "5.00"},
               {"-0.00", "0.00"},
               {"000999.99000", "999.99"},
               {"1.5E2", "150.00"},
               {"25e-2", "0.25"},
               {"0e99999999999999999999", "0.00"},
               {"1" + std::string(300, '0') + "e-300", "1.00"},
               {"1000", "range"},
               {"1000.001", "range"},
               {"1e99999999999999999999", "range"},
               {"4.005", "scale"},
               {"1e-99999999999999999999", "scale"}});
  const std::string nines(38, '9');
  ExpectCases(DecimalParser(38, 0), arrow::decimal128(38, 0),
              {{nines, nines},
               {"-" + nines, "-" + nines},
               {"1e38", "range"},
               {"340282366920938463463374607431768211456", "range"}});
  ExpectCases(DecimalParser(38, 38), arrow::decimal128(38, 38),
              {{"." + nines, "0." + nines}, {"1", "range"}});
  ExpectCases(DecimalParser(12, 2, {.grouped = true}), arrow::decimal128(12, 2),
              {{"-12,345,678.90", "-12345678.90"}, {"12,50", "spelling"}, {"1.2,3", "spelling"}});
  ExpectCases(DecimalParser(10, 2), arrow::decimal128(10, 2),
              Misspelled({"", ".", "-", "NaN", "Infinity", " 1.5", "1.5 ", "1 000", "$5", "1e"}));
}

TEST(Decimal, KeepsEveryDigit) {
  Dice dice;
  for (int round = 0; round < 500; ++round) {
    const auto precision = static_cast<int>(dice.Between(1, 38));
    const auto scale = static_cast<int>(dice.Between(0, precision));
    Checked parse(DecimalParser(precision, scale, {.decimal_mark = ','}));
    for (int i = 0; i < 40; ++i) {
      const std::string whole = "0" + dice.Digits(dice.Between(0, precision - scale));
      const std::string fraction = dice.Digits(dice.Between(0, scale));
      Int128 expected = 0;
      for (const char c : whole + fraction + std::string(scale - fraction.size(), '0')) {
        expected = (expected * 10) + (c - '0');
      }
      const std::string text = whole + "," + fraction;
      ASSERT_TRUE(parse(text) == expected && parse("-" + text) == -expected) << text;
      parse(dice.Mutated(text));
    }
  }
}

TEST(Format, ReadsStringsInASlice) {
  arrow::StringBuilder builder;
  Must(builder.AppendValues({"a", "", "größe"}));
  std::shared_ptr<arrow::ArrayData> data;
  Must(builder.FinishInternal(&data));
  EXPECT_EQ(FormatValue(*data->Slice(1, 2), 0), "");
  EXPECT_EQ(FormatValue(*data->Slice(1, 2), 1), "größe");
}

}  // namespace
}  // namespace ingate
