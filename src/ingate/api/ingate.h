// The ingate library.
//
//   ingate::LoadOptions options;
//   options.sources = {"orders.csv"};
//   options.schema = "order_id STRING NOT NULL, qty INT";
//   options.to = "lake/orders";
//   ARROW_ASSIGN_OR_RAISE(const ingate::RunResult result, ingate::Load(options));
//   std::cout << ingate::Summarize(result);
//
// Nothing throws. KindOf says whose move it is after an error, and RefusedRun gives the counts and
// sample rejects of a refusal.
#pragma once

#include "ingate/base/error.h"
#include "ingate/base/version.h"
#include "ingate/frame/data_frame.h"
#include "ingate/gate/gate.h"
#include "ingate/gate/load_options.h"
#include "ingate/gate/run_result.h"
#include "ingate/infer/infer.h"
#include "ingate/report/draft.h"
#include "ingate/report/progress_bar.h"
#include "ingate/report/summary.h"

namespace ingate {

/// Checks the sources against the contract. Good records go to the table, and bad ones to the
/// quarantine. Several threads may load at once; loads into one table take turns.
Result<RunResult> Load(const LoadOptions& options);

/// Gives the verdict and the counts of Load, and writes nothing.
Result<RunResult> Check(const LoadOptions& options);

/// Reads the sources to their ends and drafts a contract for them. ToContract gives its text.
Result<Inference> Infer(const InferOptions& options);

inline constexpr int kPeekLines = 10;

/// Shows the first `lines` of one file, its layout, and how many fields its records have.
Result<FileOutline> Peek(const InferOptions& options, int lines = kPeekLines);

}  // namespace ingate
