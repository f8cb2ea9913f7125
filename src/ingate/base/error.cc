#include "ingate/base/error.h"

#include <memory>
#include <string>
#include <system_error>

#include <fmt/core.h>

namespace ingate {
namespace {

Status Make(arrow::StatusCode code, ErrorKind kind, std::string_view condition,
            std::string_view text) {
  return {code, fmt::format("[{}] {}", condition, text), std::make_shared<ErrorDetail>(kind)};
}

}  // namespace

std::string ErrorDetail::ToString() const {
  switch (kind_) {
    case ErrorKind::kUsage:
      return "wrong usage";
    case ErrorKind::kRefused:
    case ErrorKind::kUnreadable:
      return "delivery refused";
    case ErrorKind::kInterrupted:
      return "interrupted";
    case ErrorKind::kCouldNotRun:
      break;
  }
  return "could not run";
}

Status UsageError(std::string_view condition, std::string_view text) {
  return Make(arrow::StatusCode::Invalid, ErrorKind::kUsage, condition, text);
}

Status Refusal(std::string_view condition, std::string_view text) {
  return Make(arrow::StatusCode::Invalid, ErrorKind::kRefused, condition, text);
}

Status Unreadable(std::string_view condition, std::string_view text) {
  return Make(arrow::StatusCode::Invalid, ErrorKind::kUnreadable, condition, text);
}

Status CouldNotRun(std::string_view condition, std::string_view text) {
  return Make(arrow::StatusCode::IOError, ErrorKind::kCouldNotRun, condition, text);
}

Status Interrupted() {
  return Make(arrow::StatusCode::Cancelled, ErrorKind::kInterrupted, "INTERRUPTED",
              "The run was stopped. Nothing was published.");
}

Status SystemError(std::string_view action, std::string_view path, int error_number) {
  return CouldNotRun("IO_ERROR", fmt::format("Cannot {} {}: {}.", action, path,
                                             std::generic_category().message(error_number)));
}

ErrorKind KindOf(const Status& status) {
  const auto* detail = dynamic_cast<const ErrorDetail*>(status.detail().get());
  return detail != nullptr ? detail->kind() : ErrorKind::kCouldNotRun;
}

}  // namespace ingate
