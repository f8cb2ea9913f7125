// Turns a function of one row's values into a loop over columns.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <arrow/array/data.h>
#include <arrow/util/bit_util.h>

#include "ingate/base/bytes.h"
#include "ingate/expr/function.h"

namespace ingate::expr {

/// Reads a column by row, whether it is constant, a slice or neither. T is a number, Int128 for a
/// DECIMAL, bool, std::string_view, PaddedText, Cell, or an optional of one of them.
template <typename T>
class Reader {
 public:
  explicit Reader(const Column& column)
      : values_(column.data->GetValues<char>(1, column.data->offset * sizeof(T))),
        stride_(column.constant ? 0 : sizeof(T)) {}
  T operator[](int64_t row) const { return LoadUnaligned<T>(values_ + (row * stride_)); }

 private:
  const char* values_;
  int64_t stride_;
};

/// Where a value of any type lies.
struct Cell {
  const arrow::ArrayData* data;
  int64_t index;
};

template <>
class Reader<Cell> {
 public:
  explicit Reader(const Column& column) : data_(column.data.get()), step_(!column.constant) {}
  Cell operator[](int64_t row) const { return {data_, row * step_}; }

 private:
  const arrow::ArrayData* data_;
  int64_t step_;
};

template <>
class Reader<bool> {
 public:
  explicit Reader(const Column& column)
      : bits_(column.data->GetValues<uint8_t>(1, 0)),
        offset_(column.data->offset),
        step_(!column.constant) {}
  bool operator[](int64_t row) const {
    return arrow::bit_util::GetBit(bits_, offset_ + (row * step_));
  }

 private:
  const uint8_t* bits_;
  int64_t offset_;
  int64_t step_;
};

template <>
class Reader<std::string_view> {
 public:
  explicit Reader(const Column& column)
      : offsets_(column.data->GetValues<int32_t>(1)),
        bytes_(column.data->GetValues<char>(2, 0)),
        step_(!column.constant) {}
  std::string_view operator[](int64_t row) const {
    const int32_t* ends = offsets_ + (row * step_);
    return {bytes_ + ends[0], static_cast<size_t>(ends[1] - ends[0])};
  }

 private:
  const int32_t* offsets_;
  const char* bytes_;
  int64_t step_;
};

/// Text that is padded (see kPadding), for the fast paths of value/.
struct PaddedText : std::string_view {};

template <>
class Reader<PaddedText> {
 public:
  explicit Reader(const Column& column)
      : texts_(column), end_(column.data->buffers[2] ? EndOf(*column.data->buffers[2]) : nullptr) {}
  PaddedText operator[](int64_t row) {
    const std::string_view text = texts_[row];
    if (end_ - text.end() >= static_cast<int64_t>(kPadding)) [[likely]] {
      return {text};
    }
    copy_.Clear();
    copy_.Append(text.data(), text.size());
    return {{copy_.data(), text.size()}};
  }

 private:
  static const char* EndOf(const arrow::Buffer& bytes) {
    return bytes.data_as<char>() + bytes.size();
  }

  Reader<std::string_view> texts_;
  const char* end_;
  Scratch<char> copy_;
};

template <typename T>
class Reader<std::optional<T>> {
 public:
  explicit Reader(const Column& column) : cells_(column), values_(column) {}
  std::optional<T> operator[](int64_t row) {
    const Cell cell = cells_[row];
    if (cell.data->IsNull(cell.index)) return std::nullopt;
    return values_[row];
  }

 private:
  Reader<Cell> cells_;
  Reader<T> values_;
};

/// The refusal of a column with more text than Arrow's offsets reach.
Status TooMuchText();

/// A result that is not nested, being filled row by row. Values start as zero.
class Output {
 public:
  /// A row starts as null if one of the arguments is, apart from those whose bit is in `optional`.
  static Result<Output> Make(const Input& input, uint64_t optional = 0);

  bool IsNull(int64_t row) const { return !arrow::bit_util::GetBit(validity_, row); }
  void SetNull(int64_t row) { arrow::bit_util::ClearBit(validity_, row); }

  template <typename T>
  void Set(int64_t row, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      values_[row / 8] |= static_cast<uint8_t>(value) << (row % 8);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      text_ += value;
    } else {
      StoreUnaligned(values_ + (row * sizeof(T)), value);
    }
  }

  template <typename T>
  void Set(int64_t row, const std::optional<T>& value) {
    value ? Set(row, *value) : SetNull(row);
  }

  /// Text is appended to this, and each row, null or not, is then ended.
  std::string* text() { return &text_; }
  bool EndText(int64_t row) {
    Set(row + 1, static_cast<int32_t>(text_.size()));
    return text_.size() <= INT32_MAX;
  }

