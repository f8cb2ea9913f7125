// The ingate command. It only translates flags to the library's options.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "commands.h"
#include "ingate/api/ingate.h"
#include "ingate/base/parallel.h"
#include "ingate/base/text.h"

namespace ingate {
namespace {

constexpr int kExitCouldNotRun = 1;
constexpr int kExitUsage = 2;
constexpr int kExitRefused = 3;

std::atomic<bool> stop_requested = false;
std::atomic<int> stop_signal = 0;

// The first signal lets the run remove what it staged. The handler then resets, so a second one
// ends the process at once, which is safe too.
void StopOnSignals() {
  struct sigaction action{};
  action.sa_handler = [](int signal) {
    stop_signal = signal;
    stop_requested = true;
  };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // Past a limit on file sizes, a write then fails with a message.
  std::signal(SIGXFSZ, SIG_IGN);
}

struct Arguments {
  LoadOptions options;
  std::vector<std::string> reader_options;
  std::map<const LoadSetting*, std::optional<std::string>> settings;
  bool json = false;
};

std::string FlagOf(const LoadSetting& setting) {
  std::string flag = std::string("--").append(setting.name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

CLI::App* AddGateCommand(CLI::App* app, const std::string& name, const std::string& description,
                         Arguments* arguments) {
  CLI::App* command = app->add_subcommand(name, description);
  command
      ->add_option("SOURCE", arguments->options.sources,
                   "Files, folders and globs, or - for standard input")
      ->type_name("");
  command
      ->add_option("--contract", arguments->options.contract,
                   "A YAML file of these settings; flags win over it")
      ->type_name("FILE");
  for (const LoadSetting& setting : LoadSettings()) {
    command->add_option(FlagOf(setting), arguments->settings[&setting], std::string(setting.help))
        ->type_name(std::string(setting.shape));
  }
  command
      ->add_option("--option", arguments->reader_options,
                   "One of Spark's reader options, such as sep=';' or encoding=windows-1251")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command->add_flag("--json", arguments->json, "Print the run result as JSON");
  command->footer(
      "Example:\n  ingate " + name +
      " orders.csv --schema \"order_id STRING NOT NULL, qty INT\" --to lake/orders\n\n"
      "Exit status: 0 loaded, or nothing new; 1 could not run; 2 wrong usage or contract;\n"
      "3 delivery refused.");
  return command;
}

Status ApplySettings(Arguments* arguments) {
  for (const auto& [setting, value] : arguments->settings) {
    if (value) ARROW_RETURN_NOT_OK(setting->set(FlagOf(*setting), *value, &arguments->options));
  }
  return AddReaderOptions(arguments->reader_options, &arguments->options.options);
}

Result<RunResult> RunWithProgress(Arguments* arguments, bool dry_run) {
  ARROW_RETURN_NOT_OK(ApplySettings(arguments));
  LoadOptions options = arguments->options;
  ProgressBar bar(stderr);
  if (isatty(STDERR_FILENO) != 0) {
    options.on_progress = [&bar](const Progress& progress) { bar.Show(progress); };
  }
  options.on_wait = [] { std::cerr << "Waiting for another run on this table.\n"; };
  options.stop = &stop_requested;
  StopOnSignals();
  return dry_run ? Check(options) : Load(options);
}

int Fail(const Status& status) {
  std::cerr << "ingate: " << status.message() << '\n';
  switch (KindOf(status)) {
    case ErrorKind::kUsage:
      return kExitUsage;
    case ErrorKind::kRefused:
    case ErrorKind::kUnreadable:
      return kExitRefused;
    case ErrorKind::kInterrupted:
      // Dying of the signal tells a calling shell to stop too.
      std::raise(stop_signal);
      break;
    case ErrorKind::kCouldNotRun:
      break;
  }
  return kExitCouldNotRun;
}

int RunGateCommand(Arguments* arguments, bool dry_run) {
  const Result<RunResult> outcome = RunWithProgress(arguments, dry_run);
  if (const RunResult* result = outcome.ok() ? &*outcome : RefusedRun(outcome.status())) {
    const bool color = isatty(STDOUT_FILENO) != 0 && secure_getenv("NO_COLOR") == nullptr;
    std::cout << (arguments->json ? ToJson(*result) + '\n' : Summarize(*result, color))
              << std::flush;
  }
  return outcome.ok() ? EXIT_SUCCESS : Fail(outcome.status());
}

int Main(int argc, char** argv) {
  CLI::App app(
      "Checks files against a contract: good records go to a table, bad ones to a quarantine.",
      "ingate");
  app.set_version_flag("--version", std::string("ingate ").append(Version()));
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(38);
  Arguments arguments;
  AddGateCommand(&app, "load", "Load files into a table and its quarantine", &arguments);
  const CLI::App* check =
      AddGateCommand(&app, "check", "Give the same verdict as load, and write nothing", &arguments);
  const std::vector<Command> commands = {AddInferCommand(&app), AddPeekCommand(&app)};
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == EXIT_SUCCESS ? EXIT_SUCCESS : kExitUsage;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return kExitUsage;
  }
  for (const Command& command : commands) {
    if (!command.app->parsed()) continue;
    const Status status = command.run();
    return status.ok() ? EXIT_SUCCESS : Fail(status);
  }
  return RunGateCommand(&arguments, check->parsed());
}

}  // namespace

Status AddReaderOptions(const std::vector<std::string>& given, OptionList* options) {
  for (const std::string& option : given) {
    const size_t equals = option.find('=');
    if (equals == std::string::npos) return BadOption("--option", option, "is not KEY=VALUE.");
    options->emplace_back(option.substr(0, equals), option.substr(equals + 1));
  }
  return Status::OK();
}

}  // namespace ingate

int main(int argc, char** argv) {
  int exit_status = 0;
  const ingate::Status status = ingate::Guarded([&] {
    exit_status = ingate::Main(argc, argv);
    return ingate::Status::OK();
  });
  return status.ok() ? exit_status : ingate::Fail(status);
}
