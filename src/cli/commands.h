// What the commands share.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ingate/api/ingate.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}  // namespace CLI

namespace ingate {

struct Command {
  const CLI::App* app;
  /// Call it once the arguments are parsed.
  std::function<Status()> run;
};

Command AddInferCommand(CLI::App* app);
Command AddPeekCommand(CLI::App* app);

/// Adds each KEY=VALUE of --option.
Status AddReaderOptions(const std::vector<std::string>& given, OptionList* options);

/// The flags that say how files without a contract are read.
struct ReadingFlags {
  InferOptions options;
  std::vector<std::string> reader_options;

  void AddTo(CLI::App* command);
};

}  // namespace ingate
