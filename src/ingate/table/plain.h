// Where a PlainWrite differs from a run of the gate: what it accepts, replaces and calls its files.
#pragma once

#include <string>

#include "ingate/base/error.h"
#include "ingate/table/checks.h"
#include "ingate/table/run_log.h"
#include "ingate/table/table.h"

namespace ingate {

Result<Places> CheckPlainPlace(const TableWrite& write);

/// The state's `files_to_remove` are all those that the write may come to replace.
Result<TableState> CheckPlainWrite(const TableWrite& write, const std::string& table,
                                   const RunLog& log);

/// Settles which files the commit removes, and gives its own the names that Spark would.
Status MakeCommitPlain(const TableWrite& write, const TableState& state, TableCommit* commit);

}  // namespace ingate
