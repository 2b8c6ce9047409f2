// The one list of algorithms.

#ifndef ISOSIGN_CORE_SCHEMES_REGISTRY_H_
#define ISOSIGN_CORE_SCHEMES_REGISTRY_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/schemes/algorithm.h"

namespace isosign {

// They live as long as the process.
std::span<const Algorithm* const> Algorithms();

// What `isosign key create` uses when it is given no algorithm.
const Algorithm& DefaultAlgorithm();

// Both give INVALID_ARGUMENT when there is none.
absl::StatusOr<const Algorithm*> FindAlgorithm(const std::string& name);
absl::StatusOr<const Algorithm*> AlgorithmOfKey(ByteView public_key);

// Describes an algorithm even if this machine cannot run it, as it cannot run
// ML-DSA with an old OpenSSL. Null if the name is unknown.
const AlgorithmInfo* FindAlgorithmInfo(const std::string& name);

// The same for the algorithm that an encoded public key names.
const AlgorithmInfo* AlgorithmInfoOfKey(ByteView public_key);

struct IdentifiedKey {
  const Algorithm* algorithm;
  Bytes encoded;
};

// Finds the algorithm of a public key from outside, and its encoded form. With
// an `algorithm_name`, the key may be bare or encoded; with an empty one, it
// must be encoded. INVALID_ARGUMENT if the name is unknown, if the key's header
// names another algorithm, or if the key fits none. LoadVerifier checks the
// rest.
absl::StatusOr<IdentifiedKey> IdentifyPublicKey(
    ByteView public_key, const std::string& algorithm_name);

// The primes that the algorithms work over, for EngineOptions::calibrate.
std::vector<const Prime*> AlgorithmPrimes();

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_REGISTRY_H_
