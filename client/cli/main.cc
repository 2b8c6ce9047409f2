// Parses the command line of `isosign`, and binds each flag to an option of its
// command. CLI11 is slow to compile, so only this file includes it.

#include <grpc/support/log.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/batch.h"
#include "client/cli/commands.h"
#include "client/cli/help.h"
#include "client/cli/keys.h"
#include "client/cli/policy.h"
#include "client/cli/server_info.h"
#include "client/cli/sidh.h"
#include "client/cli/signatures.h"
#include "client/cli/speed.h"
#include "client/cli/store.h"
#include "client/programs/terminal.h"
#include "common/flags.h"
#include "common/limits.h"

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

// Refuses an empty value, so that an unset shell variable is not mistaken for
// an option that was left out.
std::string RefuseEmpty(const std::string& value) {
  return value.empty() ? "cannot be empty" : "";
}

CLI::Option* AddText(CLI::App& app, const char* name, std::string& value,
                     const char* type, const char* help) {
  return app.add_option(name, value, help)->type_name(type)->check(RefuseEmpty);
}

// Returns the arguments in reverse, as CLI11 wants them. CLI11 would take the
// word after
// `--context=` for the value, so that becomes two words, the second empty.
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

// Among several files, CLI11 takes one named [a,b] for the two files a and b.
// This refuses such a name, unless it is the value of --context.
void RefuseLists(const std::vector<std::string>& words,
                 const std::string& context) {
  for (const std::string& word : words) {
    if (word.starts_with('[') && word.ends_with(']') && word != context) {
      throw CLI::ValidationError(absl::StrCat("write ", word, " as ./", word));
    }
  }
}

// Moves the positional arguments to the options that they are meant for. CLI11
// fills NAME, FILE and SIG in order, but a command may leave out NAME, and
// --digest takes the place of FILE.
void PlacePositionals(SignatureOptions& options, bool takes_name,
                      bool takes_signature, const std::string& usage) {
  std::vector<std::string*> fields = {&options.key_name, &options.file};
  if (takes_signature) fields.push_back(&options.signature);
  std::vector<std::string> words;
  for (std::string* field : fields) {
    if (!field->empty()) words.push_back(std::exchange(*field, ""));
  }
  if (!takes_name) std::erase(fields, &options.key_name);
  if (!options.digest.empty()) std::erase(fields, &options.file);
  if (words.size() != fields.size()) {
    throw CLI::ValidationError(
        absl::StrCat(usage, ", with --digest in place of FILE if it is given"));
  }
  for (size_t i = 0; i < words.size(); ++i) *fields[i] = words[i];
}

CLI::Option* AddVersion(CLI::App& app, uint32_t& version, const char* help,
                        const char* name = "--version") {
  constexpr int64_t kLargest = std::numeric_limits<uint32_t>::max();
  return app.add_option(name, version, help)
      ->check(CLI::Range(int64_t{1}, kLargest).description(""))
      ->type_name("N");
}

void AddContext(CLI::App& app, std::string& context) {
  app.add_option("--context", context,
                 "What the signature is for, in at most 255 bytes");
}

void AddEncoding(CLI::App& app, SignatureFileFormat& format) {
  AddText(app, "--encoding", format.encoding, "ENCODING",
          "How a signature is saved in its file")
      ->check(CLI::IsMember({"binary", "base64", "hex"}))
      ->capture_default_str();
}

void AddSignatureFormat(CLI::App& app, SignatureFileFormat& format) {
  AddText(app, "--signature-format", format.ecdsa_format, "FORMAT",
          "For ECDSA: der, the default, or p1363, which is r and then s")
      ->check(CLI::IsMember({"der", "p1363"}));
}

// Adds a command or a group of commands to the parser, with its help.
CLI::App& AddSubcommand(CLI::App& parent, const char* name, const char* summary,
                        const char* examples) {
  CLI::App& app = *parent.add_subcommand(name, summary);
  app.footer(absl::StrCat(examples, "\n\n", help::kGlobalFlags));
  return app;
}

// The parser of one command, and the function that it runs.
//
// The Add methods declare the flags whose values are checked before the command
// runs. Other flags are added to app() directly.
class CommandParser {
 public:
  explicit CommandParser(CLI::App& app) : app_(app) {}

