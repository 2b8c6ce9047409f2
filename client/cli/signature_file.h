// Signature files, in the form that --encoding and --signature-format name.

#ifndef ISOSIGN_CLIENT_CLI_SIGNATURE_FILE_H_
#define ISOSIGN_CLIENT_CLI_SIGNATURE_FILE_H_

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"
#include "core/base/bytes.h"
#include "core/schemes/info.h"

namespace isosign::cli {

// Refuses --signature-format for an algorithm that has only one format.
absl::Status CheckSignatureFormat(const Arguments& args,
                                  const AlgorithmInfo& algorithm);

// What a signature file's form adds to the reason for an invalid verdict.
struct FormFaults {
  // Combines these with the reason that the verifier gave.
  std::string Explain(const std::string& reason) const;

  // If set, the verifier was not given the file's own bytes, so this is the
  // reason.
  std::string wrong_size;
  // If set, how the file was probably saved.
  std::string guess;
};

struct SignatureFile {
  // In the algorithm's own binary form. It may be far too long.
  Bytes signature;
  FormFaults faults;
};

// Reads `args.signature`. Text that does not decode is an error, but any other
// contents are left to get a verdict.
absl::StatusOr<SignatureFile> ReadSignature(const Arguments& args,
                                            const AlgorithmInfo& algorithm);

// Writes to `args.out`, and gives the signature's size before any text
// encoding.
absl::StatusOr<size_t> WriteSignature(const Arguments& args,
                                      const AlgorithmInfo& algorithm,
                                      Bytes signature);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_SIGNATURE_FILE_H_
