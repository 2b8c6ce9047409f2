// Declares the `isosign key` commands, which manage the server's keys.

#ifndef ISOSIGN_CLIENT_CLI_KEYS_H_
#define ISOSIGN_CLIENT_CLI_KEYS_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"

namespace isosign::cli {

struct CreateKeyOptions {
  std::string key_name;
  // The key's algorithm, or empty for the server's default.
  std::string algorithm;
};

// Creates a key with one version.
absl::StatusOr<Report> CreateKey(const GlobalOptions& global,
                                 const CreateKeyOptions& options);

struct ListKeysOptions {
  uint32_t page_size = 0;
  std::string page_token;
};

// Lists one page of keys if either option is set, and otherwise all the keys.
absl::StatusOr<Report> ListKeys(const GlobalOptions& global,
                                const ListKeysOptions& options);

// The options of the commands that show or change one key.
struct KeyOptions {
  std::string key_name;
  // A version's number, or 0 if none was given.
  uint32_t version = 0;
};

// Describes a key and its versions.
absl::StatusOr<Report> ShowKey(const GlobalOptions& global,
                               const KeyOptions& options);

// Adds a version. If `options.version` is set, it must be the current one.
absl::StatusOr<Report> RotateKey(const GlobalOptions& global,
                                 const KeyOptions& options);

// Each of these changes the state of one version, and then describes the key.
absl::StatusOr<Report> DisableVersion(const GlobalOptions& global,
                                      const KeyOptions& options);
absl::StatusOr<Report> EnableVersion(const GlobalOptions& global,
                                     const KeyOptions& options);
absl::StatusOr<Report> DestroyVersion(const GlobalOptions& global,
                                      const KeyOptions& options);
absl::StatusOr<Report> CancelDestruction(const GlobalOptions& global,
                                         const KeyOptions& options);

struct ExportOptions {
  std::string key_name;
  // The version to export, or 0 for the current one.
  uint32_t version = 0;
  bool all_versions = false;
  // The file's format: "pem", "der" or "raw".
  std::string format = "pem";
  std::string out;
};

// Writes a key's public key to a file.
absl::StatusOr<Report> ExportPublicKey(const GlobalOptions& global,
                                       const ExportOptions& options);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_KEYS_H_
