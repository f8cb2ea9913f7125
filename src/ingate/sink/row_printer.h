#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "ingate/base/error.h"
#include "ingate/record/texts.h"
#include "ingate/sink/plan.h"

namespace ingate::sink {

/// The text of a file in CSV, JSON or plain lines, as UTF-8. Safe to share among threads.
struct RowPrinter {
  static Result<RowPrinter> Make(const WritePlan& plan);

  std::string header;

  /// Adds a line to `out` for each row of the stored columns, or refuses one that would not read
  /// back. `memory` is the calling thread's own.
  std::function<Status(std::span<const Elements> columns, std::vector<Texts>* memory, Texts* out)>
      print;
};

/// Refuses to add the plan's CSV files to one whose first line shows other columns.
Status CheckCsvFile(const WritePlan& plan, const std::string& path);

}  // namespace ingate::sink
