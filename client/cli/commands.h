// The commands of `isosign`, and the arguments that main.cc parses for them.

#ifndef ISOSIGN_CLIENT_CLI_COMMANDS_H_
#define ISOSIGN_CLIENT_CLI_COMMANDS_H_

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/options.h"
#include "core/engine/engine.h"

namespace isosign::cli {

struct Arguments;
// It is in report.h, which main.cc leaves out for the sake of its compile time.
struct Report;

using Command = absl::StatusOr<Report>(const Arguments& args);

// A command reads the global flags and its own.
struct Arguments {
  Command* command = nullptr;

  ClientOptions client;
  bool json = false;
  bool allow_broken = false;
  std::string backend = "auto";
  int workers = 0;

  std::string key_name;
  std::string algorithm;
  uint32_t version = 0;
  bool all_versions = false;
  std::string key_format = "pem";
  std::string context;
  std::string digest;  // In place of `file`.
  std::string encoding = "binary";
  std::string signature_format;  // Empty for the algorithm's own.
  bool old_key_lost = false;
  uint32_t page_size = 0;
  std::string page_token;
  std::chrono::duration<double> wait{0};

  std::string prime;
  std::string side;
  bool compressed = false;
  bool hybrid = false;
  bool skip_validation = false;
  bool force = false;

  // Paths. Those that are set have passed CheckPaths when a command starts.
  std::string file;
  std::string signature;
  std::string public_key;
  std::string secret;
  std::string peer;
  std::string out;

  // A batch checks each of its own.
  std::vector<std::string> files;
  std::string signature_folder;
};

// For the work that the CLI does itself: --backend and --workers.
absl::StatusOr<batch::EngineOptions> EngineOptionsOf(const Arguments& args);

// These print the outcome, and return the exit code.
int RunCommand(const Arguments& args);
int RefuseCommand(const absl::Status& usage_error, const Arguments& args);

// keys.cc
Command ListAlgorithms, CheckHealth;
Command CreateKey, ListKeys, ShowKey, RotateKey, ExportPublicKey;
Command DisableVersion, EnableVersion, DestroyVersion, CancelDestruction;

// store.cc
Command BackUp, Restore, ChangeMasterKey;

// policy.cc
Command CheckPolicy;

// signatures.cc
Command Sign, VerifyByServer, VerifyOffline, Confirm, Disavow;

// batch.cc
Command SignFiles, VerifyFiles;

// sidh.cc
Command SidhKeygen, SidhPublic, SidhValidate, SidhAgree;

// speed.cc
Command MeasureSpeed;

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_COMMANDS_H_
