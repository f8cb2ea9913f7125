#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "commands.h"

namespace ingate {
namespace {

struct PeekArguments : ReadingFlags {
  int lines = kPeekLines;
};

Status RunPeekCommand(PeekArguments* arguments) {
  ARROW_RETURN_NOT_OK(AddReaderOptions(arguments->reader_options, &arguments->options.options));
  ARROW_ASSIGN_OR_RAISE(const FileOutline outline, Peek(arguments->options, arguments->lines));
  std::cout << Describe(outline) << std::flush;
  return outline.failure;
}

}  // namespace

Command AddPeekCommand(CLI::App* app) {
  constexpr int kMostLines = 10'000;
  const auto arguments = std::make_shared<PeekArguments>();
  CLI::App* command =
      app->add_subcommand("peek", "Show a file's first lines, its layout and its field counts");
  command->add_option("FILE", arguments->options.sources, "A file, or - for standard input")
      ->type_name("");
  command->add_option("--lines", arguments->lines, "How many raw lines to show")
      ->check(CLI::Range(1, kMostLines).description(""))
      ->type_name("N");
  arguments->AddTo(command);
  return {command, [arguments] { return RunPeekCommand(arguments.get()); }};
}

}  // namespace ingate