  CLI::App& app() { return app_; }
  const Command& command() const { return command_; }
  void set_command(Command command) { command_ = std::move(command); }

  // Adds a value that must be ASCII, and otherwise fails with `problem`.
  // Protobuf cannot carry text that is not UTF-8 to the server's own check.
  CLI::Option* AddAscii(
      const char* name, std::string& value, const char* type, const char* help,
      const char* problem = "the names of keys and algorithms are ASCII") {
    ascii_values_.emplace_back(&value, problem);
    return AddText(app_, name, value, type, help);
  }

  void AddKeyName(std::string& name) {
    AddAscii("NAME", name, "", "The key's name")->required();
  }

  void AddAlgorithm(std::string& algorithm, const char* help) {
    AddAscii("--algorithm", algorithm, "ALG", help);
  }

  CLI::Option* AddInput(const char* name, std::string& path, const char* help,
                        const char* type = "") {
    inputs_.push_back(&path);
    return AddText(app_, name, path, type, help);
  }

  void AddOutput(std::string& path, const char* help) {
    output_ = &path;
    AddText(app_, "--out", path, "FILE", help)->required();
  }

  void AddDigest(std::string& digest) {
    digest_ = &digest;
    AddText(app_, "--digest", digest, "ALG:HEX",
            "The sha256 or sha512 digest of FILE, in its place");
  }

  // Returns the problem with the first value that should be ASCII and is not,
  // or null if there is none.
  const char* AsciiProblem() const {
    for (const auto& [value, problem] : ascii_values_) {
      if (!std::ranges::all_of(*value, absl::ascii_isascii)) return problem;
    }
    return nullptr;
  }

  // Returns the paths and the digest that have been parsed.
  CommandData data() const {
    CommandData data;
    if (digest_ != nullptr) data.digest = *digest_;
    for (const std::string* path : inputs_) data.input_paths.push_back(*path);
    if (output_ != nullptr) data.output_path = *output_;
    return data;
  }

 private:
  CLI::App& app_;
  // This owns the options, into which the pointers below point.
  Command command_;
  std::vector<std::pair<const std::string*, const char*>> ascii_values_;
  std::vector<const std::string*> inputs_;
  const std::string* output_ = nullptr;
  const std::string* digest_ = nullptr;
};

// The whole command line. To add a command, declare its options and function in
// a header of its family, and add a method here that binds flags to them.
class CommandLine {
 public:
  CommandLine(int argc, const char* const* argv) : words_(argv, argv + argc) {
    app_.fallthrough();  // Commands inherit this setting and the next.
    app_.require_subcommand(0, 1);
    app_.footer(help::kMain);
    app_.set_version_flag("--version", "isosign " ISOSIGN_VERSION);
    AddGlobalFlags();
    AddAlgorithms();
    AddHealth();
    AddKey();
    AddStore();
    AddPolicy();
    AddSign();
    AddVerify();
    AddBatch();
    AddProof("confirm", "Have the signer prove that a signature is its own",
             help::kConfirm, Confirm);
    AddProof("disavow", "Have the signer prove that a signature is not its own",
             help::kDisavow, Disavow);
    AddSidh();
    AddSpeed();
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
    const CommandParser* chosen = ChosenCommand();
    if (chosen == nullptr) return Refuse("");
    if (const char* problem = chosen->AsciiProblem()) return Refuse(problem);
    return RunCommand(global_, chosen->data(), chosen->command());
  }

 private:
  template <class Options>
  using Function = absl::StatusOr<Report> (*)(const GlobalOptions&,
                                              const Options&);

  // Returns the command that the command line names, or null if it names none.
  const CommandParser* ChosenCommand() const {
    for (const auto& [app, parser] : commands_) {
      if (app->parsed()) return &parser;
    }
    return nullptr;
  }

