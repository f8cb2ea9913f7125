#include "ingate/api/ingate.h"

#include "ingate/base/parallel.h"

namespace ingate {
namespace {

Result<RunResult> RunGuarded(const LoadOptions& options, bool dry_run) {
  RunResult result;
  ARROW_RETURN_NOT_OK(Guarded([&] { return RunGate(options, dry_run).Value(&result); }));
  return result;
}

}  // namespace

Result<RunResult> Load(const LoadOptions& options) { return RunGuarded(options, false); }

Result<RunResult> Check(const LoadOptions& options) { return RunGuarded(options, true); }

}  // namespace ingate
