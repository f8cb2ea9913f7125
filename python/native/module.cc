// ingate._native, whose types are in ingate/_native.pyi.

#include <nanobind/stl/string_view.h>

#include "bridge.h"
#include "ingate/base/version.h"

NB_MODULE(_native, module) {
  using ingate::ErrorKind;
  // Scripts keep frames and columns in globals, which Python need not free before it exits.
  nanobind::set_leak_warnings(false);
  nanobind::enum_<ErrorKind>(module, "ErrorKind")
      .value("COULD_NOT_RUN", ErrorKind::kCouldNotRun)
      .value("USAGE", ErrorKind::kUsage)
      .value("REFUSED", ErrorKind::kRefused)
      .value("UNREADABLE", ErrorKind::kUnreadable)
      .value("INTERRUPTED", ErrorKind::kInterrupted);
  module.def("version", ingate::Version);
  ingate::python::BindGate(module);
  ingate::python::BindExpr(module);
  ingate::python::BindFrame(module);
}
