// Runs a parser both ways, and makes text for it.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/buffer.h>

#include "ingate/base/bytes.h"
#include "ingate/value/fit.h"
#include "ingate/value/format.h"
#include "support/testing.h"

namespace ingate {

/// Text, then the value as FormatValue spells it or "spelling", "range" or "scale".
using Cases = std::vector<std::pair<std::string, std::string>>;

class Dice {
 public:
  int64_t Between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine_() % static_cast<uint64_t>(high - low + 1));
  }

  char Of(std::string_view characters) { return characters[engine_() % characters.size()]; }

  std::string Digits(int64_t count) {
    std::string digits;
    for (int64_t i = 0; i < count; ++i) digits += Of("00123456789");
    return digits;
  }

  /// Mostly bytes that could continue a value.
  char Byte() {
    return Between(0, 4) == 0 ? static_cast<char>(engine_()) : Of("00112233456789.,-+:/ eTZ");
  }

  /// Changes, adds or removes one byte.
  std::string Mutated(std::string text) {
    const auto at = static_cast<size_t>(Between(0, std::ssize(text)));
    return text.replace(at, Between(0, 1), Between(0, 1), Byte());
  }

 private:
  std::mt19937_64 engine_{20240115};
};

template <typename T>
std::string Formatted(const std::shared_ptr<arrow::DataType>& type, T value) {
  const arrow::ArrayData data(type, 1, {nullptr, arrow::Buffer::Wrap(&value, 1)});
  return FormatValue(data, 0);
}

/// Fails the test wherever ParseCommon gives what Parse does not.
template <typename Parser>
class Checked {
 public:
  using Value = Parser::Value;

  explicit Checked(Parser parser) : parser_(std::move(parser)) {}

  Fit Parse(const std::string& text, Value* out) {
    // Exact sizes, so that a sanitizer sees any read outside them.
    const std::vector<char> exact(text.begin(), text.end());
    std::vector<char> padded(text.size() + kPadding);
    text.copy(padded.data(), text.size());
    for (size_t i = 0; i < 12; ++i) padded[text.size() + i] = dice_.Byte();

    const Fit fit = parser_.Parse({exact.data(), exact.size()}, out);
    Value common{};
    took_fast_path_ = !text.empty() && parser_.ParseCommon({padded.data(), text.size()}, &common);
    if (took_fast_path_) {
      using Bytes = std::array<char, sizeof(Value)>;
      EXPECT_TRUE(fit == Fit::kFits && std::bit_cast<Bytes>(common) == std::bit_cast<Bytes>(*out))
          << text;
    }
    return fit;
  }

  std::optional<Value> operator()(const std::string& text) {
    Value value{};
    return Parse(text, &value) == Fit::kFits ? std::optional(value) : std::nullopt;
  }

  bool took_fast_path() const { return took_fast_path_; }

 private:
  Parser parser_;
  Dice dice_;
  bool took_fast_path_ = false;
};

template <typename Parser>
void ExpectCases(Parser parser, const std::shared_ptr<arrow::DataType>& type, const Cases& cases) {
  constexpr std::array<std::string_view, 4> kFits = {"", "spelling", "range", "scale"};
  Checked checked(std::move(parser));
  for (const auto& [text, expected] : cases) {
    typename Parser::Value value{};
    const Fit fit = checked.Parse(text, &value);
    EXPECT_EQ(
        fit == Fit::kFits ? Formatted(type, value) : std::string(kFits[static_cast<int>(fit)]),
        expected)
        << '"' << text << '"';
  }
}

inline Cases Misspelled(const std::vector<std::string>& texts) {
  Cases cases;
  for (const std::string& text : texts) cases.emplace_back(text, "spelling");
  return cases;
}

}  // namespace ingate
