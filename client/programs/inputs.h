// Reads what a signature is checked against: a statement and a public key.

#ifndef ISOSIGN_CLIENT_PROGRAMS_INPUTS_H_
#define ISOSIGN_CLIENT_PROGRAMS_INPUTS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/formats/pem.h"
#include "core/schemes/statement.h"

namespace isosign::programs {

absl::Status CheckContext(const AlgorithmInfo& algorithm,
                          const std::string& context);

// Hashes the file as a stream, with progress, if the algorithm signs digests.
absl::StatusOr<Statement> ReadStatement(const AlgorithmInfo& algorithm,
                                        const std::string& path,
                                        const std::string& context);

struct NamedDigest {
  DigestKind kind;
  Bytes value;
};

// Parses the value of --digest, which is "sha256:HEX" or "sha512:HEX".
absl::StatusOr<NamedDigest> ParseDigest(const std::string& text);

// ParsePublicKeyFile for a path, which the error names.
absl::StatusOr<std::vector<PublicKey>> ReadPublicKeys(
    const std::string& path, const std::string& algorithm_name);

}  // namespace isosign::programs

#endif  // ISOSIGN_CLIENT_PROGRAMS_INPUTS_H_
