// Works out, for each file, the options that the user left unset.
//
// Spellings are chosen from the first records, so that a file is read once. The values that the
// choice then rejects show whether the whole file would have voted otherwise; see Reconsider.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/error.h"
#include "ingate/base/stop.h"
#include "ingate/io/listing.h"
#include "ingate/io/rewindable_input.h"
#include "ingate/record/parsed_block.h"
#include "ingate/record/read_options.h"
#include "ingate/scan/block_reader.h"
#include "ingate/schema/column_names.h"
#include "ingate/survey/ballot.h"
#include "ingate/survey/findings.h"
#include "ingate/survey/opening.h"
#include "ingate/survey/readings.h"
#include "ingate/survey/source_format.h"
#include "ingate/survey/verdict.h"

namespace ingate {

struct FileSurvey {
  TextSource source;
  Findings findings;
  /// Up to and with the header.
  SkippedLines skipped;
  bool may_end_in_total = false;
  /// For each node.
  std::vector<Spelling> spellings;
  hive::PathColumns path_columns;

  Election election;
  Ballot sample;
  std::vector<Reading> readings;
};

/// The vote of a whole file.
struct Recount {
  std::vector<Reading> readings;
  Ballot votes;
};

/// How a file's values fared under the chosen readings.
struct Returns {
  /// The rejected values that fit some other reading.
  Ballot misfits;
  /// For each node.
  std::vector<int64_t> accepted;
  /// As in ParsedBlock.
  std::vector<std::string> unknown_keys;
  std::vector<bool> keys_seen;
  std::vector<std::string> conflicts;

  void Add(const Returns& later, int64_t first_line);
};

/// Safe to share among threads.
class Surveyor {
 public:
  /// What `expected` points to outlives the surveyor. Without a format, each file's text tells.
  Surveyor(const Expectation& expected, std::optional<SourceFormat> format, StopToken stop);

  /// The NodeSchema, by whose fields faults and spellings go.
  const arrow::Schema& nodes() const { return *nodes_; }

  /// Opens the file. A `recount` comes from Reconsider, and is taken as it is.
  Result<FileSurvey> Survey(const SourceFile& file, const std::optional<Recount>& recount) const;

  /// Lines count from the start of the block.
  Returns Count(const FileSurvey& survey, const ParsedBlock& block) const;

  /// Adds the drift that shows only in the records, as it does in JSON.
  void AddDrift(const Returns& returns, Findings* findings) const;

  /// Gives the readings under which the file must be read again, or nothing if the survey stands.
  /// Refuses a file that turns out to be ambiguous. `complete`: the returns cover the whole file.
  Result<std::optional<Recount>> Reconsider(const SourceFile& file, const FileSurvey& survey,
                                            const Returns& returns, bool complete) const;

 private:
  enum class Depth : uint8_t { kAsNeeded, kUntilShown, kWholeFile };

  /// Fills all but the spellings and the format.
  Result<Opening> Open(const SourceFile& file, FileSurvey* survey) const;
  Status Vote(const Opening& opening, Depth depth, FileSurvey* survey) const;
  void Settle(const Opening& opening, FileSurvey* survey) const;

  Expectation expected_;
  std::optional<SourceFormat> format_;
  StopToken stop_;
  Readings readings_;
  std::shared_ptr<arrow::Schema> nodes_;
  /// A pipe is a run's only source, and is opened once.
  mutable std::shared_ptr<RewindableInput> pipe_;
  /// The same columns, all STRING.
  std::shared_ptr<arrow::Schema> text_schema_;
};

}  // namespace ingate
