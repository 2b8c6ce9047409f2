// Reads and writes signature files, in the form that --encoding and
// --signature-format name.

#ifndef ISOSIGN_CLIENT_CLI_SIGNATURE_FILE_H_
#define ISOSIGN_CLIENT_CLI_SIGNATURE_FILE_H_

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "core/base/bytes.h"
#include "core/schemes/info.h"

namespace isosign::cli {

// How a signature is saved in its file.
struct SignatureFileFormat {
  // The value of --encoding: "binary", "base64" or "hex".
  std::string encoding = "binary";
  // The value of --signature-format: "der", "p1363", or empty if not given.
  std::string ecdsa_format;
};

// Refuses --signature-format for an algorithm that has only one format.
absl::Status CheckSignatureFormat(const SignatureFileFormat& format,
                                  const AlgorithmInfo& algorithm);

// What is wrong with the way that a signature was saved. It helps to explain an
// invalid verdict.
struct FormFaults {
  // Combines these faults with the reason that the verifier gave.
  std::string Explain(const std::string& reason) const;

  // Why the size is wrong, if it is. The verifier was then not given the file's
  // own bytes, so this replaces its reason.
  std::string wrong_size;
  // How the file was probably saved, if that can be guessed.
  std::string guess;
};

// The decoded contents of a signature file.
struct SignatureFile {
  // The signature in the algorithm's own binary form. It may be far too long.
  Bytes signature;
  FormFaults faults;
};

// Reads a signature file. Text that does not decode is an error. Any other
// contents are returned, so that the verifier gives the verdict on them.
absl::StatusOr<SignatureFile> ReadSignature(const std::string& path,
                                            const SignatureFileFormat& format,
                                            const AlgorithmInfo& algorithm);

// Writes a signature file, and returns the signature's size before any text
// encoding.
absl::StatusOr<size_t> WriteSignature(const std::string& path,
                                      const SignatureFileFormat& format,
                                      const AlgorithmInfo& algorithm,
                                      Bytes signature);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_SIGNATURE_FILE_H_
