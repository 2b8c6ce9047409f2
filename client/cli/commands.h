// The commands of `isosign`, and the arguments that main.cc parses for them.

#ifndef ISOSIGN_CLIENT_CLI_COMMANDS_H_
#define ISOSIGN_CLIENT_CLI_COMMANDS_H_

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/report.h"
#include "client/options.h"
#include "core/batch/engine.h"

namespace isosign::cli {

// A command reads the global flags and its own.
struct Arguments {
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

using Command = absl::StatusOr<Report>(const Arguments& args);

// keys.cc
Command ListAlgorithms, CheckHealth;
Command CreateKey, ListKeys, ShowKey, RotateKey, ExportPublicKey;
Command DisableVersion, EnableVersion, DestroyVersion, CancelDestruction;

// store.cc
Command BackUp, Restore, ChangeMasterKey;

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
