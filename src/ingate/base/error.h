// How an operation fails. A bad record is data and never an error; see record/fault.h.
#pragma once

#include <cstdint>
#include <string_view>

#include <arrow/result.h>
#include <arrow/status.h>

namespace ingate {

using arrow::Result;
using arrow::Status;

/// Whose move it is after a failure.
enum class ErrorKind : uint8_t {
  kCouldNotRun,  ///< The machine's: I/O, memory, a catalog.
  kUsage,        ///< The caller's: a wrong flag, option, schema or contract.
  kRefused,      ///< The supplier's: the delivery is ambiguous or too dirty.
  kUnreadable,   ///< The supplier's: one file cannot be read as a whole.
  kInterrupted,  ///< A stop was requested.
};

/// Gives the status its kind. Subclasses carry more.
class ErrorDetail : public arrow::StatusDetail {
 public:
  explicit ErrorDetail(ErrorKind kind) : kind_(kind) {}
  ErrorKind kind() const { return kind_; }
  const char* type_id() const override { return "ingate::ErrorDetail"; }
  std::string ToString() const override;

 private:
  ErrorKind kind_;
};

// Each message reads "[CONDITION] text". The condition is Spark's name where Spark has one; the
// text gives the place, the cause and a next step.
Status UsageError(std::string_view condition, std::string_view text);
Status Refusal(std::string_view condition, std::string_view text);
Status Unreadable(std::string_view condition, std::string_view text);
Status CouldNotRun(std::string_view condition, std::string_view text);
Status Interrupted();

/// "[IO_ERROR] Cannot <action> <path>: <what `error_number` means>."
Status SystemError(std::string_view action, std::string_view path, int error_number);

/// A failure that came from a library counts as kCouldNotRun.
ErrorKind KindOf(const Status& status);

}  // namespace ingate
