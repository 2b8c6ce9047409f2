#include "server/flags.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/flags.h"
#include "core/schemes/registry.h"
#include "server/base/log.h"
#include "server/keystore/providers/token_uri.h"

namespace isosign::server {
namespace {

constexpr char kCommandFlag[] = "--master-key-command";

constexpr char kFooter[] =
    R"(Each flag is also a variable and a key of the config file. A flag beats a
variable, which beats the file.

Examples:
  isosignd --data-dir /var/lib/isosign
  isosignd --default-algorithm sqisign-p324-ed25519 \
           --algorithms sqisign-p324-ed25519,ed25519
  isosignd --allow-broken --batching request --workers 2
  isosignd --listen 0.0.0.0:50051 --tls-cert server.crt --tls-key server.key \
           --tls-ca ca.crt --policy policy.txt --audit-log audit.log \
           --database postgresql://isosign@db/isosign \
           --master-key-file /run/secrets/master_key)";

// Adds a flag whose values are the `names` of an enum, in order.
template <class Enum>
CLI::Option* AddChoice(CLI::App& app, const char* flag, Enum& value,
                       std::span<const char* const> names, const char* help) {
  const std::vector<std::string> choices(names.begin(), names.end());
  const auto choose = [&value, choices](const std::string& choice) {
    value =
        static_cast<Enum>(std::ranges::find(choices, choice) - choices.begin());
  };
  return app.add_option_function<std::string>(flag, choose, help)
      ->check(CLI::IsMember(choices))
      ->type_name("NAME")
      ->default_str(names[static_cast<size_t>(value)]);
}

template <class Number>
void AddNumber(CLI::App& app, const char* flag, Number& value, int least,
               int most, const char* help) {
  app.add_option(flag, value, help)
      ->check(CLI::Range(least, most).description(""))
      ->type_name("N")
      ->capture_default_str();
}

void AddText(CLI::App& app, const char* flag, std::string& value,
             const char* type, const char* help) {
  app.add_option(flag, value, help)->type_name(type)->capture_default_str();
}

void AddFlags(CLI::App& app, Options& options, LogLevel& log_level) {
  constexpr int kMany = 1 << 20;
  const CLI::Validator not_zero(
      [](const std::string& text) {
        const bool zero = ParseDurationFlag(text, 0).has_value();
        return std::string(zero ? "it must be more than 0" : "");
      },
      "");
  // An unset shell variable must not pass for a flag that was left out.
  const CLI::Validator not_empty(
      [](const std::string& text) {
        return std::string(text.empty() ? "it cannot be empty" : "");
      },
      "");
  AddConfigFlag(app);
  AddChoice(app, "--log-level", log_level, kLogLevelNames,
            "debug adds a line for each call");

  app.option_defaults()->group("Network");
  AddText(app, "--listen", options.listen, "HOST:PORT",
          "The gRPC address; port 0 takes a free one");
  AddText(app, "--metrics-listen", options.metrics_listen, "HOST:PORT",
          "The address of GET /metrics, or 'off'");
  AddText(app, "--probe-listen", options.probe_listen, "HOST:PORT",
          "The address of GET /healthz and /readyz, or 'off'");
  AddTlsFlags(app, options.tls);
  app.add_flag("--insecure", options.insecure,
               "Listen beyond loopback without TLS");
  AddDuration(app, "--max-connection-age", options.max_connection_age,
              "When to ask a client to reconnect; 0 is never");
  AddDuration(app, "--shutdown-delay", options.shutdown_delay,
              "How long new calls are taken after SIGTERM");
  AddDuration(app, "--shutdown-grace", options.shutdown_grace,
              "How long calls may go on after that");

  app.option_defaults()->group("Keys");
  AddText(app, "--data-dir", options.data_dir, "DIR",
          "The folder of the key store");
  AddText(app, "--master-key-file", options.master_key_file, "FILE",
          "The master key, if not DIR/master.key");
  app.add_option_function<std::string>(
         "--master-key-pkcs11",
         [&options](const std::string& text) {
           for (std::string& uri : SplitTokenUris(text)) {
             options.master_key_uris.push_back(std::move(uri));
           }
         },
         "The master key in a token, with a pin-source")
      ->type_name("URI")
      ->multi_option_policy(CLI::MultiOptionPolicy::Join)
      ->check(not_empty);
  AddText(app, kCommandFlag, options.master_key_command, "COMMAND",
          "A program that prints the master key; it has no variable");
  app.get_option(kCommandFlag)->check(not_empty);
  AddDuration(app, "--master-key-timeout", options.master_key_timeout,
              "How long the token or that program may take")
      ->check(not_zero);
  AddText(app, "--database", options.database, "URI",
          "PostgreSQL as the key store, for several replicas");
  app.add_flag("--no-create", options.no_create,
               "Refuse to start without an existing store and master key");
  app.add_flag("--no-create-master-key", options.no_create_master_key,
               "Never make a master key, even with --init");
  AddDuration(app, "--destroy-delay", options.destroy_delay,
              "How long a destruction can be cancelled");
  app.add_flag("--allow-broken", options.allow_broken,
               "Enable the algorithms with known attacks");
  app.add_option("--default-algorithm", options.default_algorithm,
                 "For a key that is made with none named")
      ->type_name("ALG")
      ->check(not_empty)
      ->default_str(DefaultAlgorithm().info().name);
  app.add_option("--algorithms", options.algorithms,
                 "The only ones for new keys, separated by commas")
      ->type_name(kListType)
      ->check(not_empty);
  AddNumber(app, "--key-cache-size", options.key_cache_size, 1, kMany,
            "Key versions kept ready for use");

  app.option_defaults()->group("Access");
  AddText(app, "--policy", options.policy_file, "FILE",
          "Who may do what; needed beyond loopback");
  AddText(app, "--audit-log", options.audit_log, "FILE",
          "Where each call leaves a line of JSON; - is standard output");
  AddNumber(app, "--audit-log-size", options.audit_log_mib, 1, kMany,
            "MiB after which that file is moved aside");
  AddNumber(app, "--audit-log-files", options.audit_log_files, 1, 1000,
            "How many such files are kept");

  app.option_defaults()->group("Engine");
  batch::EngineOptions& engine = options.engine;
  AddText(app, "--backend", options.backend, "NAME",
          "auto, portable, mulx, ifma or arm64");
  AddChoice(app, "--batching", engine.batching, kBatchingNames,
            "Across requests, within one, or with no shared inversion");
  AddNumber(app, "--workers", engine.workers, 0, 1024,
            "Threads for batches; 0 is one for each CPU");
  AddNumber(app, "--batch-size", engine.batch_size, 0, 4096,
            "The most rounds in a batch; 0 aims at 25 ms");
  AddDuration(app, "--batch-wait", engine.batch_wait,
              "How long a batch that is not full waits");

  app.option_defaults()->group("Limits");
  AddDuration(app, "--queue-bound", engine.queue_bound,
              "Estimated work that may be queued")
      ->check(not_zero);
  AddNumber(app, "--max-waiting-jobs", engine.max_waiting_jobs, 1, kMany,
            "Jobs that may wait to start");
  AddNumber(app, "--request-memory", options.request_memory_mib, 16, kMany,
            "MiB for the requests being served");
  AddNumber(app, "--transport-memory", options.transport_memory_mib, 16, kMany,
            "MiB for unfinished requests and unread replies");
  AddNumber(app, "--max-connections", options.max_connections, 1, kMany,
            "Connections to the gRPC port");
  AddNumber(app, "--max-open-proofs", options.max_open_proofs, 1, kMany,
            "Confirm and Disavow streams at a time");
  AddDuration(app, "--proof-timeout", options.proof_timeout,
              "How long a verifier may take over a move")
      ->check(not_zero);

  app.option_defaults()->group("Options");
  for (CLI::Option* option : app.get_options()) {
    // Whoever can set a variable must not be able to choose a program to run.
    if (option != app.get_help_ptr() && option->get_name() != kCommandFlag) {
      WithVariable(option);
    }
  }
}

// Warns of flags that are given but empty. An unset shell variable causes that,
// and the server then runs as if the flag were absent.
void WarnOfEmptyValues(const CLI::App& app) {
  for (const char* flag :
       {"--policy", "--audit-log", "--master-key-file", "--master-key-pkcs11",
        "--database", "--tls-cert", "--tls-key", "--tls-ca"}) {
    const CLI::Option* option = app.get_option(flag);
    // CLI11 takes an empty variable as one that is not set.
    const bool is_empty =
        option->count() > 0
            ? option->results().back().empty()
            : std::getenv(option->get_envname().c_str()) != nullptr;
    if (!is_empty) continue;
    Log(LogLevel::kWarning, "empty_setting",
        {{"message",
          absl::StrCat(
              flag, " (", option->get_envname(),
              ") is given but empty, so the server runs without it")}});
  }
  if (std::getenv("ISOSIGN_MASTER_KEY_COMMAND") != nullptr) {
    Log(LogLevel::kWarning, "ignored_setting",
        {{"message",
          "ISOSIGN_MASTER_KEY_COMMAND is ignored; give --master-key-command "
          "as a flag, or in the config file"}});
  }
}

}  // namespace

std::optional<int> ParseFlags(int argc, char** argv, CommandLine& command) {
  CLI::App app(
      "Holds keys, and signs, verifies and proves with them over gRPC.",
      "isosignd");
  app.footer(kFooter);
  LogLevel log_level = LogLevel::kInfo;
  AddFlags(app, command.options, log_level);
  // It has no variable and no key in the file, which would stop every start.
  app.add_flag("--init", command.init,
               "Make the store and the master key if there are none, and exit")
      ->group("Keys")
      ->configurable(false);
  if (auto code = ParseCommandLine(app, argc, argv)) return code;
  SetLogLevel(log_level);
  WarnOfEmptyValues(app);
  return std::nullopt;
}

}  // namespace isosign::server
