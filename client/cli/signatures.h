// Declares `isosign sign`, `verify`, `confirm` and `disavow`.

#ifndef ISOSIGN_CLIENT_CLI_SIGNATURES_H_
#define ISOSIGN_CLIENT_CLI_SIGNATURES_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"
#include "client/cli/signature_file.h"

namespace isosign::cli {

// The options of the commands that make or check one signature.
struct SignatureOptions {
  std::string key_name;
  // The only version to use, or 0 if none was given.
  uint32_t version = 0;
  std::string context;

  // The message is given either as a path or as a digest, "ALG:HEX".
  std::string file;
  std::string digest;

  // The path of the signature, which `sign` writes and the others read.
  std::string signature;
  SignatureFileFormat format;

  // The path of a public key to check against, and the algorithm that the key
  // must have. Either may be empty.
  std::string public_key;
  std::string algorithm;
};

// Has the server sign the message, and saves the signature.
absl::StatusOr<Report> Sign(const GlobalOptions& global,
                            const SignatureOptions& options);

// Checks a signature offline if a public key is given, and otherwise has the
// server check it.
absl::StatusOr<Report> Verify(const GlobalOptions& global,
                              const SignatureOptions& options);

// Has the server prove that an undeniable signature is its own, and checks the
// proof against the public key.
absl::StatusOr<Report> Confirm(const GlobalOptions& global,
                               const SignatureOptions& options);

// Has the server prove that an undeniable signature is not its own, and checks
// the proof against the public key.
absl::StatusOr<Report> Disavow(const GlobalOptions& global,
                               const SignatureOptions& options);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_SIGNATURES_H_
