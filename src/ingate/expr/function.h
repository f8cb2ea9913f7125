// How a function is added: one entry in the table of its family. See rows.h for RowWise.
//
//   {"repeat(col, n)",
//    [](Call& call) -> Result<Bound> {
//      ARROW_RETURN_NOT_OK(call.Expect({kString, kInt}));
//      return RowWise(call, arrow::utf8(), [](std::string_view text, int32_t n, std::string* out) {
//        while (n-- > 0) *out += text;
//      });
//    }},
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/expr/bound.h"
#include "ingate/expr/types.h"

namespace arrow::compute {
class FunctionOptions;
}

namespace ingate::expr {

/// The types that a parameter takes. In `kString | kBinary`, an argument of either type stays as it
/// is, and any other is cast to the first that Spark's implicit casts reach.
struct Parameter {
  enum class Kind : uint8_t {
    kNone,
    kAny,
    kBoolean,
    kInt,
    kLong,
    kDouble,
    kString,
    kBinary,
    kDate,
    kTimestamp,
    kAnyTimestamp,
    kNumeric,
    kIntegral,
    kDecimal,
    kInterval,
    kArray,
    kMap,
    kStruct,
  };

  constexpr Parameter operator|(Parameter other) const {
    Parameter both = *this;
    size_t end = 0;
    while (kinds[end] != Kind::kNone) ++end;
    both.kinds[end] = other.kinds[0];
    return both;
  }

  std::array<Kind, 6> kinds;
};

inline constexpr Parameter kAny{Parameter::Kind::kAny};
inline constexpr Parameter kBoolean{Parameter::Kind::kBoolean};
inline constexpr Parameter kInt{Parameter::Kind::kInt};
inline constexpr Parameter kLong{Parameter::Kind::kLong};
inline constexpr Parameter kDouble{Parameter::Kind::kDouble};
inline constexpr Parameter kString{Parameter::Kind::kString};
inline constexpr Parameter kBinary{Parameter::Kind::kBinary};
inline constexpr Parameter kDate{Parameter::Kind::kDate};
inline constexpr Parameter kTimestamp{Parameter::Kind::kTimestamp};
/// TIMESTAMP or TIMESTAMP_NTZ.
inline constexpr Parameter kAnyTimestamp{Parameter::Kind::kAnyTimestamp};
/// Text becomes a DOUBLE.
inline constexpr Parameter kNumeric{Parameter::Kind::kNumeric};
inline constexpr Parameter kIntegral{Parameter::Kind::kIntegral};
inline constexpr Parameter kDecimal{Parameter::Kind::kDecimal};
inline constexpr Parameter kInterval{Parameter::Kind::kInterval};
inline constexpr Parameter kArray{Parameter::Kind::kArray};
inline constexpr Parameter kMap{Parameter::Kind::kMap};
inline constexpr Parameter kStruct{Parameter::Kind::kStruct};

/// What the engine must know of a function besides its type.
struct Traits {
  /// Unset: it is nullable if an argument is.
  std::optional<bool> nullable;
  /// Whether some values make it fail. Then it never sees a row that does not reach it in WHEN.
  bool can_fail = true;
  /// It reads the Moment, so it is not computed when it is bound.
  bool timely = false;
  /// The same arguments give another value in each row.
  bool random = false;
};

/// Runs a bound call, on any thread. Derive from it only to evaluate `call.args` lazily, with
/// Evaluate and EvaluateWhere; Call::Returns does for all else.
class Kernel {
 public:
  explicit Kernel(Traits traits) : traits_(traits) {}
  virtual ~Kernel() = default;
  const Traits& traits() const { return traits_; }
  virtual Result<Column> Run(const Bound& call, const Batch& batch, const Moment& moment) const = 0;

 private:
  Traits traits_;
};

/// A value for each row of the batch, which means something only where the bit of `wanted` is set.
/// The other rows raise no error.
Result<Column> EvaluateWhere(const Bound& bound, const Batch& batch, const uint8_t* wanted,
                             const Moment& moment);

/// The evaluated arguments of one batch. Any may be constant or a slice. If all are constant,
/// `rows` is 1; it is never 0.
struct Input {
  int64_t rows;
  std::span<const Column> args;
  /// Of the result.
  const TypePtr& type;
  const Moment& moment;
};

/// Gives `rows` values. Their type need only have the layout of the declared one.
using Compute = std::function<Result<ArrayPtr>(const Input&)>;

/// A call on its way to being bound. Its arguments are bound, as many as the signature allows, with
/// the defaults filled in. Whatever gives a Bound takes `args` away.
class Call {
 public:
  Call(const Expr& expr, std::string name, std::vector<Bound> bound_args, const Settings& settings)
      : args(std::move(bound_args)), expr_(expr), name_(std::move(name)), settings_(settings) {}

