#include <unistd.h>

#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "commands.h"
#include "ingate/base/text.h"

namespace ingate {
namespace {

struct InferArguments : ReadingFlags {
  bool ddl = false;
};

Status RunInfer(InferArguments* arguments) {
  ARROW_RETURN_NOT_OK(AddReaderOptions(arguments->reader_options, &arguments->options.options));
  ARROW_ASSIGN_OR_RAISE(const Inference inference, Infer(arguments->options));
  if (arguments->ddl) {
    // DDL has no escapes, so only a file or a pipe gets the names as they are.
    const std::string ddl = ToDdl(inference);
    std::cerr << Explain(inference);
    std::cout << (isatty(STDOUT_FILENO) != 0 ? Printable(ddl) : ddl) << '\n';
  } else {
    std::cout << ToContract(inference);
  }
  return std::cout.flush() ? Status::OK() : SystemError("write to", "standard output", errno);
}

}  // namespace

void ReadingFlags::AddTo(CLI::App* command) {
  constexpr int kMostThreads = 1024;
  command->add_option("--format", options.format, "csv or json; by default as the name says")
      ->type_name("F");
  command
      ->add_option("--option", reader_options,
                   "One of Spark's reader options, such as sep=';' or encoding=windows-1251")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command->add_option("--threads", options.threads, "By default, one for each core")
      ->check(CLI::Range(1, kMostThreads).description(""))
      ->type_name("N");
}

Command AddInferCommand(CLI::App* app) {
  const auto arguments = std::make_shared<InferArguments>();
  CLI::App* command = app->add_subcommand("infer", "Read whole files and print a draft contract");
  command
      ->add_option("SOURCE", arguments->options.sources,
                   "Files, folders and globs, or - for standard input")
      ->type_name("");
  command->add_flag("--ddl", arguments->ddl,
                    "Print the schema alone, and the reasons on standard error");
  command->add_flag("--spark", arguments->options.spark,
                    "Widen until every value fits, as Spark does");
  arguments->AddTo(command);
  command->footer("Example:\n  ingate infer orders.csv > orders.yaml");
  return {command, [arguments] { return RunInfer(arguments.get()); }};
}

}  // namespace ingate
