// Counts a ballot: the reading that fits most values wins, and a tie that matters is refused.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/survey/ballot.h"
#include "ingate/survey/readings.h"

namespace ingate {

struct Verdict {
  /// For each column.
  std::vector<Reading> readings;
  /// Set if these votes are all there are.
  Status refusal;
  /// The same for each ambiguous column, without the file's name.
  std::map<int32_t, std::string> doubts;
  /// Whether a value further on could be misread without a fault, or could lift the refusal.
  bool needs_more = false;
  /// Whether some column has shown nothing yet of how it is written.
  bool has_blanks = false;
};

struct Election {
  std::string path;
  const arrow::Schema* schema;
  /// For each column; kNone for one that the file lacks.
  std::vector<Question> questions;
  const Readings* readings;
  /// There a decimal comma needs quotes, and so is unlikely.
  bool comma_separated = false;
};

Verdict Decide(const Election& election, const Ballot& ballot);

}  // namespace ingate
