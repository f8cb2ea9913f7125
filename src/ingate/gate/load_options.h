#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/error.h"
#include "ingate/base/options.h"
#include "ingate/gate/budget.h"
#include "ingate/table/table.h"

namespace ingate {

/// What an append does with a file that the table has met before in another form.
enum class OnKnown : uint8_t { kRefuse, kAppend, kSkip };

struct Progress {
  /// As stored. The total is 0 for a pipe.
  int64_t bytes_read = 0;
  int64_t bytes_total = 0;
  int64_t records = 0;
  int64_t bad_records = 0;
};

/// What is unset or empty here comes from the contract file, or else from the defaults.
struct LoadOptions {
  /// Files, folders and globs, or "-" for standard input.
  std::vector<std::string> sources;
  /// The path of a YAML contract.
  std::string contract;
  /// Spark DDL or schema JSON, or "@" and the path of a file that holds either.
  std::string schema;
  /// The table's folder.
  std::string to;
  /// Default: `to` with "_quarantine" added.
  std::string quarantine;
  /// Default: by each file's extension.
  std::string format;
  /// Spark's reader options.
  OptionList options;
  std::vector<std::string> partition_by;
  /// Default: append.
  std::optional<WriteMode> write_mode;
  /// Defaults: 1% and 50%.
  std::optional<Budget> warn_above;
  std::optional<Budget> fail_above;
  /// For a known path with new content, and for known records under a new path. Default: refuse.
  std::optional<OnKnown> on_change;
  std::optional<OnKnown> on_duplicate;
  /// Default: every core.
  std::optional<int> threads;
  /// Default: 10,000.
  std::optional<int64_t> max_partitions;

  /// The run ends early, and publishes nothing, once this is set.
  const std::atomic<bool>* stop = nullptr;
  /// Called for each block, from any thread but one call at a time. It must be quick.
  std::function<void(const Progress&)> on_progress;
  /// Called once if the run has to wait for another on the same table.
  std::function<void()> on_wait;
  /// How much text is parsed at a time; 0 chooses. It changes the speed, never the result.
  int64_t block_bytes = 0;
};

/// A setting that flags, keywords and contract files all give as text.
struct LoadSetting {
  /// As a keyword and in a contract. The flag has "-" for "_".
  std::string_view name;
  /// What the value looks like, and what it is for.
  std::string_view shape;
  std::string_view help;
  Status (*set)(std::string_view name, const std::string& value, LoadOptions* options);
};

std::span<const LoadSetting> LoadSettings();

/// Sets one of LoadSettings by name.
Status SetLoadOption(std::string_view name, const std::string& value, LoadOptions* options);

}  // namespace ingate
