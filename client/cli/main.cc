// Parses the command line of `isosign`, with the flags that every command has,
// and runs the command that it names.

#include <grpc/support/log.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/command_parser.h"
#include "client/cli/commands.h"
#include "client/cli/help.h"
#include "client/programs/terminal.h"
#include "common/flags.h"

namespace isosign::cli {
namespace {

constexpr int kMaxWorkers = 1024;

// Says why a call is being retried. It does so once, and only on a terminal.
void ShowRetry(const absl::Status& status) {
  static bool shown = isatty(STDERR_FILENO) == 0;
  if (std::exchange(shown, true)) return;
  programs::PrintLine(
      stderr, absl::StrCat("isosign: trying again: ", status.message()));
}

// Returns the arguments in reverse, as CLI11 wants them. CLI11 would take the
// word after `--context=` for the value, so that becomes two words, the second
// empty.
std::vector<std::string> ReversedWords(const std::vector<std::string>& argv) {
  std::vector<std::string> words;
  for (int i = static_cast<int>(argv.size()) - 1; i > 0; --i) {
    std::string word = argv[i];
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      word.pop_back();
      words.emplace_back();
    }
    words.push_back(std::move(word));
  }
  return words;
}

// The whole command line.
class CommandLine {
 public:
  CommandLine(int argc, const char* const* argv) : words_(argv, argv + argc) {
    app_.fallthrough();  // Commands inherit this setting and the next.
    app_.require_subcommand(0, 1);
    app_.footer(help::kMain);
    app_.set_version_flag("--version", "isosign " ISOSIGN_VERSION);
    AddGlobalFlags();
    AddCommands(commands_, app_);
  }

  // Parses the command line, runs its command, and returns the exit code.
  int Run() {
    try {
      app_.parse(ReversedWords(words_));
    } catch (const CLI::ParseError& error) {
      // After a command, --version was meant for it, and must not exit with 0.
      const bool misplaced = error.get_name() == "CallForVersion" &&
                             !app_.get_subcommands().empty();
      if (error.get_exit_code() == 0 && !misplaced) return app_.exit(error);
      // A parse that fails may not have reached the flag.
      global_.json = std::ranges::count(words_, "--json") != 0;
      return Refuse(misplaced ? "this command takes no --version"
                              : error.what());
    }
    const CommandParser* chosen = commands_.ChosenCommand();
    if (chosen == nullptr) return Refuse("");
    if (const char* problem = chosen->AsciiProblem()) return Refuse(problem);
    return RunCommand(global_, chosen->data(), chosen->command());
  }

 private:
  int Refuse(const std::string& problem) const {
    const CommandParser* chosen = commands_.ChosenCommand();
    return RefuseCommand(global_,
                         chosen != nullptr ? chosen->data() : CommandData(),
                         UsageError(problem));
  }

  // Adds to `problem` the commands that may come next, and where to find help.
  absl::Status UsageError(std::string problem) const {
    std::string path = "isosign";
    const CLI::App* reached = &app_;
    while (!reached->get_subcommands().empty()) {
      reached = reached->get_subcommands().front();
      absl::StrAppend(&path, " ", reached->get_name());
    }
    std::vector<std::string> names;
    for (const CLI::App* command : reached->get_subcommands({})) {
      names.push_back(command->get_name());
    }
    if (!problem.empty()) problem += "; ";
    if (!names.empty()) {
      absl::StrAppend(&problem, "give one of the commands ",
                      absl::StrJoin(names, ", "), "; ");
    }
    return absl::InvalidArgumentError(
        absl::StrCat(problem, "see `", path, " --help`"));
  }

  void AddGlobalFlags() {
    WithVariable(AddText(app_, "--server", global_.client.server, "HOST:PORT",
                         "Where isosignd listens")
                     ->capture_default_str());
    AddTlsFlags(app_, global_.client.tls);
    WithVariable(AddText(app_, "--tls-server-name",
                         global_.client.tls_server_name, "NAME",
                         "The name in the server's certificate, if not HOST"));
    AddDuration(app_, "--timeout", global_.client.timeout,
                "The deadline of each call to the server");
    WithVariable(AddDuration(app_, "--retry-for", global_.client.retry_for,
                             "For how long a failed call is tried again"));
    global_.client.on_retry = ShowRetry;
    app_.add_flag("--json", global_.json,
                  "Print the result as one JSON object");
    app_.add_flag("--allow-broken", global_.allow_broken,
                  "Let this program compute with broken algorithms");
    AddText(app_, "--backend", global_.backend, "NAME",
            "For local work: auto, portable, mulx, ifma or arm64");
    app_.add_option("--workers", global_.workers, "Threads for local work")
        ->check(CLI::Range(1, kMaxWorkers).description(""))
        ->type_name("N");
  }

  const std::vector<std::string> words_;
  CLI::App app_{"Signs and verifies with the keys of an isosignd server.",
                "isosign"};
  GlobalOptions global_;
  CommandTable commands_{global_, words_};
};

}  // namespace
}  // namespace isosign::cli

int main(int argc, char** argv) {
  // A closed pipe is then an error with exit code 2, like any other.
  std::signal(SIGPIPE, SIG_IGN);
  // gRPC would log each failure to connect, which we explain ourselves.
  if (std::getenv("GRPC_VERBOSITY") == nullptr) {
    gpr_set_log_function([](gpr_log_func_args*) {});
  }
  return isosign::cli::CommandLine(argc, argv).Run();
}
