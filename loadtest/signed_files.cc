#include "loadtest/signed_files.h"

#include <filesystem>
#include <set>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/programs/files.h"
#include "client/programs/inputs.h"
#include "core/base/status_macros.h"

namespace isosign::load {
namespace {

namespace fs = std::filesystem;

// Returns the path of each FILE that has a FILE.sig in `folder`.
absl::StatusOr<std::set<fs::path>> ListSignedFiles(const std::string& folder) {
  std::set<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    fs::path path = entry->path();
    if (path.extension() == ".sig") files.insert(path.replace_extension());
  }
  if (error) {
    return absl::ErrnoToStatus(error.value(),
                               "--signed-files: cannot read " + folder);
  }
  if (files.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--signed-files: ", folder, " has no file named *.sig"));
  }
  return files;
}

absl::StatusOr<TrustedKey> ReadKeyOf(const fs::path& file,
                                     const std::string& algorithm,
                                     batch::Engine& engine) {
  const std::string path = file.string() + ".pub";
  ISOSIGN_ASSIGN_OR_RETURN(const std::vector<PublicKey> keys,
                           programs::ReadPublicKeys(path, algorithm));
  // A call supplies one key, and the report names it after its file.
  const PublicKey first{.key_name = file.filename().string(),
                        .encoded = keys.front().encoded};
  auto key =
      TrustedKey::LoadAs(engine, algorithm, {first}, /*allow_broken=*/true);
  if (!key.ok()) return programs::InFile(path, key.status());
  return key;
}

absl::StatusOr<Target> ReadSignedFile(const fs::path& file,
                                      const Options& options,
                                      batch::Engine& engine) {
  ISOSIGN_ASSIGN_OR_RETURN(TrustedKey key,
                           ReadKeyOf(file, options.algorithm, engine));
  const AlgorithmInfo& info = key.algorithm().info();
  ISOSIGN_ASSIGN_OR_RETURN(
      Statement statement,
      programs::ReadStatement(info, file, options.context));
  const std::string path = file.string() + ".sig";
  ISOSIGN_ASSIGN_OR_RETURN(Bytes signature,
                           programs::ReadFile(path, info.max_signature_size));
  const absl::StatusOr<KeyVerdict> result = key.Verify(statement, signature);
  if (!result.ok()) return programs::InFile(path, result.status());
  if (!result->verdict.valid()) {
    return absl::InvalidArgumentError(
        absl::StrCat(path, " is invalid: ", result->verdict.reason()));
  }
  ISOSIGN_ASSIGN_OR_RETURN(
      Bytes bare_key,
      ToBareKey(key.algorithm(), key.versions().front().key.encoded));
  return Target{std::move(key), std::move(signature),
                Target::Supplied{std::move(bare_key), std::move(statement)}};
}

}  // namespace

absl::StatusOr<std::vector<Target>> ReadSignedFiles(const Options& options,
                                                    batch::Engine& engine) {
  ISOSIGN_ASSIGN_OR_RETURN(const std::set<fs::path> files,
                           ListSignedFiles(options.signed_files));
  std::vector<Target> targets;
  for (const fs::path& file : files) {
    ISOSIGN_ASSIGN_OR_RETURN(Target target,
                             ReadSignedFile(file, options, engine));
    targets.push_back(std::move(target));
  }
  return targets;
}

}  // namespace isosign::load
