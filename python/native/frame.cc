// Sessions and DataFrames. As in Spark, an operation that does not fit the schema raises at once.

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/type.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bridge.h"
#include "ingate/frame/data_frame.h"
#include "ingate/schema/spark_types.h"
#include "rows.h"
#include "streams.h"
#include "values.h"

namespace ingate::python {
namespace {

using Names = DataFrame::Names;
using NamedColumns = std::vector<std::pair<std::string, Expr>>;

DataFrame Checked(DataFrame frame) {
  Must(frame.status());
  return frame;
}

template <typename... Args>
auto Operation(DataFrame (DataFrame::*method)(Args...) const) {
  return
      [method](const DataFrame& frame, Args... args) { return Checked((frame.*method)(args...)); };
}

std::shared_ptr<arrow::Table> ToTable(const DataFrame& frame) {
  return Act([&](const RunOptions& run) { return frame.ToArrow(run); });
}

nb::list Collect(const DataFrame& frame) {
  std::shared_ptr<arrow::Table> table = ToTable(frame);
  const RowMaker maker(*table->schema(), table->num_rows());
  arrow::RecordBatchVector batches =
      Must(arrow::TableBatchReader(std::move(table)).ToRecordBatches());
  nb::list rows;
  for (auto& batch : batches) {
    maker.Append(*batch, 0, batch->num_rows(), &rows);
    batch.reset();
  }
  return rows;
}

DataFrame Read(const Session& session, std::string format, const std::vector<nb::bytes>& paths,
               std::string schema, OptionList options) {
  ReadSpec spec{
      .format = std::move(format), .schema = std::move(schema), .options = std::move(options)};
  for (const nb::bytes& path : paths) spec.paths.push_back(FromBytes(path));
  return Checked(Act([&](const RunOptions& run) -> Result<DataFrame> {
    return DataFrame::Read(session, spec, run);
  }));
}

void Write(const DataFrame& frame, std::string format, const nb::bytes& path, std::string mode,
           Names partition_by, OptionList options) {
  const WriteSpec spec{.format = std::move(format),
                       .path = FromBytes(path),
                       .mode = std::move(mode),
                       .partition_by = std::move(partition_by),
                       .options = std::move(options)};
  Act([&](const RunOptions& run) { return frame.Write(spec, run); });
}

void BindSession(nb::module_& module) {
  nb::class_<Session>(module, "Session")
      .def(nb::init<>())
      .def("set", [](const Session& session, const std::string& key,
                     const std::string& value) { Must(session.Set(key, value)); })
      .def("unset", &Session::Unset)
      .def("conf",
           [](const Session& session) {
             const auto settings = session.settings();
             return OptionList(settings->conf.begin(), settings->conf.end());
           })
      .def_prop_ro("timestamp_ntz",
                   [](const Session& session) { return session.settings()->timestamp_ntz; })
      .def("read", Read)
      .def("range",
           [](const Session& session, int64_t start, int64_t end, int64_t step) {
             return Checked(DataFrame::Range(session, start, end, step));
           })
      .def("from_arrow",
           [](const Session& session, const nb::capsule& stream) {
             return Checked(DataFrame::FromArrow(session, ImportTable(stream)));
           })
      .def("from_rows", [](const Session& session, const nb::list& rows, std::string_view schema,
                           bool any_number, bool by_name) {
        const auto table = MakeTable(rows, Must(ParseAnyType(schema)),
                                     {.any_number = any_number, .by_name = by_name});
        return Checked(DataFrame::FromArrow(session, table));
      });
}

void BindOperations(nb::class_<DataFrame>& frame) {
  const nb::arg given;
  const auto optional = nb::arg().none();
  frame.def("select", Operation(&DataFrame::Select))
      .def("select_expr", Operation(&DataFrame::SelectExpr))
      .def("filter", Operation<const Expr&>(&DataFrame::Filter))
      .def("with_columns", Operation(&DataFrame::WithColumns))
      .def("with_columns_renamed", Operation(&DataFrame::WithColumnsRenamed))
      .def("to_df", Operation(&DataFrame::ToDF))
      .def("drop", Operation(&DataFrame::Drop))
      .def("alias", Operation(&DataFrame::Alias))
      .def("aggregate", Operation(&DataFrame::Aggregate))
      .def("order_by", Operation(&DataFrame::OrderBy))
      .def("limit", Operation(&DataFrame::Limit))
      .def("offset", Operation(&DataFrame::Offset))
      .def("drop_duplicates", Operation(&DataFrame::DropDuplicates), optional)
      .def("union", Operation(&DataFrame::Union))
      .def("union_by_name", Operation(&DataFrame::UnionByName))
      .def("subtract", Operation(&DataFrame::Subtract))
      .def("intersect", Operation(&DataFrame::Intersect))
      .def("join", Operation(&DataFrame::Join), given, optional, given)
      .def("join_using", Operation(&DataFrame::JoinUsing))
      .def("fill_na", Operation<const Expr&, const std::optional<Names>&>(&DataFrame::FillNa),
           given, optional)
      .def("fill_columns", Operation<const NamedColumns&>(&DataFrame::FillNa))
      .def("drop_na", Operation(&DataFrame::DropNa), optional, optional)
      .def("coalesce", Operation(&DataFrame::Coalesce))
      .def("repartition", Operation(&DataFrame::Repartition), optional, given)
      .def("cache", [](const DataFrame& self) { self.Cache(); })
      .def("unpersist", &DataFrame::Unpersist)
      .def_prop_ro("is_cached", &DataFrame::is_cached)
      .def("col", [](const DataFrame& self, std::string_view name) { return Must(self.Col(name)); })
      .def("names", [](const DataFrame& self) { return Must(self.Schema())->field_names(); })
      .def("schema_json", [](const DataFrame& self) {
        return ToSparkJson(*arrow::struct_(Must(self.Schema())->fields()));
      });
}

void BindActions(nb::class_<DataFrame>& frame) {
  frame
      .def("count",
           [](const DataFrame& self) {
             return Act([&](const RunOptions& run) { return self.Count(run); });
           })
      .def("collect", Collect)
      .def("rows", [](const DataFrame& self) { return RowStream(self); })
      .def("export_table", [](const DataFrame& self) { return ExportTable(ToTable(self)); })
      .def("export_stream", ExportStream)
      .def("export_schema",
           [](const DataFrame& self) { return ExportSchema(*Must(self.Schema())); })
      .def("write", Write)
      .def("show",
           [](const DataFrame& self, int64_t rows, int truncate, bool vertical) {
             const ShowOptions options{.rows = rows, .truncate = truncate, .vertical = vertical};
             return ToText(Act([&](const RunOptions& run) { return self.Show(options, run); }));
           })
      .def("to_html",
           [](const DataFrame& self, int64_t rows, int truncate) {
             const ShowOptions options{.rows = rows, .truncate = truncate};
             return ToText(Act([&](const RunOptions& run) { return self.ToHtml(options, run); }));
           })
      .def("explain",
           [](const DataFrame& self, std::string_view mode) {
             return ToText(Act([&](const RunOptions& run) { return self.Explain(mode, run); }));
           })
      .def("input_files", [](const DataFrame& self) { return Must(self.InputFiles()); });
}

}  // namespace

void BindFrame(nb::module_& module) {
  nb::class_<RowStream>(module, "RowStream").def("next", &RowStream::Next);
  nb::class_<DataFrame> frame(module, "Frame");
  BindSession(module);
  BindOperations(frame);
  BindActions(frame);
}

}  // namespace ingate::python
