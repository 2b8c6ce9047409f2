// Declares the `isosign sidh` commands, which run one party's side of a key
// exchange on files. They need no server.

#ifndef ISOSIGN_CLIENT_CLI_SIDH_H_
#define ISOSIGN_CLIENT_CLI_SIDH_H_

#include <string>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"

namespace isosign::cli {

struct SidhOptions {
  std::string prime;
  // Our own side: "alice" or "bob".
  std::string side;
  bool compressed = false;
  bool hybrid = false;
  // Whether `keygen` may replace an existing file.
  bool force = false;
  // Whether `agree` accepts the peer's public key without checking it.
  bool skip_validation = false;

  // The paths of our secret, the peer's public key, and the output.
  std::string secret;
  std::string peer;
  std::string out;
};

// Writes a new secret.
absl::StatusOr<Report> SidhKeygen(const GlobalOptions& global,
                                  const SidhOptions& options);

// Writes the public key of a secret.
absl::StatusOr<Report> SidhPublic(const GlobalOptions& global,
                                  const SidhOptions& options);

// Checks the peer's public key.
absl::StatusOr<Report> SidhValidate(const GlobalOptions& global,
                                    const SidhOptions& options);

// Writes the secret that the two sides share.
absl::StatusOr<Report> SidhAgree(const GlobalOptions& global,
                                 const SidhOptions& options);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_SIDH_H_
