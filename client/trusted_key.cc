#include "client/trusted_key.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/schemes/registry.h"

namespace isosign {
namespace {

bool IsNamedBy(const PublicKey& key, std::optional<ByteView> hint) {
  const Bytes fingerprint = Fingerprint(key.encoded);
  return hint && std::equal(hint->begin(), hint->end(), fingerprint.begin());
}

}  // namespace

absl::StatusOr<TrustedKey> TrustedKey::Load(batch::Engine& engine,
                                            std::vector<PublicKey> keys,
                                            bool allow_broken) {
  return LoadAs(engine, "", std::move(keys), allow_broken);
}

absl::StatusOr<TrustedKey> TrustedKey::LoadAs(batch::Engine& engine,
                                              const std::string& algorithm_name,
                                              std::vector<PublicKey> keys,
                                              bool allow_broken) {
  if (keys.empty()) return absl::InvalidArgumentError("no public key given");
  TrustedKey trusted(engine);
  for (PublicKey& key : keys) {
    ISOSIGN_ASSIGN_OR_RETURN(IdentifiedKey identified,
                             IdentifyPublicKey(key.encoded, algorithm_name));
    const Algorithm* algorithm = identified.algorithm;
    key.encoded = std::move(identified.encoded);
    if (trusted.algorithm_ != nullptr && trusted.algorithm_ != algorithm) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the versions of a key share one algorithm, but these are ",
          trusted.algorithm_->info().name, " and ", algorithm->info().name));
    }
    trusted.algorithm_ = algorithm;
    ISOSIGN_RETURN_IF_ERROR(CheckAllowed(algorithm->info(), allow_broken));
    ISOSIGN_ASSIGN_OR_RETURN(auto verifier,
                             engine.Run(algorithm->LoadVerifier(key.encoded)));
    trusted.versions_.push_back({std::move(key), std::move(verifier)});
  }
  return trusted;
}

absl::StatusOr<KeyVerdict> TrustedKey::Verify(const Statement& statement,
                                              ByteView signature) const {
  const std::optional<ByteView> hint = algorithm_->KeyHint(signature);
  for (const Version& version : versions_) {
    ISOSIGN_ASSIGN_OR_RETURN(
        Verdict verdict,
        engine_->Run(version.verifier->Verify(statement, ToBytes(signature))));
    if (verdict.valid() || versions_.size() == 1 ||
        IsNamedBy(version.key, hint)) {
      return KeyVerdict{std::move(verdict), &version.key};
    }
  }
  return KeyVerdict{
      Verdict::Invalid(absl::StrCat("the signature is valid under none of the ",
                                    versions_.size(), " versions given")),
      nullptr};
}

}  // namespace isosign
