// Reads whole files in parallel, and adds up what their blocks hold.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/infer/infer.h"
#include "ingate/infer/profile.h"
#include "ingate/infer/settings.h"
#include "ingate/io/input.h"
#include "ingate/json/syntax.h"
#include "ingate/survey/csv_head.h"

namespace ingate::infer {

/// What the start of a file shows. Exactly one of `csv` and `json` is set once it is open.
struct FileLayout {
  std::string path;
  std::optional<CsvHead> csv;
  std::optional<json::Framing> json;
  /// For CSV: a name for each field.
  std::vector<std::string> names;
  /// Whether the header has a name twice, so that only positions tell the columns apart.
  bool repeats_name = false;
  /// Why ignoreCorruptFiles set the file aside. Then nothing else of it counts.
  Status failure;

  /// Each point in words.
  std::vector<std::string> Describe() const;
};

struct Column {
  std::string name;
  /// Whether its place in the header is empty.
  bool unnamed = false;
  std::unique_ptr<Profile> profile;
};

struct Census {
  std::vector<FileLayout> files;
  bool is_json = false;
  /// As the headers list them, or for JSON by name.
  std::vector<Column> columns;
  int64_t records = 0;
  /// The good records that voted.
  int64_t sampled = 0;
  SkippedLines skipped;
  /// By ReasonName.
  std::map<std::string, Sighting> bad;
  std::map<int64_t, Sighting> widths;

  Sighting AllBad() const;

  /// "line 412", with the file's name if there are several.
  std::string PlaceOf(const Sighting& sighting) const;
};

class Counting;

struct CensusPlan {
  /// Without values there are no columns.
  bool values = true;
  /// Sees each file before it is read.
  std::function<Status(Input*)> preview;
  /// Takes the place of guessing how a file is laid out. Its format counts with the `Counting`.
  std::function<Result<TextSource>(const SourceFile&, Counting*, FileLayout*)> open;
  /// Decides whether the census goes on after a file that cannot be read to its end.
  std::function<Status(const SourceFile&, const Status&)> on_failure;
  /// Takes the place of the options' flag.
  std::optional<StopToken> stop;
};

Result<std::vector<SourceFile>> ListFiles(const InferOptions& options, const Settings& settings);

/// After a failure, `census` holds what came before it.
Status TakeCensus(const std::vector<SourceFile>& files, const InferOptions& options,
                  const Settings& settings, const CensusPlan& plan, Census* census);

}  // namespace ingate::infer