  std::vector<Bound> args;

  /// As it was written, with any `*` among its arguments expanded.
  const Expr& expr() const { return expr_; }
  const std::string& name() const { return name_; }
  const Settings& settings() const { return settings_; }
  size_t size() const { return args.size(); }
  const TypePtr& type(size_t index) const { return args[index].type; }

  /// Applies Spark's implicit casts. The last parameter stands for all further arguments.
  Status Expect(std::initializer_list<Parameter> parameters);

  /// As CAST does.
  Status Cast(size_t index, const TypePtr& type);

  /// Casts these arguments, or all, to their common type, and gives it.
  Result<TypePtr> Unify(std::span<const size_t> indexes);
  Result<TypePtr> Unify();

  /// Of an argument that must be a constant, of type STRING or of an integer type; unset for NULL.
  /// To see whether it is one, look at `args[index].constant`.
  Result<std::optional<std::string>> ConstantText(size_t index) const;
  Result<std::optional<int64_t>> ConstantInteger(size_t index) const;

  /// The usage error DATATYPE_MISMATCH.<subclass>, which shows the call.
  Status Mismatch(std::string_view subclass, std::string_view problem) const;
  Status WrongType(size_t index, std::string_view wanted) const;
  Status WrongCount(std::string_view wanted) const;

  Bound Returns(TypePtr type, Compute compute, Traits traits = {});
  Bound Returns(TypePtr type, std::shared_ptr<const Kernel> kernel);

  /// Hands the arguments to one of Arrow's compute functions.
  Bound Arrow(TypePtr type, std::string function,
              std::shared_ptr<const arrow::compute::FunctionOptions> options = nullptr,
              Traits traits = {.can_fail = false});

  /// Binds another function or operator, so that one can be written in terms of others.
  Result<Bound> Invoke(std::string name, std::vector<Bound> arguments) const;

 private:
  const Expr& expr_;
  std::string name_;
  const Settings& settings_;
};

Bound NullOf(const TypePtr& type);
/// `value` has one element.
Bound ConstantOf(ArrayPtr value);
Bound ConstantOf(std::string_view text);
Bound ConstantOf(int32_t number);

enum class CastMode : uint8_t {
  kLegacy,  ///< What does not fit becomes null, or wraps around.
  kAnsi,    ///< It is an error.
  kTry,     ///< It becomes null.
};

/// CAST as the settings have it, or in the given mode.
Result<Bound> BindCast(Bound value, const TypePtr& type, const Settings& settings,
                       std::optional<CastMode> mode = {});

/// One of Arrow's compute functions; a constant goes to it as a scalar. Gives `rows` values.
Result<ArrayPtr> CallArrow(const std::string& function, std::span<const Column> args, int64_t rows,
                           const arrow::compute::FunctionOptions* options = nullptr);

struct Function {
  /// See Signatures(). A default is a literal that reads alike in Python and in SQL, and shows in
  /// the column's name. SQL finds the function by its name in any letter case.
  std::string_view signature;
  Result<Bound> (*bind)(Call& call);
  /// The name in a column's name, if it is another.
  std::string_view display;
  /// For a column's name that is not `display(a, b)`. It gets the names of the arguments.
  std::string (*show)(std::span<const std::string> args) = nullptr;
  /// Python has no such function.
  bool sql_only = false;
};

using Family = std::span<const Function>;

// Each is the table of one file, named NAME_functions.cc. The registry lists them all.
Family ArithmeticFunctions();
Family ComparisonFunctions();
Family ConditionalFunctions();
Family StringFunctions();
Family SearchFunctions();
Family RegexFunctions();
Family EncodingFunctions();
Family FormatFunctions();
Family JsonPathFunctions();
Family DatetimeFunctions();
Family TimestampFunctions();
Family MathFunctions();
Family CollectionFunctions();
Family ArrayFunctions();
Family StructFunctions();
Family HashFunctions();
Family CheckFunctions();
Family ParsingFunctions();
Family PrintingFunctions();

}  // namespace ingate::expr