  int Refuse(const std::string& problem) const {
    const CommandParser* chosen = ChosenCommand();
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

  CommandParser& NewParser(CLI::App& app) {
    return commands_.try_emplace(&app, app).first->second;
  }

  // Adds a command that calls `function`. Returns its parser, and the options
  // for the caller to bind flags to.
  template <class Options>
  std::pair<CommandParser&, Options&> AddCommand(CLI::App& parent,
                                                 const char* name,
                                                 const char* summary,
                                                 const char* examples,
                                                 Function<Options> function) {
    CommandParser& parser =
        NewParser(AddSubcommand(parent, name, summary, examples));
    const auto options = std::make_shared<Options>();
    parser.set_command(
        [this, function, options] { return function(global_, *options); });
    return {parser, *options};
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

  void AddAlgorithms() {
    NewParser(AddSubcommand(app_, "algorithms",
                            "List the server's algorithms and their status",
                            help::kAlgorithms))
        .set_command([this] { return ListAlgorithms(global_); });
  }

  void AddHealth() {
    const auto [parser, options] =
        AddCommand(app_, "health", "Ask whether the server is serving",
                   help::kHealth, CheckHealth);
    AddDuration(parser.app(), "--wait", options.wait,
                "For how long to ask again until it is");
  }

  void AddKey() {
    CLI::App& key = AddSubcommand(
        app_, "key", "Create, rotate, disable and destroy the server's keys",
        help::kKey);
    AddKeyCreate(key);
    AddKeyList(key);
    AddKeyShow(key);
    AddKeyRotate(key);
    AddKeyChange(key, "disable", "Take a version out of use", help::kKeyDisable,
                 DisableVersion);
    AddKeyChange(key, "enable", "Put a version back in use", help::kKeyEnable,
                 EnableVersion);
    AddKeyChange(key, "destroy", "Erase a version's private key, after a delay",
                 help::kKeyDestroy, DestroyVersion);
    AddKeyChange(key, "cancel-destroy", "Call off a version's destruction",
                 help::kKeyCancelDestroy, CancelDestruction);
    AddKeyPublic(key);
  }

  void AddKeyCreate(CLI::App& key) {
    const auto [parser, options] =
        AddCommand(key, "create", "Make a key", help::kKeyCreate, CreateKey);
    parser.AddKeyName(options.key_name);
    parser.AddAlgorithm(options.algorithm,
                        "One of `isosign algorithms`, which marks the default");
  }

  void AddKeyList(CLI::App& key) {
    const auto [parser, options] =
        AddCommand(key, "list", "List the keys", help::kKeyList, ListKeys);
    parser.app()
        .add_option("--page-size", options.page_size,
                    "Give one page of so many")
        ->check(CLI::Range(1, kMaxListPageSize).description(""))
        ->type_name("N");
    parser.AddAscii("--page-token", options.page_token, "TOKEN",
                    "Give the page that the last one pointed to",
                    "the page token is malformed");
  }

  void AddKeyShow(CLI::App& key) {
    const auto [parser, options] =
        AddCommand(key, "show", "Describe a key and its versions",
                   help::kKeyShow, ShowKey);
    parser.AddKeyName(options.key_name);
  }

  void AddKeyRotate(CLI::App& key) {
    const auto [parser, options] =
        AddCommand(key, "rotate", "Add a version, and sign with it",
                   help::kKeyRotate, RotateKey);
    parser.AddKeyName(options.key_name);
    AddVersion(parser.app(), options.version,
               "Fail unless this is the current version", "--expected-version");
  }

  void AddKeyChange(CLI::App& key, const char* name, const char* summary,
                    const char* examples, Function<KeyOptions> function) {
    const auto [parser, options] =
        AddCommand(key, name, summary, examples, function);
    parser.AddKeyName(options.key_name);
    AddVersion(parser.app(), options.version, "The version's number", "VERSION")
        ->required();
  }

  void AddKeyPublic(CLI::App& key) {
    const auto [parser, options] =
        AddCommand(key, "public", "Write the public key to a file",
                   help::kKeyPublic, ExportPublicKey);
    CLI::App& app = parser.app();
    parser.AddKeyName(options.key_name);
    AddVersion(app, options.version, "This version, and not the current one")
        ->excludes(app.add_flag("--all", options.all_versions,
                                "Every enabled version, newest first"));
    AddText(app, "--format", options.format, "FORMAT",
            "raw is the bare key; der and jwks are for standard algorithms")
        ->check(CLI::IsMember({"pem", "der", "raw", "jwks"}))
        ->capture_default_str();
    parser.AddOutput(options.out, "Where the public key goes");
  }

  void AddStore() {
    CLI::App& store = AddSubcommand(
        app_, "store", "Back up or restore the keys, or change the master key",
        help::kStore);
    AddStoreBackup(store);
    AddStoreRestore(store);
    AddStoreChangeMasterKey(store);
  }

  void AddStoreBackup(CLI::App& store) {
    const auto [parser, options] =
        AddCommand(store, "backup", "Write every key, sealed, to a file",
                   help::kStoreBackup, BackUp);
    parser.AddOutput(options.file, "Where the backup goes");
  }

  void AddStoreRestore(CLI::App& store) {
    const auto [parser, options] =
        AddCommand(store, "restore", "Add what the store lacks from a backup",
                   help::kStoreRestore, Restore);
    parser.AddInput("FILE", options.file, "From `store backup`")->required();
  }

  void AddStoreChangeMasterKey(CLI::App& store) {
    const auto [parser, options] =
        AddCommand(store, "change-master-key",
                   "Put the store under the first key in the master key file",
                   help::kStoreChangeMasterKey, ChangeMasterKey);
    parser.app().add_flag(
        "--old-key-lost", options.old_key_lost,
        "Go ahead though the file lacks the store's present key");
  }

  void AddPolicy() {
    CLI::App& policy = AddSubcommand(
        app_, "policy", "Check an access policy, offline", help::kPolicy);
    const auto [parser, options] = AddCommand(
        policy, "check", "Find lines that are malformed or can never match",
        help::kPolicy, CheckPolicy);
    parser.AddInput("FILE", options.file, "A file for the server's --policy")
        ->required();
  }

  void AddSign() {
    const auto [parser, options] =
        AddCommand(app_, "sign", "Sign a file", help::kSign, Sign);
    CLI::App& app = parser.app();
    parser.AddKeyName(options.key_name);
    parser.AddInput("FILE", options.file, "The file to sign");
    parser.AddOutput(options.signature, "Where the signature goes");
    parser.AddDigest(options.digest);
    AddEncoding(app, options.format);
    AddSignatureFormat(app, options.format);
    AddContext(app, options.context);
    AddVersion(app, options.version,
               "Sign with this version, and not the current one");
    app.callback([&options = options] {
      PlacePositionals(options, /*takes_name=*/true, /*takes_signature=*/false,
                       "sign takes NAME FILE");
    });
  }

  void AddVerify() {
    const auto [parser, options] = AddCommand(
        app_, "verify", "Check a signature, on the server or offline",
        help::kVerify, Verify);
    CLI::App& app = parser.app();
    parser.AddAscii("NAME", options.key_name, "",
                    "The key's name; left out with --public-key");
    parser.AddInput("FILE", options.file, "The file that was signed");
    parser.AddInput("SIG", options.signature, "The signature");
    parser.AddInput("--public-key", options.public_key,
                    "Check offline, against this public key or certificate",
                    "KEY");
    parser.AddDigest(options.digest);
    AddEncoding(app, options.format);
    AddSignatureFormat(app, options.format);
    parser.AddAlgorithm(options.algorithm, help::kKeyAlgorithmFlag);
    AddContext(app, options.context);
    AddVersion(app, options.version, "Accept this version alone");
    app.callback([&options = options] {
      PlacePositionals(
          options, /*takes_name=*/options.public_key.empty(),
          /*takes_signature=*/true,
          "verify takes NAME FILE SIG, or --public-key KEY FILE SIG");
    });
  }

  void AddBatch() {
    CLI::App& batch = AddSubcommand(
        app_, "batch", "Sign or verify many files at once", help::kBatch);
    AddBatchCommand(batch, "sign", "Sign each file", SignFiles);
    AddBatchCommand(batch, "verify",
                    "Have the server check each file's signature", VerifyFiles);
  }

  void AddBatchCommand(CLI::App& batch, const char* name, const char* summary,
                       Function<BatchFilesOptions> function) {
    const auto [parser, options] =
        AddCommand(batch, name, summary, help::kBatch, function);
    CLI::App& app = parser.app();
    parser.AddKeyName(options.key_name);
    // The command checks these paths itself, so that a bad one fails alone.
    app.add_option("FILE", options.files, "Each one's signature is FILE.sig")
        ->type_name("")
        ->check(RefuseEmpty)
        ->required();
    AddText(app, "--sig-dir", options.signature_folder, "DIR",
            "The signatures are here, and not beside the files");
    AddEncoding(app, options.format);
    AddSignatureFormat(app, options.format);
    AddContext(app, options.context);
    AddVersion(app, options.version, "Use this version alone");
    app.callback(
        [this, &options = options] { RefuseLists(words_, options.context); });
  }

  void AddProof(const char* name, const char* summary, const char* examples,
                Function<SignatureOptions> function) {
    const auto [parser, options] =
        AddCommand(app_, name, summary, examples, function);
    CLI::App& app = parser.app();
    parser.AddKeyName(options.key_name);
    parser.AddInput("FILE", options.file, "The file in question");
    parser.AddInput("SIG", options.signature, "The undeniable signature");
    parser
        .AddInput("--public-key", options.public_key,
                  "The PEM or bare key that the proof is checked against",
                  "KEY")
        ->required();
    parser.AddDigest(options.digest);
    AddEncoding(app, options.format);
    parser.AddAlgorithm(options.algorithm, help::kKeyAlgorithmFlag);
    AddContext(app, options.context);
    AddVersion(app, options.version, "Use this version of the PEM file alone");
    app.callback([name, &options = options] {
      PlacePositionals(options, /*takes_name=*/true, /*takes_signature=*/true,
                       absl::StrCat(name, " takes NAME FILE SIG"));
    });
  }

  void AddSidh() {
    CLI::App& sidh = AddSubcommand(
        app_, "sidh", "SIDH key exchange, offline (broken)", help::kSidh);
    AddSidhKeygen(sidh);
    AddSidhPublic(sidh);
    AddSidhValidate(sidh);
    AddSidhAgree(sidh);
  }

  // Adds a `sidh` command with the flags that all four have.
  std::pair<CommandParser&, SidhOptions&> AddSidhCommand(
      CLI::App& sidh, const char* name, const char* summary,
      Function<SidhOptions> function) {
    const auto [parser, options] =
        AddCommand(sidh, name, summary, help::kSidh, function);
    CLI::App& app = parser.app();
    AddText(app, "--prime", options.prime, "NAME", "p434, p503, p610 or p751")
        ->required();
    AddText(app, "--side", options.side, "SIDE", "Our own side")
        ->check(CLI::IsMember({"alice", "bob"}))
        ->required();
    app.add_flag("--hybrid", options.hybrid, "Add ECDH on BigMont; p751 only")
        ->excludes(app.add_flag("--compressed", options.compressed,
                                "Public keys are compressed"));
    return {parser, options};
  }

  void AddSidhKeygen(CLI::App& sidh) {
    const auto [parser, options] =
        AddSidhCommand(sidh, "keygen", "Make a secret", SidhKeygen);
    parser.AddOutput(options.out, "Where the secret goes");
    parser.app().add_flag("--force", options.force, "Replace an existing file");
  }

  void AddSidhPublic(CLI::App& sidh) {
    const auto [parser, options] = AddSidhCommand(
        sidh, "public", "Compute a secret's public key", SidhPublic);
    parser.AddInput("SECRET", options.secret, "From `sidh keygen`")->required();
    parser.AddOutput(options.out, "Where the public key goes");
  }

  void AddSidhValidate(CLI::App& sidh) {
    const auto [parser, options] = AddSidhCommand(
        sidh, "validate", "Check the other side's public key", SidhValidate);
    parser.AddInput("PEER", options.peer, "The other side's public key")
        ->required();
  }

  void AddSidhAgree(CLI::App& sidh) {
    const auto [parser, options] = AddSidhCommand(
        sidh, "agree", "Compute the shared j-invariant", SidhAgree);
    parser.AddInput("SECRET", options.secret, "From `sidh keygen`")->required();
    parser.AddInput("PEER", options.peer, "The other side's public key")
        ->required();
    parser.AddOutput(options.out, "Where the j-invariant goes");
    parser.app().add_flag("--skip-validation", options.skip_validation,
                          "For a PEER that has passed `sidh validate`");
  }

  void AddSpeed() {
    const auto [parser, options] = AddCommand(
        app_, "speed", "Time the algorithms on this machine, offline",
        help::kSpeed, MeasureSpeed);
    parser.AddAlgorithm(options.algorithm,
                        "This one, and not all that are allowed");
  }

  const std::vector<std::string> words_;
  CLI::App app_{"Signs and verifies with the keys of an isosignd server.",
                "isosign"};
  GlobalOptions global_;
  std::map<const CLI::App*, CommandParser> commands_;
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
