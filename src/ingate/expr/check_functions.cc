// Functions with which a program checks its own data.

#include <optional>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/rows.h"
#include "ingate/schema/spark_types.h"

namespace ingate::expr {
namespace {

using Names = std::span<const std::string>;

Result<Bound> BindRaiseError(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  const auto raise = [](const Input& input) -> Result<ArrayPtr> {
    const std::optional<std::string_view> message =
        Reader<std::optional<std::string_view>>(input.args[0])[0];
    return Refusal("USER_RAISED_EXCEPTION", Printable(message.value_or("null"), 2000));
  };
  return call.Returns(arrow::null(), raise, {.nullable = true});
}

std::string NotTrue(std::string_view condition) {
  return fmt::format("'{}' is not true!", condition);
}

Result<Bound> BindAssertTrue(Call& call) {
  if (call.size() == 1) call.args.push_back(ConstantOf(NotTrue(ColumnName(call.expr()->args[0]))));
  ARROW_RETURN_NOT_OK(call.Expect({kBoolean, kString}));
  ARROW_ASSIGN_OR_RAISE(Bound raise, call.Invoke("raise_error", {std::move(call.args[1])}));
  return call.Invoke("when", {std::move(call.args[0]), NullOf(arrow::null()), std::move(raise)});
}

constexpr Function kFunctions[] = {
    {.signature = "raise_error($errMsg)",
     .bind = BindRaiseError,
     .show =
         [](Names args) {
           return fmt::format("raise_error(USER_RAISED_EXCEPTION, map(errorMessage, {}))", args[0]);
         }},
    {.signature = "assert_true(col, $errMsg?)",
     .bind = BindAssertTrue,
     .show =
         [](Names args) {
           return fmt::format("assert_true({}, {})", args[0],
                              args.size() == 2 ? args[1] : NotTrue(args[0]));
         }},
    {"typeof(col)",
     [](Call& call) -> Result<Bound> { return ConstantOf(ToSimpleString(*call.type(0))); }},
};

}  // namespace

Family CheckFunctions() { return kFunctions; }

}  // namespace ingate::expr
