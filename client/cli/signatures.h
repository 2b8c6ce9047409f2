// The steps of `sign` and `verify` that `batch` shares. Each is about
// `args.file`, with `args.out` or `args.signature`.

#ifndef ISOSIGN_CLIENT_CLI_SIGNATURES_H_
#define ISOSIGN_CLIENT_CLI_SIGNATURES_H_

#include <string>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"
#include "client/cli/report.h"
#include "client/cli/signature_file.h"
#include "client/client.h"

namespace isosign::cli {

// Fails if the server would not use the key's algorithm.
absl::StatusOr<AlgorithmInfo> AlgorithmOnServer(const Client& client,
                                                const std::string& key_name);

// Refuses the wrong command for a key before a long file is read.
absl::Status CheckKind(const AlgorithmInfo& algorithm, Kind wanted);

absl::StatusOr<v1::SignRequest> SignRequestOf(const Arguments& args,
                                              const AlgorithmInfo& algorithm);
absl::StatusOr<Report> SaveSignature(const Arguments& args,
                                     const AlgorithmInfo& algorithm,
                                     const v1::SignResponse& reply);

struct Verification {
  v1::VerifyRequest request;
  FormFaults faults;
};

absl::StatusOr<Verification> VerificationOf(const Arguments& args,
                                            const AlgorithmInfo& algorithm);
Report VerdictOfServer(const Arguments& args, const AlgorithmInfo& algorithm,
                       const FormFaults& faults,
                       const v1::VerifyResponse& reply);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_SIGNATURES_H_
