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
#include "ingate/csv/layout.h"
#include "ingate/io/listing.h"
#include "ingate/io/rewindable_input.h"
#include "ingate/record/parsed_block.h"
#include "ingate/record/read_options.h"
#include "ingate/scan/block_reader.h"
#include "ingate/schema/column_names.h"
#include "ingate/survey/ballot.h"
#include "ingate/survey/findings.h"
#include "ingate/survey/readings.h"
#include "ingate/survey/verdict.h"

namespace ingate {

struct FileSurvey {
  TextSource source;
  Findings findings;
  /// Up to and with the header.
  SkippedLines skipped;
  /// For each column.
  std::vector<Spelling> spellings;

  Election election;
  Ballot sample;
  std::vector<Reading> readings;
};

/// How a file's values fared under the chosen readings.
struct Returns {
  /// The rejected values that fit some other reading.
  Ballot misfits;
  /// For each column.
  std::vector<int64_t> accepted;

  void Add(const Returns& later, int64_t first_line);
};

/// Safe to share among threads.
class Surveyor {
 public:
  /// The arguments outlive the surveyor.
  Surveyor(const arrow::Schema& schema, const ColumnNames& names, const ReadOptions& options,
           StopToken stop);

  /// Opens the file. `readings`, if any, come from Reconsider and are taken as they are.
  Result<FileSurvey> Survey(const SourceFile& file,
                            const std::optional<std::vector<Reading>>& readings) const;

  /// Lines count from the start of the block.
  Returns Count(const FileSurvey& survey, const ParsedBlock& block) const;

  /// Gives the readings under which the file must be read again, or nothing if the survey stands.
  /// Refuses a file that turns out to be ambiguous. `complete`: the returns cover the whole file.
  Result<std::optional<std::vector<Reading>>> Reconsider(const SourceFile& file,
                                                         const FileSurvey& survey,
                                                         const Returns& returns,
                                                         bool complete) const;

 private:
  enum class Depth : uint8_t { kAsNeeded, kUntilShown, kWholeFile };

  /// Fills all but the spellings and the format, and gives the layout to read everything as text.
  Result<csv::Layout> Open(const SourceFile& file, FileSurvey* survey) const;
  Status Vote(csv::Layout layout, Depth depth, FileSurvey* survey) const;
  void Settle(csv::Layout layout, FileSurvey* survey) const;

  const arrow::Schema& schema_;
  const ColumnNames& names_;
  const ReadOptions& options_;
  StopToken stop_;
  Readings readings_;
  /// A pipe is a run's only source, and is opened once.
  mutable std::shared_ptr<RewindableInput> pipe_;
  /// The same columns, all STRING.
  std::shared_ptr<arrow::Schema> text_schema_;
};

}  // namespace ingate
