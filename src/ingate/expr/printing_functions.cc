// to_json and to_csv.
#include <utility>
#include <vector>

#include "ingate/csv/printer.h"
#include "ingate/expr/function.h"
#include "ingate/expr/options.h"
#include "ingate/expr/rows.h"
#include "ingate/json/printer.h"

namespace ingate::expr {
namespace {

Result<PrintOptions> TakePrintOptions(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const OptionList given, TakeOptions(call, 1));
  ARROW_ASSIGN_OR_RAISE(PrintOptions options, ParsePrintOptions(given, call.settings().time_zone));
  options.spark_defaults = true;
  if (!options.ignore_null_fields) {
    options.ignore_null_fields = call.settings().Flag(kIgnoreNullFieldsSetting);
  }
  return options;
}

/// `print` gives a text for each of its values. An empty one stands for null, as in Spark.
Bound Printed(Call& call, std::function<void(const Elements&, Texts*)> print) {
  return call.Returns(arrow::utf8(),
                      [print = std::move(print)](const Input& input) -> Result<ArrayPtr> {
                        Texts texts;
                        print({input.args[0].data.get(), 0, input.rows}, &texts);
                        ARROW_ASSIGN_OR_RAISE(Output out, Output::Make(input));
                        for (int64_t row = 0; row < input.rows; ++row) {
                          if (texts[row].empty()) out.SetNull(row);
                          if (!out.IsNull(row)) out.Set(row, texts[row]);
                          if (!out.EndText(row)) break;
                        }
                        return out.Finish();
                      },
                      {.nullable = true, .can_fail = false});
}

Result<Bound> ToJson(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const PrintOptions options, TakePrintOptions(call));
  if (!IsNested(*call.type(0))) {
    return call.Mismatch("INVALID_JSON_SCHEMA", "it takes a STRUCT, an ARRAY or a MAP.");
  }
  ARROW_ASSIGN_OR_RAISE(const json::Printer printer, json::Printer::Make(options));
  return Printed(call,
                 [printer](const Elements& values, Texts* out) { printer.Print(values, out); });
}

Result<Bound> ToCsv(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const PrintOptions options, TakePrintOptions(call));
  if (call.type(0)->id() != arrow::Type::STRUCT || call.type(0)->num_fields() == 0) {
    return call.Mismatch("UNSUPPORTED_INPUT_TYPE", "it takes a STRUCT with at least one field.");
  }
  ARROW_ASSIGN_OR_RAISE(const csv::Printer printer, csv::Printer::Make(options, ""));
  return Printed(call, [printer](const Elements& values, Texts* out) {
    std::vector<Texts> memory;
    printer.Print(values.Fields(), &memory, out);
  });
}

std::string WithoutOptions(std::string_view function, std::span<const std::string> args) {
  return std::string(function) + '(' + (args.empty() ? "" : args[0]) + ')';
}

}  // namespace

Family PrintingFunctions() {
  using Names = std::span<const std::string>;
  static const Function kFunctions[] = {
      {.signature = "to_json(col, $options?)",
       .bind = ToJson,
       .show = [](Names args) { return WithoutOptions("to_json", args); }},
      {.signature = "to_csv(col, $options?)",
       .bind = ToCsv,
       .show = [](Names args) { return WithoutOptions("to_csv", args); }},
  };
  return kFunctions;
}

}  // namespace ingate::expr