  /// Fails if EndText said that the text has become too long.
  Result<ArrayPtr> Finish();

 private:
  ArrayPtr data_;
  uint8_t* validity_ = nullptr;
  uint8_t* values_ = nullptr;
  std::string text_;
};

namespace rows_internal {

template <typename T>
inline constexpr bool kIsOptional = false;
template <typename T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

// What a row's function returns, less its way to fail.
template <typename T>
struct Outcome {
  using Value = T;
};
template <typename T>
struct Outcome<Result<T>> {
  using Value = T;
};
template <>
struct Outcome<Status> {
  using Value = void;
};

template <typename Signature>
struct Loop;

template <typename Returned, typename... Args>
struct Loop<std::function<Returned(Args...)>> {
  using Value = Outcome<Returned>::Value;
  template <size_t kIndex>
  using Arg = std::remove_cvref_t<std::tuple_element_t<kIndex, std::tuple<Args...>>>;

  static constexpr bool kCanFail = !std::is_same_v<Value, Returned>;
  static constexpr bool kAppends = (std::is_same_v<Args, std::string*> || ...);
  static constexpr bool kGivesText = kAppends || std::is_convertible_v<Value, std::string_view> ||
                                     std::is_same_v<Value, std::optional<std::string_view>>;
  static constexpr bool kGivesNull = kAppends ? std::is_same_v<Value, bool> : kIsOptional<Value>;
  using Indexes = std::make_index_sequence<sizeof...(Args) - (kAppends ? 1 : 0)>;

  template <typename T>
  static void Keep(int64_t row, const T& value, Output* out) {
    if constexpr (!kAppends) {
      out->Set(row, value);
    } else if (!value) {
      out->SetNull(row);
    }
  }

  template <typename Row, size_t... kIndex>
  static Result<ArrayPtr> Run(const Input& input, const Row& shared,
                              std::index_sequence<kIndex...>) {
    Row function =
        shared;  // NOLINT(performance-unnecessary-copy-initialization): it may be mutable.
    constexpr uint64_t kOptional = ((uint64_t{kIsOptional<Arg<kIndex>>} << kIndex) | ... | 0);
    ARROW_ASSIGN_OR_RAISE(Output out, Output::Make(input, kOptional));
    std::tuple<Reader<Arg<kIndex>>...> readers(input.args[kIndex]...);
    const auto apply = [&]([[maybe_unused]] int64_t row) {
      if constexpr (kAppends) {
        return function(std::get<kIndex>(readers)[row]..., out.text());
      } else {
        return function(std::get<kIndex>(readers)[row]...);
      }
    };
    for (int64_t row = 0, rows = input.rows; row < rows; ++row) {
      if (!out.IsNull(row)) [[likely]] {
        if constexpr (std::is_void_v<Returned>) {
          apply(row);
        } else if constexpr (std::is_void_v<Value>) {
          ARROW_RETURN_NOT_OK(apply(row));
        } else if constexpr (kCanFail) {
          const Returned result = apply(row);
          if (!result.ok()) [[unlikely]] {
            return result.status();
          }
          Keep(row, result.ValueUnsafe(), &out);
        } else {
          Keep(row, apply(row), &out);
        }
      }
      if (kGivesText && !out.EndText(row)) break;
    }
    return out.Finish();
  }
};

template <typename Row>
using LoopOf = Loop<decltype(std::function(std::declval<Row>()))>;

}  // namespace rows_internal

/// Runs `function` on each row in which no argument is null, other than one that it takes as an
/// optional. Its parameters are the types that a Reader gives, one for each of the first arguments.
///
/// It returns the value, or an optional of it. To write text it may instead take a last parameter
/// `std::string* out` and append to that; then it returns nothing, or false for null. If it can
/// fail, it wraps what it returns in a Result, or returns a Status.
///
/// Each batch has its own copy of `function`, so a mutable one may keep a parser or a buffer.
template <typename Row>
Result<ArrayPtr> MapRows(const Input& input, const Row& function) {
  using Loop = rows_internal::LoopOf<Row>;
  return Loop::Run(input, function, typename Loop::Indexes());
}

template <typename Row>
Compute ByRow(Row function) {
  return [function = std::move(function)](const Input& input) { return MapRows(input, function); };
}

/// Binds the call to MapRows. What `function` returns says whether it can fail and, unless
/// `nullable` is given, whether it can give null.
template <typename Row>
Bound RowWise(Call& call, TypePtr type, Row function, std::optional<bool> nullable = {}) {
  using Loop = rows_internal::LoopOf<Row>;
  if (Loop::kGivesNull && !nullable) nullable = true;
  return call.Returns(std::move(type), ByRow(std::move(function)),
                      {.nullable = nullable, .can_fail = Loop::kCanFail});
}

}  // namespace ingate::expr
