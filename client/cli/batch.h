// Declares `isosign batch sign` and `isosign batch verify`.

#ifndef ISOSIGN_CLIENT_CLI_BATCH_H_
#define ISOSIGN_CLIENT_CLI_BATCH_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"
#include "client/cli/signature_file.h"

namespace isosign::cli {

struct BatchFilesOptions {
  std::string key_name;
  // The only version to use, or 0 if none was given.
  uint32_t version = 0;
  std::string context;
  std::vector<std::string> files;
  // The folder of the signatures, or empty if each is beside its file.
  std::string signature_folder;
  SignatureFileFormat format;
};

// Has the server sign each file, and saves the signature as FILE.sig. A failure
// for one file does not affect the others.
absl::StatusOr<Report> SignFiles(const GlobalOptions& global,
                                 const BatchFilesOptions& options);

// Has the server check each file against its FILE.sig.
absl::StatusOr<Report> VerifyFiles(const GlobalOptions& global,
                                   const BatchFilesOptions& options);

}  // namespace isosign::cli

#endif  // ISOSIGN_CLIENT_CLI_BATCH_H_
