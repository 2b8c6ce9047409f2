#include "core/verify/loaded_key.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/verify/version_choice.h"

namespace isosign {

Task<LoadedKey> LoadKey(const AlgorithmList& algorithms,
                        std::string algorithm_name, std::vector<PublicKey> keys,
                        bool allow_broken) {
  if (keys.empty()) co_return absl::InvalidArgumentError("no public key given");
  LoadedKey loaded;
  for (PublicKey& key : keys) {
    IdentifiedKey identified =
        co_await algorithms.Identify(key.encoded, algorithm_name);
    const Algorithm* algorithm = identified.algorithm;
    if (loaded.algorithm != nullptr && loaded.algorithm != algorithm) {
      co_return absl::InvalidArgumentError(absl::StrCat(
          "the versions of a key share one algorithm, but these are ",
          loaded.algorithm->info().name, " and ", algorithm->info().name));
    }
    loaded.algorithm = algorithm;
    co_await CheckAllowed(algorithm->info(), allow_broken);

    LoadedVersion& version = loaded.versions.emplace_back();
    version.key = std::move(key);
    version.key.encoded = std::move(identified.encoded);
    version.fingerprint = Fingerprint(version.key.encoded);
    version.verifier = co_await algorithm->LoadVerifier(version.key.encoded);
  }
  co_return loaded;
}

Task<KeyVerdict> VerifyUnderKey(const LoadedKey& key, Statement statement,
                                Bytes signature, SignatureFormat format) {
  const AlgorithmInfo& algorithm = key.algorithm->info();
  std::vector<ByteView> fingerprints;
  fingerprints.reserve(key.versions.size());
  for (const LoadedVersion& version : key.versions) {
    fingerprints.emplace_back(version.fingerprint);
  }
  const VersionChoice choice =
      ChooseVersions(*key.algorithm, signature, fingerprints);
  for (const size_t index : choice.candidates) {
    const LoadedVersion& version = key.versions[index];
    Verdict verdict = co_await VerifyInFormat(algorithm, *version.verifier,
                                              format, statement, signature);
    if (verdict.valid() || choice.is_certain) {
      co_return KeyVerdict{std::move(verdict), &version.key};
    }
  }
  co_return KeyVerdict{
      Verdict::Invalid(
          absl::StrCat(NamesUnknownKey(key, signature)
                           ? "the signature names a key that is none of the "
                           : "the signature is valid under none of the ",
                       key.versions.size(), " versions given")),
      nullptr};
}

bool NamesUnknownKey(const LoadedKey& key, ByteView signature) {
  return std::ranges::all_of(key.versions, [&](const LoadedVersion& version) {
    return NamesOtherKey(*key.algorithm, signature, version.fingerprint);
  });
}

}  // namespace isosign
