// The gate and inference. Results cross as JSON.

#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bridge.h"
#include "ingate/api/ingate.h"
#include "ingate/base/text.h"

namespace ingate::python {
namespace {

template <typename T, typename Options>
Result<T> RunInterruptibly(Result<T> (*task)(const Options&), Options options) {
  Action action;
  options.stop = action.options().stop;
  return action.Run([&] { return task(options); });
}

// The error's kind and message, then the result's JSON and summary.
using Outcome = std::tuple<std::optional<ErrorKind>, std::string, std::string, std::string>;

Outcome RunGateFromPython(const std::vector<nb::bytes>& sources, const nb::bytes& contract,
                          const std::vector<std::pair<std::string, nb::bytes>>& settings,
                          OptionList reader_options, std::vector<std::string> partition_by,
                          bool dry_run) {
  LoadOptions options{.contract = FromBytes(contract),
                      .options = std::move(reader_options),
                      .partition_by = std::move(partition_by)};
  for (const nb::bytes& source : sources) options.sources.push_back(FromBytes(source));
  Status status;
  for (const auto& [name, value] : settings) {
    status &= SetLoadOption(name, FromBytes(value), &options);
  }
  const Result<RunResult> outcome =
      status.ok() ? RunInterruptibly(dry_run ? Check : Load, std::move(options)) : status;
  const RunResult* result = outcome.ok() ? &*outcome : RefusedRun(outcome.status());
  return {outcome.ok() ? std::nullopt : std::optional(KindOf(outcome.status())),
          AsUtf8(outcome.status().message()), result != nullptr ? ToJson(*result) : "",
          result != nullptr ? Summarize(*result) : ""};
}

// The schema, its options, the contract, the explanation, the records and the bad ones.
using Draft = std::tuple<std::string, OptionList, std::string, std::string, int64_t, int64_t>;

std::tuple<std::optional<ErrorKind>, std::string, std::optional<Draft>> InferFromPython(
    const std::vector<nb::bytes>& sources, std::string format, OptionList reader_options,
    bool spark, std::optional<int> threads) {
  InferOptions options{.format = std::move(format),
                       .options = std::move(reader_options),
                       .spark = spark,
                       .threads = threads};
  for (const nb::bytes& source : sources) options.sources.push_back(FromBytes(source));
  const Result<Inference> found = RunInterruptibly(Infer, std::move(options));
  if (!found.ok()) return {KindOf(found.status()), AsUtf8(found.status().message()), std::nullopt};
  return {std::nullopt, "",
          Draft(ToDdl(*found), found->options, ToContract(*found), Explain(*found), found->records,
                found->bad_records)};
}

}  // namespace

void BindGate(nb::module_& module) {
  module.def("run_gate", RunGateFromPython);
  module.def("infer", InferFromPython, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
}

}  // namespace ingate::python
