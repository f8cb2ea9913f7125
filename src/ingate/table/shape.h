// An append must have the table's columns (names, types and order) and partition columns.
#pragma once

#include <string>

#include "ingate/base/error.h"
#include "ingate/table/run_log.h"
#include "ingate/table/table.h"

namespace ingate {

Status CheckFitsCommit(const TableWrite& write, const std::string& table,
                       const TableCommit& commit);

/// Goes by the folders of `file`, a path within the table.
Status CheckFitsFolders(const TableWrite& write, const std::string& table, const std::string& file);

/// For a folder that another program made: goes by the footer and the folders of `file`, a path
/// within the table.
Status CheckFitsFile(const TableWrite& write, const std::string& table, const std::string& file);

}  // namespace ingate
