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

Result<Inference> Infer(const InferOptions& options) {
  Inference inference;
  ARROW_RETURN_NOT_OK(Guarded([&] { return RunInference(options).Value(&inference); }));
  return inference;
}

Result<FileOutline> Peek(const InferOptions& options, int lines) {
  FileOutline outline;
  ARROW_RETURN_NOT_OK(Guarded([&] { return RunPeek(options, lines).Value(&outline); }));
  return outline;
}

}  // namespace ingate
