// Expressions, and types, which cross as Spark's JSON or as DDL.

#include "ingate/expr/expr.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bridge.h"
#include "ingate/frame/data_frame.h"
#include "ingate/schema/spark_types.h"
#include "values.h"

namespace ingate::python {

void BindExpr(nb::module_& module) {
  module.def("parse_type", [](std::string_view text, bool timestamp_ntz) {
    return ToSparkJson(*Must(ParseAnyType(text, {.timestamp_ntz = timestamp_ntz})));
  });
  module.def("functions", DataFrame::Functions);

  nb::class_<Expr>(module, "Expr")
      .def_static("name", [](std::string_view text) { return Must(Expr::Name(text)); })
      .def_static("sql", [](std::string_view text) { return Must(Expr::Sql(text)); })
      .def_static("call", Expr::Call)
      .def_static(
          "literal",
          [](nb::handle value, std::string_view type) {
            return Expr::Literal(MakeScalar(value, Must(ParseAnyType(type))));
          },
          nb::arg().none(), nb::arg())
      .def("cast",
           [](const Expr& expr, std::string_view text, bool timestamp_ntz, bool tolerant) {
             const auto type =
                 Must(ParseAnyType(text, {.timestamp_ntz = timestamp_ntz, .sized_text = true}));
             return tolerant ? expr.TryCast(type) : expr.Cast(type);
           })
      .def("alias",
           [](const Expr& expr, std::vector<std::string> names) {
             if (names.size() == 1) return expr.Alias(std::move(names[0]));
             return Expr({.kind = Expr::Kind::kAlias, .path = std::move(names), .args = {expr}});
           })
      .def("sorted",
           [](const Expr& expr, bool descending, bool nulls_first) {
             const Expr& key = expr->kind == Expr::Kind::kSortOrder ? expr->args[0] : expr;
             return key.Sorted(descending, nulls_first);
           })
      .def("column_name", [](const Expr& expr) { return ToText(ColumnName(expr)); })
      .def("to_sql", [](const Expr& expr) { return ToText(ToSql(expr)); })
      .def_prop_ro("function",
                   [](const Expr& expr) {
                     return expr->kind == Expr::Kind::kCall ? expr->name : std::string();
                   })
      .def_prop_ro("args", [](const Expr& expr) { return std::vector(expr->args); });
}

}  // namespace ingate::python
