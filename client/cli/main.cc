// The command line of `isosign`. CLI11 is slow to compile, so only this file
// sees it.

#include <grpc/support/log.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/help.h"
#include "client/programs/terminal.h"
#include "common/flags.h"
#include "common/limits.h"

namespace isosign::cli {
namespace {

constexpr int kMostWorkers = 1024;

// Someone who waits at a terminal is told why, once.
void ShowRetry(const absl::Status& status) {
  static bool shown = isatty(STDERR_FILENO) == 0;
  if (std::exchange(shown, true)) return;
  programs::PrintLine(
      stderr, absl::StrCat("isosign: trying again: ", status.message()));
}

// An unset shell variable must not pass for an option that was left out.
std::string RefuseEmpty(const std::string& value) {
  return value.empty() ? "cannot be empty" : "";
}

CLI::Option* AddText(CLI::App& app, const char* name, std::string& value,
                     const char* type, const char* help) {
  return app.add_option(name, value, help)->type_name(type)->check(RefuseEmpty);
}

void AddRequired(CLI::App& app, const char* name, std::string& value,
                 const char* help) {
  AddText(app, name, value, name[0] == '-' ? "FILE" : "", help)->required();
}

// The arguments in the order that CLI11 wants. It would take the word after
// `--context=` for the value, so that becomes two words, the second empty.
std::vector<std::string> ReversedWords(int argc, const char* const* argv) {
  std::vector<std::string> words;
  for (int i = argc - 1; i > 0; --i) {
    std::string word = argv[i];
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      word.pop_back();
      words.emplace_back();
    }
    words.push_back(std::move(word));
  }
  return words;
}

class CommandLine {
 public:
  CommandLine() {
    app_.fallthrough();  // Commands inherit these two.
    app_.require_subcommand(0, 1);
    app_.footer(help::kMain);
    app_.set_version_flag("--version", "isosign " ISOSIGN_VERSION);
    AddGlobalFlags();
    Add(app_, "algorithms", "List the server's algorithms and their status",
        help::kAlgorithms, ListAlgorithms);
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

  int Run(int argc, const char* const* argv) {
    try {
      app_.parse(ReversedWords(argc, argv));
      if (!args_.files.empty()) RefuseLists(argc, argv);
    } catch (const CLI::ParseError& error) {
      // After a command, --version was meant for it, and must not exit with 0.
      const bool misplaced = error.get_name() == "CallForVersion" &&
                             !app_.get_subcommands().empty();
      if (error.get_exit_code() == 0 && !misplaced) return app_.exit(error);
      // A parse that fails may not have reached the flag.
      args_.json = std::count(argv, argv + argc, std::string("--json")) != 0;
      return RefuseCommand(
          UsageError(misplaced ? "this command takes no --version"
                               : error.what()),
          args_);
    }
    const absl::Status usage = CheckUsage();
    return usage.ok() ? RunCommand(args_) : RefuseCommand(usage, args_);
  }

 private:
  // Among several files, CLI11 takes one named [a,b] for the two files a and b.
  void RefuseLists(int argc, const char* const* argv) const {
    for (const std::string& word :
         std::vector<std::string>(argv, argv + argc)) {
      if (word.starts_with('[') && word.ends_with(']') &&
          word != args_.context) {
        throw CLI::ValidationError(
            absl::StrCat("write ", word, " as ./", word));
      }
    }
  }

  absl::Status CheckUsage() const {
    if (args_.command == nullptr) return UsageError("");
    // Protobuf cannot carry a name that is not UTF-8 to the server's own check.
    if (!std::ranges::all_of(args_.key_name + args_.algorithm,
                             absl::ascii_isascii)) {
      return UsageError("the names of keys and algorithms are ASCII");
    }
    if (!std::ranges::all_of(args_.page_token, absl::ascii_isascii)) {
      return UsageError("the page token is malformed");
    }
    return absl::OkStatus();
  }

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

  // `command` is null for a group of commands.
  CLI::App& Add(CLI::App& parent, const char* name, const char* summary,
                const char* examples, Command* command) {
    CLI::App& app = *parent.add_subcommand(name, summary);
    app.footer(absl::StrCat(examples, "\n\n", help::kGlobalFlags));
    if (command != nullptr) {
      app.callback([this, command] { args_.command = command; });
    }
    return app;
  }

  void AddGlobalFlags() {
    WithVariable(AddText(app_, "--server", args_.client.server, "HOST:PORT",
                         "Where isosignd listens")
                     ->capture_default_str());
    AddTlsFlags(app_, args_.client.tls);
    WithVariable(AddText(app_, "--tls-server-name",
                         args_.client.tls_server_name, "NAME",
                         "The name in the server's certificate, if not HOST"));
    AddDuration(app_, "--timeout", args_.client.timeout,
                "The deadline of each call to the server");
    WithVariable(AddDuration(app_, "--retry-for", args_.client.retry_for,
                             "For how long a failed call is tried again"));
    args_.client.on_retry = ShowRetry;
    app_.add_flag("--json", args_.json, "Print the result as one JSON object");
    app_.add_flag("--allow-broken", args_.allow_broken,
                  "Let this program compute with broken algorithms");
    AddText(app_, "--backend", args_.backend, "NAME",
            "For local work: auto, portable, mulx, ifma or arm64");
    app_.add_option("--workers", args_.workers, "Threads for local work")
        ->check(CLI::Range(1, kMostWorkers).description(""))
        ->type_name("N");
  }

  void AddName(CLI::App& app) {
    AddRequired(app, "NAME", args_.key_name, "The key's name");
  }

  CLI::Option* AddVersion(CLI::App& app, const char* help,
                          const char* name = "--version") {
    constexpr int64_t kLargest = std::numeric_limits<uint32_t>::max();
    return app.add_option(name, args_.version, help)
        ->check(CLI::Range(int64_t{1}, kLargest).description(""))
        ->type_name("N");
  }

  void AddContext(CLI::App& app) {
    app.add_option("--context", args_.context,
                   "What the signature is for, in at most 255 bytes");
  }

  void AddDigest(CLI::App& app) {
    AddText(app, "--digest", args_.digest, "ALG:HEX",
            "The sha256 or sha512 digest of FILE, in its place");
  }

  void AddEncoding(CLI::App& app) {
    AddText(app, "--encoding", args_.encoding, "ENCODING",
            "How a signature is saved in its file")
        ->check(CLI::IsMember({"binary", "base64", "hex"}))
        ->capture_default_str();
  }

  void AddSignatureFormat(CLI::App& app) {
    AddText(app, "--signature-format", args_.signature_format, "FORMAT",
            "For ECDSA: der, the default, or p1363, which is r and then s")
        ->check(CLI::IsMember({"der", "p1363"}));
  }

  // CLI11 fills NAME, FILE and SIG in order. This moves the words to the ones
  // that the command takes, where --digest stands for FILE.
  void PlaceWords(bool takes_name, bool takes_signature,
                  const std::string& usage) {
    std::vector<std::string> words;
    for (std::string* word : {&args_.key_name, &args_.file, &args_.signature}) {
      if (!word->empty()) words.push_back(std::exchange(*word, ""));
    }
    std::vector<std::string*> places;
    if (takes_name) places.push_back(&args_.key_name);
    if (args_.digest.empty()) places.push_back(&args_.file);
    if (takes_signature) places.push_back(&args_.signature);
    if (words.size() != places.size()) {
      throw CLI::ValidationError(absl::StrCat(
          usage, ", with --digest in place of FILE if it is given"));
    }
    for (size_t i = 0; i < words.size(); ++i) *places[i] = words[i];
  }

  void AddKeyAlgorithm(CLI::App& app) {
    AddText(app, "--algorithm", args_.algorithm, "ALG",
            "The key must have it; a bare public key needs it");
  }

  void AddChange(CLI::App& key, const char* name, const char* summary,
                 const char* examples, Command* command) {
    CLI::App& change = Add(key, name, summary, examples, command);
    AddName(change);
    AddVersion(change, "The version's number", "VERSION")->required();
  }

  void AddHealth() {
    CLI::App& app = Add(app_, "health", "Ask whether the server is serving",
                        help::kHealth, CheckHealth);
    AddDuration(app, "--wait", args_.wait,
                "For how long to ask again until it is");
  }

  void AddKey() {
    CLI::App& key = Add(app_, "key",
                        "Create, rotate, disable and destroy the server's keys",
                        help::kKey, nullptr);

    CLI::App& create =
        Add(key, "create", "Make a key", help::kKeyCreate, CreateKey);
    AddName(create);
    AddText(create, "--algorithm", args_.algorithm, "ALG",
            "One of `isosign algorithms`, which marks the default");

    CLI::App& list =
        Add(key, "list", "List the keys", help::kKeyList, ListKeys);
    list.add_option("--page-size", args_.page_size, "Give one page of so many")
        ->check(CLI::Range(1, kMaxListPageSize).description(""))
        ->type_name("N");
    AddText(list, "--page-token", args_.page_token, "TOKEN",
            "Give the page that the last one pointed to");
    AddName(Add(key, "show", "Describe a key and its versions", help::kKeyShow,
                ShowKey));

    CLI::App& rotate = Add(key, "rotate", "Add a version, and sign with it",
                           help::kKeyRotate, RotateKey);
    AddName(rotate);
    AddVersion(rotate, "Fail unless this is the current version",
               "--expected-version");

    AddChange(key, "disable", "Take a version out of use", help::kKeyDisable,
              DisableVersion);
    AddChange(key, "enable", "Put a version back in use", help::kKeyEnable,
              EnableVersion);
    AddChange(key, "destroy", "Erase a version's private key, after a delay",
              help::kKeyDestroy, DestroyVersion);
    AddChange(key, "cancel-destroy", "Call off a version's destruction",
              help::kKeyCancelDestroy, CancelDestruction);

    CLI::App& exported = Add(key, "public", "Write the public key to a file",
                             help::kKeyPublic, ExportPublicKey);
    AddName(exported);
    AddVersion(exported, "This version, and not the current one")
        ->excludes(exported.add_flag("--all", args_.all_versions,
                                     "Every enabled version, newest first"));
    AddText(exported, "--format", args_.key_format, "FORMAT",
            "raw is the bare key; der is for standard algorithms")
        ->check(CLI::IsMember({"pem", "der", "raw"}))
        ->capture_default_str();
    AddRequired(exported, "--out", args_.out, "Where the public key goes");
  }

  void AddStore() {
    CLI::App& store = Add(
        app_, "store", "Back up or restore the keys, or change the master key",
        help::kStore, nullptr);
    AddRequired(Add(store, "backup", "Write every key, sealed, to a file",
                    help::kStoreBackup, BackUp),
                "--out", args_.out, "Where the backup goes");
    AddRequired(Add(store, "restore", "Add what the store lacks from a backup",
                    help::kStoreRestore, Restore),
                "FILE", args_.file, "From `store backup`");
    Add(store, "change-master-key",
        "Put the store under the first key in the master key file",
        help::kStoreChangeMasterKey, ChangeMasterKey)
        .add_flag("--old-key-lost", args_.old_key_lost,
                  "Go ahead though the file lacks the store's present key");
  }

  void AddPolicy() {
    CLI::App& policy = Add(app_, "policy", "Check an access policy, offline",
                           help::kPolicy, nullptr);
    AddRequired(
        Add(policy, "check", "Find lines that are malformed or can never match",
            help::kPolicy, CheckPolicy),
        "FILE", args_.file, "A file for the server's --policy");
  }

  void AddBatchStep(CLI::App& batch, const char* name, const char* summary,
                    Command* command) {
    CLI::App& step = Add(batch, name, summary, help::kBatch, command);
    AddName(step);
    step.add_option("FILE", args_.files, "Each one's signature is FILE.sig")
        ->type_name("")
        ->check(RefuseEmpty)
        ->required();
    AddText(step, "--sig-dir", args_.signature_folder, "DIR",
            "The signatures are here, and not beside the files");
    AddEncoding(step);
    AddSignatureFormat(step);
    AddContext(step);
    AddVersion(step, "Use this version alone");
  }

  void AddBatch() {
    CLI::App& batch = Add(app_, "batch", "Sign or verify many files at once",
                          help::kBatch, nullptr);
    AddBatchStep(batch, "sign", "Sign each file", SignFiles);
    AddBatchStep(batch, "verify", "Have the server check each file's signature",
                 VerifyFiles);
  }

  void AddSign() {
    CLI::App& sign = Add(app_, "sign", "Sign a file", help::kSign, nullptr);
    AddName(sign);
    AddText(sign, "FILE", args_.file, "", "The file to sign");
    AddRequired(sign, "--out", args_.out, "Where the signature goes");
    AddDigest(sign);
    AddEncoding(sign);
    AddSignatureFormat(sign);
    AddContext(sign);
    AddVersion(sign, "Sign with this version, and not the current one");
    sign.callback([this] {
      PlaceWords(/*takes_name=*/true, /*takes_signature=*/false,
                 "sign takes NAME FILE");
      args_.command = Sign;
    });
  }

  void AddVerify() {
    CLI::App& verify =
        Add(app_, "verify", "Check a signature, on the server or offline",
            help::kVerify, nullptr);
    AddText(verify, "NAME", args_.key_name, "",
            "The key's name; left out with --public-key");
    AddText(verify, "FILE", args_.file, "", "The file that was signed");
    AddText(verify, "SIG", args_.signature, "", "The signature");
    AddText(verify, "--public-key", args_.public_key, "KEY",
            "Check offline, against this public key or certificate");
    AddDigest(verify);
    AddEncoding(verify);
    AddSignatureFormat(verify);
    AddKeyAlgorithm(verify);
    AddContext(verify);
    AddVersion(verify, "Accept this version alone");
    verify.callback([this] {
      const bool offline = !args_.public_key.empty();
      PlaceWords(/*takes_name=*/!offline, /*takes_signature=*/true,
                 "verify takes NAME FILE SIG, or --public-key KEY FILE SIG");
      args_.command = offline ? VerifyOffline : VerifyByServer;
    });
  }

  void AddProof(const char* name, const char* summary, const char* examples,
                Command* command) {
    CLI::App& proof = Add(app_, name, summary, examples, nullptr);
    AddName(proof);
    AddText(proof, "FILE", args_.file, "", "The file in question");
    AddText(proof, "SIG", args_.signature, "", "The undeniable signature");
    AddText(proof, "--public-key", args_.public_key, "KEY",
            "The PEM or bare key that the proof is checked against")
        ->required();
    AddDigest(proof);
    AddEncoding(proof);
    AddKeyAlgorithm(proof);
    AddContext(proof);
    AddVersion(proof, "Use this version of the PEM file alone");
    proof.callback([this, name, command] {
      PlaceWords(/*takes_name=*/true, /*takes_signature=*/true,
                 absl::StrCat(name, " takes NAME FILE SIG"));
      args_.command = command;
    });
  }

  CLI::App& AddSidhStep(CLI::App& sidh, const char* name, const char* summary,
                        Command* command) {
    CLI::App& step = Add(sidh, name, summary, help::kSidh, command);
    AddText(step, "--prime", args_.prime, "NAME", "p434, p503, p610 or p751")
        ->required();
    AddText(step, "--side", args_.side, "SIDE", "Our own side")
        ->check(CLI::IsMember({"alice", "bob"}))
        ->required();
    step.add_flag("--hybrid", args_.hybrid, "Add ECDH on BigMont; p751 only")
        ->excludes(step.add_flag("--compressed", args_.compressed,
                                 "Public keys are compressed"));
    return step;
  }

  void AddSidh() {
    CLI::App& sidh = Add(app_, "sidh", "SIDH key exchange, offline (broken)",
                         help::kSidh, nullptr);

    CLI::App& keygen = AddSidhStep(sidh, "keygen", "Make a secret", SidhKeygen);
    AddRequired(keygen, "--out", args_.out, "Where the secret goes");
    keygen.add_flag("--force", args_.force, "Replace an existing file");

    CLI::App& derive = AddSidhStep(sidh, "public",
                                   "Compute a secret's public key", SidhPublic);
    AddRequired(derive, "SECRET", args_.secret, "From `sidh keygen`");
    AddRequired(derive, "--out", args_.out, "Where the public key goes");

    CLI::App& validate = AddSidhStep(
        sidh, "validate", "Check the other side's public key", SidhValidate);
    AddRequired(validate, "PEER", args_.peer, "The other side's public key");

    CLI::App& agree =
        AddSidhStep(sidh, "agree", "Compute the shared j-invariant", SidhAgree);
    AddRequired(agree, "SECRET", args_.secret, "From `sidh keygen`");
    AddRequired(agree, "PEER", args_.peer, "The other side's public key");
    AddRequired(agree, "--out", args_.out, "Where the j-invariant goes");
    agree.add_flag("--skip-validation", args_.skip_validation,
                   "For a PEER that has passed `sidh validate`");
  }

  void AddSpeed() {
    AddText(Add(app_, "speed", "Time the algorithms on this machine, offline",
                help::kSpeed, MeasureSpeed),
            "--algorithm", args_.algorithm, "ALG",
            "This one, and not all that are allowed");
  }

  CLI::App app_{"Signs and verifies with the keys of an isosignd server.",
                "isosign"};
  Arguments args_;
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
  return isosign::cli::CommandLine().Run(argc, argv);
}
