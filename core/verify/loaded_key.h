// Loads the versions of a public key that the caller holds, and verifies
// signatures under them with no server.

#ifndef ISOSIGN_CORE_VERIFY_LOADED_KEY_H_
#define ISOSIGN_CORE_VERIFY_LOADED_KEY_H_

#include <memory>
#include <string>
#include <vector>

#include "core/formats/pem.h"
#include "core/schemes/algorithm.h"
#include "core/schemes/algorithm_list.h"
#include "core/verify/signature_format.h"

namespace isosign {

// One version of a key, with the verifier that was made from it.
struct LoadedVersion {
  PublicKey key;
  std::shared_ptr<const Verifier> verifier;
  Bytes fingerprint;
};

// One or more versions of a key, which share an algorithm.
struct LoadedKey {
  const Algorithm* algorithm = nullptr;
  std::vector<LoadedVersion> versions;
};

// A verdict, and the version that gave it.
struct KeyVerdict {
  Verdict verdict;
  // The version that the verdict is about, or null if it is about all of
  // several versions.
  const PublicKey* key;
};

// Checks `keys`, and makes their verifiers. With an `algorithm_name`, the keys
// must be of that algorithm, and may be bare. Ends with INVALID_ARGUMENT unless
// they are valid and of one algorithm, and with FAILED_PRECONDITION if that
// algorithm is broken and not allowed.
Task<LoadedKey> LoadKey(const AlgorithmList& algorithms,
                        std::string algorithm_name, std::vector<PublicKey> keys,
                        bool allow_broken);

// Finds whether the signature is valid under any version of `key`, which must
// outlive the task and its result. Its algorithm must have `format`.
Task<KeyVerdict> VerifyUnderKey(
    const LoadedKey& key, Statement statement, Bytes signature,
    SignatureFormat format = SignatureFormat::kDefault);

// Returns whether the header of `signature` names a key that is none of these
// versions. Such a signature is invalid, but may be by a newer version.
bool NamesUnknownKey(const LoadedKey& key, ByteView signature);

}  // namespace isosign

#endif  // ISOSIGN_CORE_VERIFY_LOADED_KEY_H_
